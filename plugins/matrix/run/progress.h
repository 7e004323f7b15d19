/* How far a run has come, how long the rest will take, and the lines that say so. */
#ifndef PLUGINS_MATRIX_RUN_PROGRESS_H
#define PLUGINS_MATRIX_RUN_PROGRESS_H

#include "plugins/matrix/run/run.h"

enum {
	MAX_WARNINGS_SHOWN = 32
};

/* Cells differ a hundredfold in speed, so the time left is added up cell by cell. */
struct cell_progress {
	/* Samples, by any invocation. */
	unsigned int done, failed, cut, unsafe, failed_commands;
	unsigned int last_round; /* the highest that has a sample */
	unsigned int due;	 /* missing from the rounds that are planned */
	bool is_leading;	 /* under `best`, so its next sample gets power cuts */
	/* Samples of this invocation, and what they took. */
	unsigned int timed;
	double seconds;
};

/* Times are in seconds of the monotonic clock. */
struct progress {
	const struct run *run;
	struct cell_progress *cells, all;
	double deadline; /* INFINITY without a budget */
	bool has_warned_of_budget;
	uint64_t warnings[MAX_WARNINGS_SHOWN]; /* hashes of the kinds that were shown */
	size_t warning_count;
};

double seconds_now(void);
/* Prints a message for people, in lines of 80 columns. */
void tell(const char *format, ...) FORMAT_AT(1);

/* Counts a sample that is in the result folder. */
void progress_count(struct progress *progress, size_t cell, unsigned int round,
		    struct json_object *record);
/* Prints the lines of a sample that was just counted. */
void progress_show(struct progress *progress, size_t cell, struct json_object *record,
		   double seconds);
/* What the cell's next sample is likely to take; 0 before the first one of this invocation. */
double progress_pace(const struct progress *progress, size_t cell);
/* Warns, once, if a verdict needs so many more seconds and the budget has fewer. */
void progress_check_budget(struct progress *progress, double seconds);

#endif
