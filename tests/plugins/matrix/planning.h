/* Plans made from a matrix's text, with the checkout's job files. */
#ifndef TESTS_PLUGINS_MATRIX_PLANNING_H
#define TESTS_PLUGINS_MATRIX_PLANNING_H

#include "plugins/matrix/plan/plan.h"
#include "tests/support/support.h"

/* Asserts that it is accepted. `override` is KEY=VALUE or NULL. */
struct plan *plan_of(const char *text, const char *override);
/* Asserts that it is refused, and returns the message. */
const char *refusal_of(const char *text);

#endif
