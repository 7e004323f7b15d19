/* Any text is refused with a reason, or gives cells that all have a target. */
#include <stdlib.h>

#include "plugins/matrix/plan/plan.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The last stage of a plan is left out, because it reads every source. */
static int resolve(struct plan *plan, struct matrix *matrix, struct fault *fault)
{
	if (matrix_parse(matrix, fault) || cells_expand(plan, fault) ||
	    phases_resolve(plan, fault) || layout_resolve(plan, fault))
		return -1;
	for (size_t i = 0; i < plan->cell_count; i++) {
		if (description_load(plan, &plan->cells[i], fault) ||
		    cell_resolve(plan, &plan->cells[i], fault))
			return -1;
		if (!plan->cells[i].target.kind)
			abort();
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct program_paths places = { .current = "/none", .jobs = TEST_TOP "/jobs" };
	static void *mark;
	struct matrix matrix = { .name = "m", .path = "m.ini", .folder = "/none" };
	struct plan plan = { .matrix = &matrix, .places = &places, .scale = 1 };
	struct fault fault = { 0 };

	/* A new mark for each input would stay behind, and look like a leak. */
	mark = mark ? mark : pool_mark();
	matrix.text = pool_printf("%.*s", (int)size, (const char *)data);
	if (resolve(&plan, &matrix, &fault) && !*fault.text)
		abort();
	pool_release(mark);
	return 0;
}
