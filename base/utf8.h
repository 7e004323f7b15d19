/* JSON must be UTF-8, but a name can be any bytes, or be cut inside a character. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

/* Replaces each byte that is not valid UTF-8 with a question mark. */
void utf8_repair(char *text);

#endif
