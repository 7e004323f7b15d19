# The assembler reads the page's style sheet and script, which neither -MMD nor LTO can see.
%/results/html/assets.o: private EXTRA = -fno-lto
$(BUILD)/obj/results/html/assets.o: results/html/page.css results/html/page.js results/html/save.js
