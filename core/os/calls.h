/* Time by kind of system call. A NULL `struct calls` measures nothing and costs nothing. */
#ifndef CORE_OS_CALLS_H
#define CORE_OS_CALLS_H

#include "base/call_kinds.h"
#include "base/clock.h"

struct call_total {
	uint64_t count, total_ns, max_ns;
};

struct calls {
	uint64_t since_ns;
	struct call_total by_kind[CALL_KINDS];
	void (*after_fsync)(void *context, uint64_t spent_ns); /* optional */
	void *context;
};

/* Each call is timed from the end of the last, so restart after any work that is no call. */
static inline void calls_restart(struct calls *calls)
{
	if (calls)
		calls->since_ns = now_ns();
}

/* Books the call that just returned `result`, and passes that on. */
static inline long timed_long(struct calls *calls, enum call_kind kind, long result)
{
	if (calls) {
		struct call_total *total = &calls->by_kind[kind];
		uint64_t now = now_ns(), spent = now - calls->since_ns;

		total->count++;
		total->total_ns += spent;
		if (spent > total->max_ns)
			total->max_ns = spent;
		calls->since_ns = now;
		if (kind == CALL_FSYNC && calls->after_fsync)
			calls->after_fsync(calls->context, spent);
	}
	return result;
}

static inline int timed(struct calls *calls, enum call_kind kind, int result)
{
	return (int)timed_long(calls, kind, result);
}

#endif
