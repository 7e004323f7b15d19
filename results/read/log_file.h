/*
 * One log of fio's is read twice. The survey cuts it into parts and finds out what their lines
 * mean. The caller then assigns parts to sums, and the second reading fills those in.
 */
#ifndef RESULTS_READ_LOG_FILE_H
#define RESULTS_READ_LOG_FILE_H

#include "results/normalize/combine.h"
#include "results/read/curve.h"
#include "results/read/log_lines.h"

/* A part's doubt: with log_compression and log_avg_msec, fio averages the values of single I/Os. */
extern const char log_averages_single_ios[];

/* What one line stands for. */
enum line_span {
	SPAN_IO,
	SPAN_WINDOW, /* log_avg_msec. A window in which nothing finished has no line. */
	SPAN_GAP,    /* all the time since the line before: --bandwidth-log, and fio before 2.10 */
};

/* What the value of a latency window is. */
enum window_value {
	WINDOW_MEAN_OR_MAX,
	WINDOW_MEAN,
	WINDOW_MAX
};

/* What fio's JSON says about a log. Without one, all is zero. */
struct log_options {
	double window_ms, latency_unit_ns;
	enum window_value window_value;
	enum max_column max_column;
	bool starts_at_zero, lacks_windows;
};

/* The lines of one or more parts, added up. It starts as new_log_sum() leaves it. */
struct log_sum {
	struct curve curve;
	struct distribution latencies; /* of single I/Os, or of a histogram's bins */
	double *rounded_latencies;     /* counts of those that came after the first million */
	double span_ms, window_ms;     /* the longest of its parts */
	double amount;		       /* I/Os or bytes in span_ms, for a rate */
	double rounding;   /* how much more fio may have done, as it rounds rates down */
	double ios, bytes; /* NAN unless each line is one I/O */
	double bin_error;  /* of a histogram log, as a share */
	const char *doubt, *time_doubt; /* of any part */
};

struct log_direction {
	double lines, first_ms, last_ms;
	struct log_sum *sum;	 /* NULL unless it was assigned */
	double start_ms, end_ms; /* on the log's clock; set with `sum` */
};

/* What one job wrote in one run. A new part starts where the clock goes back. */
struct log_part {
	struct log_direction directions[LOG_DIRECTIONS];
	double lines, first_ms, last_ms;
	double value_sum, byte_sum, smallest, largest;
	enum line_span span;
	double window_ms;
	double origin_ms;  /* when the job started, on the log's clock */
	double unit_ns;	   /* of latencies */
	bool carries_bins; /* see struct carried_bins */
	/* NULL, or why the lines alone do not give the figure. It follows the log's name. */
	const char *doubt;
	const char *time_doubt; /* likewise, for the time that single I/Os took together */
};

struct fio_log {
	const char *path;
	struct log_name name;
	struct log_options options;
	struct log_part *parts;
	size_t part_count;
	struct carried_bins *carried; /* NULL unless it is a histogram log of a host */
	const char *problem;	      /* NULL, or why it cannot be read */
};

/* The path must have a log's name. */
struct fio_log *survey_log(struct arena *arena, const char *path, struct log_options options);

struct log_sum *new_log_sum(struct arena *arena, enum log_kind kind);
/* `directions` has a bit for each. */
void assign_log_part(struct log_part *part, unsigned int directions, struct log_sum *sum);
/* Call it once all parts of its sums are assigned. It may set log->problem. */
void add_up_log(struct fio_log *log);
/* Sets the mean latency and every percentile, if the sum has single latencies or bins. */
void take_log_latencies(struct log_sum *sum, double *values);
/* Adds the sum's latencies to the series' histogram. Call it after take_log_latencies(). */
void keep_log_histogram(struct arena *arena, struct series *series, const struct log_sum *sum);

#endif
