/*
 * Shell text in a job file. fio cuts a line at ; and #, strips its blanks, and replaces ${NAME} and
 * words such as $ncpus. So tree_script and its kin hold %XX for such bytes.
 */
#ifndef CORE_WORKLOADS_SCRIPT_H
#define CORE_WORKLOADS_SCRIPT_H

#include <stdbool.h>

/* fio reads lines of up to 8,192 bytes. */
#define SCRIPT_MOST_BYTES 8000

/* Both return a text from the pool. The second also escapes spaces, for tree_env. */
const char *script_encode(const char *text);
const char *script_encode_word(const char *text);
/* Decodes in place. False if a % lacks its two hex digits, or stands for a NUL. */
bool script_decode(char *text);

#endif
