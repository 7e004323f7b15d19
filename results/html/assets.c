#include "results/html/assets.h"

#define EMBED(name, path)                                                                  \
	__asm__(".pushsection .rodata\n.global " #name "\n.hidden " #name "\n" #name ":\n" \
		".incbin \"" path "\"\n.byte 0\n.popsection")

EMBED(page_css, "results/html/page.css");
EMBED(page_js, "results/html/page.js");
