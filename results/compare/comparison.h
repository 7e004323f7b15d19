/* The table that every renderer gets. NAN is "not measured" or "does not apply". */
#ifndef RESULTS_COMPARE_COMPARISON_H
#define RESULTS_COMPARE_COMPARISON_H

#include "results/model/dataset.h"
#include "results/stats/stats.h"

/* The command line's choices; NULL takes the default. */
struct request {
	const char *rows; /* axes, with commas between */
	const char *columns;
	const char *metric; /* one, or several with commas between */
	const char *baseline;
	const char *title;
	bool full;	 /* every finding and note */
	bool in_percent; /* changes are spelled as in a cover letter */
	bool gate;
	double fail_slower;	  /* percent */
	struct sentences require; /* "delete:p99<=5ms" */
	double until; /* the share, 0.05, with which the run chose its number of rounds; or 0 */
	bool is_last_look;	  /* the run stands where its budget first ended */
	double best;		  /* the share with which its cells were raced; or 0 */
	const char *raced_metric; /* the run's own `metric`; NULL for the default */
};

enum cell_status {
	CELL_ABSENT,	 /* a hole in the grid that nobody planned to fill */
	CELL_OK,	 /* has values; series->failed may still count some failed repeats */
	CELL_UNMEASURED, /* ran well, but without this metric */
	CELL_MISSING,
	CELL_SKIPPED,
	CELL_FAILED, /* in every repeat */
};

enum verdict {
	VERDICT_NONE, /* not compared */
	VERDICT_BASELINE,
	VERDICT_TOO_FEW, /* so few repeats could not have shown a difference: "?" */
	VERDICT_UNSURE,	 /* cannot tell, for the reason in `doubt`: "?" */
	VERDICT_SAME,	 /* no significant difference: "~" */
	VERDICT_BETTER,
	VERDICT_WORSE,
};

enum gate {
	GATE_OFF,
	GATE_PASS,
	GATE_UNDECIDED,
	GATE_FAIL
};

/*
 * How many times slower the machine itself was in a cell's run than in its baseline's. Witnesses
 * disagree, so it is a range. NAN within one run, for counts, and where there is no witness.
 */
struct drift {
	double least, most;
	const char *least_by, *most_by; /* "the reference measurement", "the control cells" */
	double of_controls;
};

struct cell {
	struct point point;
	const struct series *series; /* never NULL; empty for an absent or missing cell */
	enum cell_status status;
	const char *reason; /* why it is skipped or missing, or a repeat failed; else NULL */
	struct summary summary;
	double estimate; /* the figure that tables print */
	/* The cells that an overall cell joins; any other cell has none. */
	const struct cell *const *phases;
	size_t phase_count;
	const struct cell *baseline;  /* NULL if it has none; itself if it is one */
	double ratio;		      /* its estimate over its baseline's; or NAN */
	double ratio_low, ratio_high; /* its 95% interval; NAN if there is none */
	bool paired;		      /* compared with its baseline round by round */
	double p, adjusted_p;
	enum verdict verdict;
	struct drift drift;
	const char *doubt; /* "the machine itself was 40% slower"; NULL unless VERDICT_UNSURE */
	const char *cause; /* of a significant difference: "3,100 flushes against 15"; or NULL */
	bool noisy, too_short;
	size_t outliers;
	enum gate gate;
	const char *gate_reason;
};

/* A row or a column. */
struct heading {
	struct point point; /* only the axes of this side count */
	const char *title;  /* its values, with spaces between */
	bool part;	    /* one host's part of the total before it: shown, never tested */
	/* Geometric means along it; NAN where it lacks a cell that its peers have. */
	double geomean, geomean_ratio;
};

/* The cells that did the same work, one for each configuration. */
struct compared_work {
	const char *name; /* the phase or job, and its direction where that is needed */
	const struct cell **cells;
	size_t count;
};

/* How the phases of a configuration make one figure. */
enum overall {
	OVERALL_ONE,
	OVERALL_SUM,
	OVERALL_RATE, /* all the work over all the time */
	OVERALL_MEAN, /* the geometric mean, for figures that cannot be added */
};

/* One configuration, over all its phases. */
struct standing {
	const char *title;	    /* as a row's title, without phase and direction */
	const struct cell **phases; /* NULL where it lacks one */
	struct cell overall;	    /* against the table's baseline configuration */
	struct cell against_best;
	const char *unranked; /* why it has no overall figure; or NULL */
	bool eligible;	      /* it is ranked, no control, and no other is known to be safer */
	bool tied;	      /* it is eligible, and cannot be told from the best */
	bool is_running;      /* it is still in the race of `best` */
};

struct race_outcome {
	double share; /* of `best`; 0 if this table is not of a race */
	size_t running;
	bool decided;	      /* the best is shown to lie within that share of the true best */
	double samples_to_go; /* roughly; NAN if it is not known yet */
};

struct standings {
	/* Its metric ranks. Where the amounts of work differ, it is a table of their rate. */
	const struct comparison *table;
	const char *other_amounts; /* "600 against 1,500 entries"; or NULL */
	enum overall overall;
	size_t phase_count;
	struct standing *items; /* the best figure first, eligible or not; the unranked last */
	size_t count;
	const struct standing *best; /* NULL if none is eligible */
	size_t eligible, tied;
	bool sure;    /* the best has eligible rivals, and is significantly ahead of each */
	size_t tests; /* the family of the tests against the best */
	struct race_outcome race;
};

/* One --require, applied to one cell. */
struct limit_check {
	const char *requirement; /* as it was typed */
	const char *workload, *cell_name;
	enum metric_id metric;
	double limit, median, low, high;
	enum gate outcome;  /* met, cannot tell or broken: see outcome_name() */
	const char *reason; /* "p99 latency is 7.10 ms (6.80 ms to 7.40 ms)" */
};

struct comparison {
	struct arena *arena; /* renderers may use it too */
	const struct dataset *data;
	struct request request;
	enum metric_id metric;
	/* The table of the next --metric, or NULL. Each has its own findings and notes. */
	struct comparison *next;

	/* Axes that vary and were not named are added to the rows, so nothing is ever pooled. */
	size_t row_axes[MAX_AXES], row_axis_count;
	size_t column_axis;
	struct heading *rows, *columns;
	size_t row_count, column_count;
	struct cell *cells;		 /* row by row */
	struct compared_work *workloads; /* without absent cells and hosts' parts */
	size_t workload_count;

	/* A cell's baseline is the cell with these axes set to these values. */
	bool baseline_axes[MAX_AXES];
	struct point baseline_point;
	const struct point *favourite; /* in the first table: the best of a race, or NULL */
	const char *baseline; /* in words, "fs=ext4 mode=defaults"; NULL if there is none */
	/* Baselines are a column, so the columns have the geometric means; else the rows do. */
	bool across_columns;
	size_t test_count; /* the family of Holm's correction */
	bool is_raced;	   /* its metric is the one by which `best` dropped cells */
	struct standings standings;
	struct answer *answer;

	struct sentences findings; /* the answer first; they include the causes */
	struct sentences notes;	   /* noise, outliers, short runs, too few repeats */

	struct comparison *first; /* the table of the first metric */

	/* The rest is set in the first table only, and covers all metrics. */
	struct sentences alerts;   /* warnings that void the comparison: shown before all else */
	struct sentences warnings; /* failed and skipped cells, what differs between inputs */
	enum gate gate;		   /* the worst outcome of --fail-slower and --require */
	struct sentences gate_reasons; /* the outcome, then each cell that did not pass */
	struct limit_check *checks;    /* gate_reasons has them in words */
	size_t check_count;
	struct sentences open; /* the comparisons that `until` has not decided */
	size_t undecidable;    /* those that more rounds cannot decide, as a cell failed in each */
	struct index said;     /* the alerts and warnings so far */
	const struct series **controls;
	size_t control_count;
};

/*
 * For another metric or other axes of the same data, copy comparison->request, change it and call
 * this again. Returns NULL and sets *error, which the caller frees, for a request that cannot be
 * met, such as a metric that nothing measured.
 */
struct comparison *comparison_new(const struct dataset *data, const struct request *request,
				  char **error);
void comparison_free(struct comparison *table);

static inline size_t cell_count(const struct comparison *table)
{
	return table->row_count * table->column_count;
}

static inline const struct cell *cell_at(const struct comparison *table, size_t row, size_t column)
{
	return &table->cells[row * table->column_count + column];
}

/* A copy of the cell that is tested against another baseline, as one of so many tests. */
struct cell cell_against(const struct comparison *table, const struct cell *cell,
			 const struct cell *baseline, size_t tests);
/* Any other metric of a cell, without tests: work and settle, percentiles, time by call. */
struct summary cell_summary(const struct comparison *table, const struct cell *cell,
			    enum metric_id metric);
bool dataset_measures(const struct dataset *data, enum metric_id metric);
/* Are work and settle known, so that the total can be shown in its parts? */
bool shows_parts(const struct comparison *table);
bool shows_axis(const struct comparison *table, size_t axis);
/* Three or more bare values are a riddle, so names then read "journal=wal sync=full fs=xfs". */
bool names_its_axes(const struct comparison *table);
/* "ext4 sync"; "extract"; and both, as "ext4 sync, extract". The first two may be "". */
const char *configuration_name(const struct comparison *table, const struct cell *cell);
const char *workload_name(const struct comparison *table, const struct cell *cell);
const char *cell_name(const struct comparison *table, const struct cell *cell);
/* The same, and the metric too if there are several: "ext4 sync, extract, device writes". */
const char *cell_and_metric(const struct comparison *table, const struct cell *cell);
/* "modelled", "emulated" or "modelled and emulated" if any of the table's times is; else NULL. */
const char *times_origin(const struct comparison *table);
/* Were some figures measured on a modelled drive, and others not? */
bool is_partly_modelled(const struct comparison *table);
/* For each value of AXIS_LABEL, when its first run started, in seconds since 1970; or NAN. */
const double *label_dates(const struct comparison *table);
/* ONE_LOOK unless `until` or `best` chose the rounds while looking at these cells. */
enum looks looks_of(const struct comparison *table);
bool is_under_until(const struct comparison *table);
/* In a race: "slower", "unsafe", "unproven" (another is safer) or "failed"; NULL if still in. */
const char *why_dropped(const struct standing *standing);
/* Repeats a side with which a lone difference in this table can be significant. */
size_t repeats_wanted(const struct comparison *table);
/* "ok", "skipped"; "better", "too few repeats"; "pass" */
const char *status_name(enum cell_status status);
const char *verdict_name(enum verdict verdict);
const char *gate_name(enum gate gate);
/* "met", "cannot tell", "broken" */
const char *outcome_name(enum gate outcome);

#endif
