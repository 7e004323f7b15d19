/*
 * The texts of --metric and --require. Parse them before the inputs are read, since only then do
 * the readers look for percentiles such as p95. The parsers return NULL, or what is wrong.
 */
#ifndef RESULTS_COMPARE_REQUEST_H
#define RESULTS_COMPARE_REQUEST_H

#include "results/model/dataset.h"

/* Starts as {0}. No metric is in it twice. */
struct metric_list {
	enum metric_id ids[METRIC_SLOTS];
	size_t count;
};

/* [PHASE:]METRIC<=VALUE, or >=; or "safe", whose metric is METRIC_COUNT. */
struct requirement {
	const char *text;
	const char *phase; /* NULL for all */
	enum metric_id metric;
	bool at_most;
	double limit; /* in the metric's base unit */
};

/* NULL adds nothing to the list. */
const char *parse_metrics(struct arena *arena, const char *text, struct metric_list *list);
const char *parse_requirement(struct arena *arena, const char *text,
			      struct requirement *requirement);
/* With commas between: those that the data has, or all if it is NULL. */
const char *list_metrics(struct arena *arena, const struct dataset *data);

#endif
