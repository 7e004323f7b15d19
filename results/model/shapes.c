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
