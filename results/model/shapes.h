/* Figures of a series that are drawn and not compared: curves over time, and distributions. */
#ifndef RESULTS_MODEL_SHAPES_H
#define RESULTS_MODEL_SHAPES_H

#include "results/model/metric.h"

enum {
	MAX_TIMELINE_POINTS = 512,
	BUCKETS_PER_DOUBLING = 4,
	HISTOGRAM_BUCKETS = 40 * BUCKETS_PER_DOUBLING,
};

/* One interval. A rate is 0 where nothing finished; a latency is then NAN. */
struct timeline_point {
	double value; /* the mean, in the metric's unit */
	double max;   /* the slowest operation, for latency; else NAN */
};

/* Point i covers the time from i to i + 1 intervals after the start. */
struct timeline {
	enum metric_id metric; /* METRIC_IOPS, METRIC_BANDWIDTH or METRIC_LATENCY */
	double interval_ns;
	struct timeline_point *points;
	size_t count;
	double settle_start_ns, settle_end_ns; /* NAN without a settle step */
	const struct observation *repeat;
	double stall;	   /* from timeline_stall(): among repeats, the largest is the worst */
	bool maybe_maxima; /* a latency log that does not say whether it holds means or maxima */
};

/* Bucket i counts the I/Os from histogram_edge_ns(i) up to histogram_edge_ns(i + 1). */
struct histogram {
	double counts[HISTOGRAM_BUCKETS];
};

/* One kind of operation in a mix. Latencies may be NAN. */
struct operation {
	const char *name;
	double count, mean_ns, p50_ns, p99_ns, max_ns;
};

/*
 * For a latency, its highest point. For a rate that falls to 0, the time that it spends there;
 * else minus its lowest point.
 */
double timeline_stall(const struct timeline *line);
double histogram_edge_ns(size_t bucket);
void histogram_add(struct histogram *histogram, double ns, double count);

#endif
