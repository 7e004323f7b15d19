/* Puts a file into the program as a string. Its object needs the file as a make prerequisite. */
#ifndef BASE_EMBED_H
#define BASE_EMBED_H

#define EMBED(name, path)                                                                  \
	__asm__(".pushsection .rodata\n.global " #name "\n.hidden " #name "\n" #name ":\n" \
		".incbin \"" path "\"\n.byte 0\n.popsection")

#endif
