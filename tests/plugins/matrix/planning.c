#include "tests/plugins/matrix/planning.h"

static struct plan *try_plan(const char *text, const char *override, struct fault *fault)
{
	static const struct program_paths places = { .current = "/typed",
						     .jobs = TEST_TOP "/jobs" };
	struct matrix *matrix = pool_alloc(sizeof(*matrix));
	struct plan *plan = pool_alloc(sizeof(*plan));

	*matrix = (struct matrix){ .name = "m", .path = "m.ini", .folder = "/saved", .text = text };
	*plan = (struct plan){ .matrix = matrix, .places = &places };
	if (matrix_parse(matrix, fault) ||
	    (override && matrix_override(matrix, override, places.current, fault)))
		return NULL;
	return plan_make(plan, fault) ? NULL : plan;
}

struct plan *plan_of(const char *text, const char *override)
{
	struct fault fault = { 0 };
	struct plan *plan = try_plan(text, override, &fault);

	cr_assert(plan, "%s\n%.500s", fault.text, text);
	return plan;
}

const char *refusal_of(const char *text)
{
	struct fault fault = { 0 };

	cr_assert(!try_plan(text, NULL, &fault), "accepted:\n%.500s", text);
	return pool_printf("%s", fault.text);
}
