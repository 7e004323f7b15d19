/*
 * All that was read, whatever it came from. NAN is "not measured". Names and reasons have been
 * through clean_text().
 */
#ifndef RESULTS_MODEL_DATASET_H
#define RESULTS_MODEL_DATASET_H

#include <stdint.h>

#include "base/index.h"
#include "results/model/crash.h"
#include "results/model/facts.h"
#include "results/model/metric.h"
#include "results/model/shapes.h"

struct identity;

enum {
	MAX_AXES = 24,
	MAX_DRAWN_REPEATS = 16
};

/* The axes that every dataset has. Those of a matrix, or fio options, come after them. */
enum {
	AXIS_LABEL,
	AXIS_PHASE, /* a phase of a result folder, or a job of plain fio output */
	AXIS_DIRECTION,
	AXIS_HOST, /* "all", or one host's part of it */
	FIRST_USER_AXIS,
};

struct axis {
	const char *name;
	/*
	 * values[0] is "", for "does not apply". The rest are in the matrix's order, or for fio's
	 * options in numeric order.
	 */
	const char **values;
	size_t value_count;
	bool found; /* a fio option that varied; neither a matrix nor the command line named it */
	bool redundant; /* its values only repeat those of the found axes */
	struct index index;
};

/* For each axis, a place in its values. */
struct point {
	uint32_t at[MAX_AXES];
};

struct seek_point {
	double microseconds, sector;
	bool write;
};

/* Fixed work that the runner times before each sample, to show the machine's own speed. */
enum reference {
	REFERENCE_CPU,
	REFERENCE_MEMORY,
	REFERENCE_WAKE,
	REFERENCE_DISK,
	REFERENCE_COUNT
};

/* One repeat. */
struct observation {
	/* Observations with the same run and round were measured side by side. */
	uint32_t run;			   /* a place in dataset->inputs */
	uint32_t round;			   /* from 1; 0 for plain fio output, which has no rounds */
	uint32_t place;			   /* in the order of its round, from 1; or 0 */
	double reference[REFERENCE_COUNT]; /* in nanoseconds */
	double values[METRIC_SLOTS];
};

/* With nothing measured. */
struct observation observation_empty(void);

/* One thing that was measured, or should have been, with all its repeats. */
struct series {
	struct point point;
	const char *cell_id;		   /* "c003"; NULL for plain fio output */
	struct observation **observations; /* only those that succeeded */
	size_t count;
	size_t planned; /* by the matrix; 0 for plain fio output */
	size_t failed;
	const char *failure;	  /* the first one's reason */
	const char *late_failure; /* NULL, or why a sample failed after this phase was measured */
	const char *skipped;	  /* NULL, or why */
	const char *dropped;	/* NULL, or why `best` gave it up: "slower", "unsafe" or "failed" */
	uint32_t dropped_round; /* the last round that it was due in */
	double target_iops;	/* the rate_iops of all its jobs together; 0 for none */
	const char *cache;	/* "cold", "warm" or NULL */
	const char *settle;	/* "umount", "syncfs" or NULL */
	const char *options;	/* its identity in words, for plain fio output */
	const struct identity *identity; /* may be NULL; see work_difference() */
	const char *drive;		 /* the modelled drive that it ran on, "hdd"; or NULL */
	const char *guest_kernel;	 /* the release, if it ran in a guest; or NULL */
	bool emulated;			 /* it ran in a guest without KVM */
	bool has_check;			 /* its phase has a `check` of the user's */
	bool is_to_be_cut; /* its cell has a crash check, whether or not one was made yet */
	bool control;	   /* the matrix says that the change under test cannot affect it */
	/* These two repeat what other series hold, so they belong in no geometric mean. */
	bool sum_of_directions;	 /* "mixed", beside a job's "read" and "write" */
	bool job_in_phase;	 /* "PHASE: JOB", one of a phase's unlike jobs */
	bool fixed_time;	 /* `runtime` ended the job, so its time says nothing */
	bool total_percentiles;	 /* of total latency, since fio printed none for completion */
	bool worst_percentiles;	 /* of several jobs without bins: an upper bound */
	bool is_command;	 /* its latencies are the times between lines, with any fsync */
	bool made_up_bytes;	 /* one of fio's built-in file engines */
	bool reclaim_at_unmount; /* the space came back only in the settle step: no `reclaim` */
	struct crash crash;	 /* of the whole configuration, so the same in each of its phases */
	struct seek_point *seek_points; /* of the first repeat that has any */
	size_t seek_point_count;
	struct timeline *timelines; /* see series_keep_timeline() */
	size_t timeline_count;
	struct histogram *histogram;  /* of latency, over all repeats; NULL without json+ */
	struct operation *operations; /* of the first repeat that has any */
	size_t operation_count;
};

/* One cell of a result folder. */
struct configuration {
	struct point point; /* on the matrix's axes alone */
	const char *name;   /* "ext4 sync"; "" without axes */
	struct fact_list facts;
};

/* One PATH. */
struct input {
	const char *label;
	uint32_t label_place;	 /* on the axis of labels */
	const char *given_label; /* the LABEL of LABEL=PATH, or NULL */
	const char *path;
	const char *fio_version; /* of its first file; may be NULL */
	size_t file_count;
	double date; /* when its first run started, in seconds since 1970; or NAN */
	/* Only a result folder has the rest. */
	bool is_folder;
	struct fact_list facts;
	struct configuration *configurations;
	size_t configuration_count;
	const char *matrix_text;    /* not cleaned, as it has line ends; may be NULL */
	struct sentences overrides; /* KEY=VALUE, from the runner's command line */
	const char *command; /* that repeats the run, once the matrix is saved under its name */
};

/* Something that changed between two inputs, or two labels. */
struct run_difference {
	uint32_t one, other;  /* places on the axis of labels */
	const char *what;     /* "mount options" */
	const char *words;    /* "relatime against noatime" */
	const char *sentence; /* its place among the warnings */
	bool of_setup;	      /* the user set it up, unlike a fact of the machine */
};

struct dataset {
	struct arena arena;
	struct axis axes[MAX_AXES];
	size_t axis_count;
	struct input **inputs;
	size_t input_count;
	struct series **series;
	size_t series_count;
	struct index series_index;
	bool has_tree_jobs, has_other_jobs, has_folders;
	const char *unmeasured[METRIC_SLOTS]; /* why not, where a side file says */
	struct sentences warnings;
	struct sentences minor_warnings; /* those of them that cannot change a decision */
	struct index warning_index;
	struct run_difference *differences;
	size_t difference_count;
};

struct dataset *dataset_new(void);
void dataset_free(struct dataset *data);

/* These two return -1 if there is no such axis, or no room for it. */
int dataset_find_axis(const struct dataset *data, const char *name);
int dataset_add_axis(struct dataset *data, const char *name);
/* The value's place on the axis; added if it is new. */
uint32_t dataset_value(struct dataset *data, size_t axis, const char *value);
/* Moves the axis's value at `from` back to the place `to`, in every series too. */
void dataset_move_value(struct dataset *data, size_t axis, uint32_t from, uint32_t to);
/* Added if it is new. */
struct series *dataset_series(struct dataset *data, const struct point *point);
/* NULL if there is none. */
struct series *dataset_find_series(const struct dataset *data, const struct point *point);
/* Says each distinct sentence once. Returns it, or NULL if it has been said. */
const char *dataset_warn(struct dataset *data, const char *format, ...) FORMAT_AT(2);

void series_add(struct dataset *data, struct series *series, const struct observation *repeat);
/* Moves the repeats of `from`, which belongs to no dataset, into `series`. */
void series_merge(struct dataset *data, struct series *series, const struct series *from);
void series_fail(struct dataset *data, struct series *series, const char *reason);
/*
 * Copies a timeline of the series' last repeat, unless that has one of this metric. Of more than
 * MAX_DRAWN_REPEATS, those with the deepest stalls stay.
 */
void series_keep_timeline(struct arena *arena, struct series *series, const struct timeline *line);
/* Of the series' last repeat; or NULL. */
struct timeline *series_last_timeline(const struct series *series, enum metric_id metric);
void series_drop_timelines(struct series *series, const struct observation *repeat);

/* The value as a word in a sentence: "ext4", but "threads=2" where "2" alone would say nothing. */
const char *point_word(struct arena *arena, const struct dataset *data, const struct point *point,
		       size_t axis);

static inline const char *point_value(const struct dataset *data, const struct point *point,
				      size_t axis)
{
	return data->axes[axis].values[point->at[axis]];
}

#endif
