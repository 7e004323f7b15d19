#include "results/model/shapes.h"

#include <math.h>

double histogram_edge_ns(size_t bucket)
{
	return exp2((double)bucket / BUCKETS_PER_DOUBLING);
}

void histogram_add(struct histogram *histogram, double ns, double count)
{
	double bucket = floor(log2(fmax(1, ns)) * BUCKETS_PER_DOUBLING);

	histogram->counts[(size_t)fmin(bucket, HISTOGRAM_BUCKETS - 1)] += count;
}

double timeline_stall(const struct timeline *line)
{
	double highest = 0, lowest = INFINITY, idle_ns = 0;

	for (size_t i = 0; i < line->count; i++) {
		highest = fmax(highest, fmax(line->points[i].value, line->points[i].max));
		lowest = fmin(lowest, line->points[i].value);
		idle_ns += line->points[i].value == 0 ? line->interval_ns : 0;
	}
	if (line->metric == METRIC_LATENCY)
		return highest;
	return idle_ns > 0 ? idle_ns : -lowest;
}
