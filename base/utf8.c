#include "base/utf8.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

void utf8_repair(char *text)
{
	iconv_t check = iconv_open("UTF-8", "UTF-8");
	size_t left = strlen(text), room = left;
	char *out = text;

	if ((intptr_t)check == -1)
		return;
	while (iconv(check, &text, &left, &out, &room) == (size_t)-1)
		*text = '?';
	iconv_close(check);
}
