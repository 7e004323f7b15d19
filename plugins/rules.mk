# The assembler reads the guests' scripts, which neither -MMD nor LTO can see.
%/plugins/matrix/guest/initramfs.o: private EXTRA = -fno-lto
$(BUILD)/obj/plugins/matrix/guest/initramfs.o: plugins/matrix/guest/init.sh
%/plugins/matrix/guest/exchange.o: private EXTRA = -fno-lto
$(BUILD)/obj/plugins/matrix/guest/exchange.o: plugins/matrix/guest/agent.sh
