/* The steps of comparison_new(), in order. Those that return text return NULL or an error. */
#ifndef RESULTS_COMPARE_STEPS_H
#define RESULTS_COMPARE_STEPS_H

#include "results/compare/comparison.h"

const char *parse_baseline(struct comparison *table);
const char *choose_axes(struct comparison *table);
void settle_baseline(struct comparison *table);
const char *build_grid(struct comparison *table);
void test_cells(struct comparison *table);
void add_geomeans(struct comparison *table);
void add_notes(struct comparison *table);
void add_findings(struct comparison *table);
const char *apply_gate(struct comparison *table);

bool axis_varies(const struct dataset *data, size_t axis);
/* Files that have few jobs in common would make a grid of holes, so they make a list. */
bool is_sparse(const struct comparison *table);
/* "fs, mode, phase" */
const char *list_axes(const struct comparison *table);
struct point baseline_of(const struct comparison *table, struct point point);

static inline bool is_part(const struct cell *cell)
{
	return cell->point.at[AXIS_HOST] != 0;
}

static inline bool is_tested(const struct cell *cell)
{
	return cell->verdict > VERDICT_BASELINE;
}

/* The top of fio's last latency bucket. */
#define SATURATED_NS 17112760320.0

bool is_percentile(const struct comparison *table);
/* Is the metric a time that the job file chose? */
bool has_fixed_time(const struct comparison *table, const struct cell *cell);
/* The repeats that happened to succeed, or a time that was set, say nothing of a configuration. */
bool is_evidence(const struct comparison *table, const struct cell *cell);
/* The end of a sentence that rests on so many repeats; "" if they suffice. */
const char *doubt_of(size_t repeats, size_t other_repeats);
void name_main_axis(struct comparison *table);

#endif
