/* What a guest's kernel printed, for a message of one line. Texts are in the pool. */
#ifndef PLUGINS_MATRIX_GUEST_CONSOLE_H
#define PLUGINS_MATRIX_GUEST_CONSOLE_H

#include "base/fault.h"

/* The first line of an oops or a panic, or NULL. */
const char *console_crash(const char *console);
/* The first line of a complaint that the kernel survives, such as a WARN or a stall, or NULL. */
const char *console_warning(const char *console);
const char *console_last_lines(const char *console);
/* Fails with a crash that the console shows, or else with `cause`; and adds the last lines. */
int console_blame(const char *console, const struct fault *cause, struct fault *fault);

#endif
