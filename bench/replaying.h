/* What the two replays share. */
#ifndef BENCH_REPLAYING_H
#define BENCH_REPLAYING_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/random.h"
#include "base/values.h"
#include "results/compare/comparison.h"
#include "results/read/read.h"

static inline _Noreturn void refuse(const char *what, const char *why)
{
	fprintf(stderr, "replay: %s: %s\n", what, why);
	exit(2);
}

static inline struct dataset *read_recording(char *path)
{
	struct reader reader = { .data = dataset_new() };

	name_inputs(reader.data, &path, 1);
	if (!read_inputs(&reader))
		refuse(path, reader.errors.items[0]);
	if (reader.failures.count)
		refuse(path, "a sample failed");
	return reader.data;
}

static inline struct comparison *compare(const struct dataset *data, struct request request)
{
	char *error;
	struct comparison *table = comparison_new(data, &request, &error);

	if (!table)
		refuse("the comparison", error);
	return table;
}

/* A target below 50% is a ceiling, and one above it a floor; NAN is none. */
static inline void show(const char *what, double part, double whole, double target)
{
	double percent = 100 * part / whole;
	bool is_met = target < 50 ? percent <= target : percent >= target;

	printf("%-66s%6.1f%%", what, percent);
	if (!isnan(target))
		printf("   %s %g%%: %s", target < 50 ? "at most" : "at least", target,
		       is_met ? "met" : "MISSED");
	putchar('\n');
}

#endif
