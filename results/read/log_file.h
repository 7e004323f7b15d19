/* One log of fio's: lines of "milliseconds, value, direction, block size". */
#ifndef RESULTS_READ_LOG_FILE_H
#define RESULTS_READ_LOG_FILE_H

#include "results/read/curve.h"

enum {
	LOG_DIRECTIONS = 3,
	ALL_LOG_DIRECTIONS = (1 << LOG_DIRECTIONS) - 1
};

/* By their number in a log. */
extern const char *const log_directions[LOG_DIRECTIONS];

/* What was learnt of the logs that went into one curve. */
struct log_facts {
	bool damaged;
	bool averaged;	  /* a line is the mean of a window, not one I/O */
	double window_ns; /* the longest */
};

/* Adds the lines whose direction is among the bits. */
void read_log_file(const char *path, unsigned int directions, struct curve *curve,
		   struct log_facts *facts);

#endif
