#include "core/probe/seeks.h"

#include <stdlib.h>

#include "base/random.h"

#define SECTOR_BYTES 512
#define PER_OCTAVE (1U << (SEEK_DISTANCE_BITS - 1))

static size_t bucket_of(uint64_t distance)
{
	int excess = 64 - __builtin_clzll(distance) - SEEK_DISTANCE_BITS;

	return excess <= 0 ? distance : (size_t)excess * PER_OCTAVE + (distance >> excess);
}

static uint64_t bucket_floor(size_t bucket)
{
	size_t excess = bucket < 2 * PER_OCTAVE ? 0 : bucket / PER_OCTAVE - 1;

	return (uint64_t)(bucket - excess * PER_OCTAVE) << excess;
}

/* A random choice: every Nth request could be the same step of a repeating pattern. */
static void offer_point(struct seeks *seeks, const struct traced_request *request)
{
	uint64_t slot = seeks->requests;

	if (slot >= SEEK_POINTS)
		slot = random_below(&seeks->random, seeks->requests + 1);
	if (slot < SEEK_POINTS)
		seeks->points[slot] = *request;
}

void seeks_add(struct seeks *seeks, const struct traced_request *request)
{
	uint64_t end = seeks->ends[request->device];

	if (end && end != request->sector) {
		bool backward = request->sector < end;
		uint64_t distance = backward ? end - request->sector : request->sector - end;

		seeks->nonsequential++;
		seeks->backward += backward;
		seeks->total_distance += (double)distance;
		seeks->distances[bucket_of(distance)]++;
	}
	seeks->ends[request->device] = request->sector + request->sectors;
	offer_point(seeks, request);
	seeks->requests++;
}

static int by_time(const void *one, const void *other)
{
	const struct traced_request *a = one, *b = other;

	return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

void seeks_finish(struct seeks *seeks)
{
	qsort(seeks->points, seeks_point_count(seeks), sizeof(*seeks->points), by_time);
}

size_t seeks_point_count(const struct seeks *seeks)
{
	return seeks->requests < SEEK_POINTS ? seeks->requests : SEEK_POINTS;
}

uint64_t seeks_median_bytes(const struct seeks *seeks)
{
	size_t bucket = 0;

	for (uint64_t seen = 0; 2 * seen < seeks->nonsequential;)
		seen += seeks->distances[++bucket];
	return bucket_floor(bucket) * SECTOR_BYTES;
}

uint64_t seeks_mean_bytes(const struct seeks *seeks)
{
	return (uint64_t)(seeks->total_distance * SECTOR_BYTES / (double)seeks->nonsequential);
}
