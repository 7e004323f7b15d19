/* The names of fio's logs, and their lines in every layout that fio writes. */
#ifndef RESULTS_READ_LOG_LINES_H
#define RESULTS_READ_LOG_LINES_H

#include <stdbool.h>
#include <stddef.h>

enum log_kind {
	LOG_IOPS,
	LOG_BANDWIDTH,
	LOG_COMPLETION,
	LOG_TOTAL,
	LOG_HISTOGRAM,
	LOG_SUBMISSION,
	LOG_KINDS
};

enum {
	LOG_DIRECTIONS = 3,
	MAX_LOG_BINS = 1856
};

/* As they stand in a log's name: "iops", "clat_hist". */
extern const char *const log_infixes[LOG_KINDS];
/* By their number in a log. */
extern const char *const log_directions[LOG_DIRECTIONS];

/* PREFIX_KIND[.NUMBER].log[.fz][.HOST][.gz] */
struct log_name {
	const char *prefix, *host; /* they point into the path */
	int prefix_length, host_length;
	enum log_kind kind;
	unsigned long number; /* 0 with per_job_logs=0, where jobs and runs append to one file */
	bool stored_compressed;
};

bool parse_log_name(const char *path, struct log_name *name);

struct log_line {
	double ms, value, block_bytes;
	double max; /* NAN unless log_window_value=both */
	size_t direction;
	bool has_priority; /* fio added this column in 3.18, so latencies are in nanoseconds */
	const double *bins;
	size_t bin_count;
};

/* In a few lines, the column that log_window_value=both adds looks like that of log_offset. */
enum max_column {
	MAX_COLUMN_UNKNOWN,
	MAX_COLUMN_ABSENT,
	MAX_COLUMN_PRESENT
};

struct log_visitor {
	void (*visit)(void *context, const struct log_line *line);
	void *context;
	enum max_column max_column;
	size_t line_number; /* where the reading stopped; 0 if the problem is not in a line */
};

/* Returns NULL, or why the file cannot be read to its end. */
const char *visit_log_lines(const char *path, const struct log_name *name,
			    struct log_visitor *visitor);

/*
 * fio's server subtracts from each histogram the one that it sent before, and not the sum so far.
 * So in client mode each line also holds the line two before it.
 */
struct carried_bins {
	size_t lines[LOG_DIRECTIONS];
	double earlier[LOG_DIRECTIONS][2][MAX_LOG_BINS];
	double own[MAX_LOG_BINS];
};

/* Sets carried->own to the line's own counts. Returns false if one is negative. */
bool subtract_carried_bins(struct carried_bins *carried, const struct log_line *line);
/* The middle of a histogram log's bin. */
double log_bin_ns(size_t bin, size_t bin_count);
/* The share by which a latency may differ from the middle of its bin. */
double log_bin_error(size_t bin_count);

#endif
