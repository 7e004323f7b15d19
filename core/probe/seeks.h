/* Sums up a stream of requests in constant memory: how far each starts from the end of the last. */
#ifndef CORE_PROBE_SEEKS_H
#define CORE_PROBE_SEEKS_H

#include "core/probe/members.h"

#define SEEK_POINTS 2000
#define SEEK_DISTANCE_BITS 9 /* significant bits that the median keeps */
#define SEEK_BUCKETS ((66 - SEEK_DISTANCE_BITS) << (SEEK_DISTANCE_BITS - 1))

struct traced_request {
	uint64_t time_ns; /* since the start */
	uint64_t sector;  /* as if the volume's devices lay end to end */
	uint32_t sectors;
	uint16_t device; /* its place in the volume */
	bool write;
};

/* Start from all zeros. */
struct seeks {
	uint64_t requests;
	uint64_t nonsequential;
	uint64_t backward;
	double total_distance; /* in sectors */
	uint64_t distances[SEEK_BUCKETS];
	uint64_t ends[VOLUME_MAX_DEVICES]; /* of each device's last request; 0 before its first */
	struct traced_request points[SEEK_POINTS];
	uint64_t random;
};

void seeks_add(struct seeks *seeks, const struct traced_request *request);
/* Puts the points in order of time. Add nothing after it. */
void seeks_finish(struct seeks *seeks);
size_t seeks_point_count(const struct seeks *seeks);
/* Of the non-sequential requests, of which there must be one. The lower median, to 0.4%. */
uint64_t seeks_median_bytes(const struct seeks *seeks);
uint64_t seeks_mean_bytes(const struct seeks *seeks);

#endif
