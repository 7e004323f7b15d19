/* A histogram of latencies, and one for each kind of operation in a job that mixes them. */
#ifndef ENGINES_JOB_OPERATIONS_H
#define ENGINES_JOB_OPERATIONS_H

#include <stdint.h>

#include "base/buffer.h"

#define OPERATION_KINDS 16
/* Each doubling of the latency has 2^BIN_BITS bins, up to 2^42 ns (73 minutes). */
#define BIN_BITS 5
#define LATENCY_BINS ((42 - BIN_BITS + 1) << BIN_BITS)

struct json_object;

/* Zeroed is empty. */
struct operation_latency {
	uint64_t count, total_ns, max_ns;
	uint64_t bins[LATENCY_BINS];
};

/* Zeroed is empty. */
struct operations {
	const char *names[OPERATION_KINDS];
	struct operation_latency kinds[OPERATION_KINDS];
};

void latency_add(struct operation_latency *latency, uint64_t ns, uint64_t count);
struct json_object *latency_json(const struct operation_latency *latency);
/* Adds a line to `text`, unless the histogram is empty. Returns 0, or -1 with errno set. */
int latency_describe(const struct operation_latency *latency, const char *name,
		     struct buffer *text);

/* Kinds are told apart by the address of `name`. A job has at most OPERATION_KINDS. */
void operations_add(struct operations *operations, const char *name, uint64_t latency_ns);
/* The side file's `operations`; NULL if there were none. */
struct json_object *operations_json(const struct operations *operations);
/* Adds one line for each kind to `text`. Returns 0, or -1 with errno set. */
int operations_describe(const struct operations *operations, struct buffer *text);

#endif
