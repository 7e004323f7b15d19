/* The steps of comparison_new(), and what they share. Steps that return text return an error. */
#ifndef RESULTS_COMPARE_STEPS_H
#define RESULTS_COMPARE_STEPS_H

#include "results/compare/comparison.h"
#include "results/compare/request.h"

/* Once, for the first table. */
void find_controls(struct comparison *first);
const char *apply_gates(struct comparison *first);
const char *check_limits(struct comparison *first);

/* For each table. build_table() takes the steps from here to add_geomeans(). */
const char *build_table(struct comparison *table);
const char *parse_baseline(struct comparison *table);
const char *choose_axes(struct comparison *table);
void settle_baseline(struct comparison *table);
const char *build_grid(struct comparison *table);
void add_estimates(struct comparison *table);
void test_cells(struct comparison *table);
void add_standings(struct comparison *table);
void add_causes(struct comparison *table);
void add_geomeans(struct comparison *table);
void add_notes(struct comparison *table);
void add_findings(struct comparison *table);
void list_open(struct comparison *table);
void judge_slowdowns(struct comparison *table);

/* An empty table of the same data and request. It lives as long as the first one. */
struct comparison *table_like(const struct comparison *table, enum metric_id metric);
/* An error if something was measured, but not this. */
const char *check_measured(const struct comparison *table, enum metric_id metric);
struct summary series_summary(struct arena *arena, const struct series *series,
			      enum metric_id metric);

/* Lists the configurations, each with its overall cell, still untested. */
void add_overall_cells(struct standings *standings);
/* Only configurations of the highest class compete for the best. */
enum choice_class {
	CLASS_NEVER, /* unsafe, or not ranked */
	CLASS_CONTROL,
	CLASS_UNKNOWN,
	CLASS_NO_PROMISE,
	CLASS_SAFE,
};

enum choice_class class_of(const struct standing *standing);
void test_against_best(struct standings *standings);
/* Chooses the best, and those that are tied with it, by the race. */
void add_race(struct standings *standings);
/* A cell without values. */
struct cell empty_cell(struct point point);
/* Has a column for each round that one of the cells ran in, the earliest first. */
struct round_table tabulate_rounds(struct arena *arena, const struct comparison *table,
				   const struct cell *const *cells, size_t count);

bool axis_varies(const struct dataset *data, size_t axis);
/* Files that have few jobs in common would make a grid of holes, so they make a list. */
bool is_sparse(const struct comparison *table);
/* "fs, mode, phase" */
const char *list_axes(const struct comparison *table);
struct point baseline_of(const struct comparison *table, struct point point);

static inline struct point configuration_of(struct point point)
{
	point.at[AXIS_PHASE] = point.at[AXIS_DIRECTION] = 0;
	return point;
}

static inline bool is_part(const struct cell *cell)
{
	return cell->point.at[AXIS_HOST] != 0;
}

static inline bool is_tested(const struct cell *cell)
{
	return cell->verdict > VERDICT_BASELINE;
}

static inline bool differs(const struct cell *cell)
{
	return cell->verdict == VERDICT_BETTER || cell->verdict == VERDICT_WORSE;
}

static inline bool is_unfinished(const struct cell *cell)
{
	return cell->series->count < cell->series->planned;
}

/* Comparing two cells. */

/* Round by round where the two have rounds in common. Both must have values of the metric. */
struct difference compare_series(const struct series *one, const struct series *other,
				 enum metric_id metric, enum looks looks);
/* A copy of the cell's own figures, with that baseline. */
struct cell untested(const struct cell *cell, const struct cell *baseline);
/* Tests each cell against its baseline, with Holm's correction. Returns the number of tests. */
size_t test_family(const struct comparison *table, struct cell *const *cells, size_t count);
bool share_a_run(const struct series *one, const struct series *other);
/* The verdict that the cell would get against another baseline, as one of so many tests. */
enum verdict verdict_against(const struct comparison *table, const struct cell *cell,
			     const struct cell *baseline, size_t tests);
/* Why the metric says nothing about the cell against its baseline; or NULL. */
const char *why_unlike(const struct comparison *table, const struct cell *cell);
/* Is it a time, and from another run than the baseline's? */
bool may_drift(const struct comparison *table, const struct cell *cell);
struct drift drift_of(const struct comparison *table, const struct cell *cell);
/* "the machine itself was 40% slower, by the control cells" */
const char *drift_in_words(const struct comparison *table, double factor, const char *witness);
/* The ratio as it would have been had the machine not been slower by this factor. */
double without_drift(const struct comparison *table, double ratio, double factor);

/* What a cell is good for. */

/* The top of fio's last latency bucket. */
#define SATURATED_NS 17112760320.0

/* The elapsed time that the metric is, or is a rate of; else METRIC_COUNT. */
enum metric_id time_behind(enum metric_id metric);
/* Is the metric a time that the job file chose? */
bool has_fixed_time(enum metric_id metric, const struct cell *cell);
/* The repeats that happened to succeed, or a time that was set, say nothing of a configuration. */
bool is_evidence(const struct comparison *table, const struct cell *cell);
/* Was it safe under its baseline's label, and is unsafe under its own? */
bool became_unsafe(const struct comparison *table, const struct cell *cell);
/* Why no gate can pass the cell, as "skipped: no mkfs.xfs"; or NULL. */
const char *fault_of(const struct comparison *table, const struct cell *cell);

#define BY_CONTROLS "the control cells"
#define UNFINISHED "the run is unfinished; fiotree-run --resume completes it"

/* Words. */

enum {
	NAMES_IN_A_LIST = 4
};

/* Starts as {0}. */
struct name_list {
	const char *text;
	size_t count;
};

void add_name(const struct comparison *table, struct name_list *list, const char *name);
/* "a; b; c; d; and 3 more" */
const char *names_in_words(const struct comparison *table, const struct name_list *list);
/* The configuration without its label and host: "ext4 sync". */
const char *setting_name(const struct comparison *table, const struct cell *cell);
/* "total time", "time in create" */
const char *metric_title(const struct comparison *table, enum metric_id metric);
/* "slower" or "faster" for times and rates; else "higher" or "lower". */
const char *direction_word(const struct comparison *table, bool higher);
/* "0.97x to 1.11x"; or NULL. */
const char *interval_in_words(const struct comparison *table, const struct cell *cell);
/* Adds to the first table's alerts or warnings, unless one of them says the same. */
void say_once(struct comparison *table, struct sentences *list, const char *text);

#endif
