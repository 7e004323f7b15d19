/* Time by kind of system call. A NULL `struct calls` measures nothing and costs nothing. */
#ifndef ENGINES_BASE_CALLS_H
#define ENGINES_BASE_CALLS_H

#include <stdint.h>
#include <sys/time.h>
#include <time.h>

enum call_kind {
	CALL_MKDIR,
	CALL_CREATE,
	CALL_WRITE,
	CALL_ATTRIBUTES,
	CALL_CLOSE,
	CALL_UNLINK,
	CALL_RMDIR,
	CALL_FSYNC,
	CALL_LINK,
	CALL_OPEN,
	CALL_READ,
	CALL_READDIR,
	CALL_STAT,
	CALL_KINDS
};

struct call_total {
	uint64_t count, total_ns, max_ns;
};

struct calls {
	uint64_t since_ns;
	struct call_total by_kind[CALL_KINDS];
};

static inline uint64_t clock_ns(clockid_t clock)
{
	struct timespec now;

	return clock_gettime(clock, &now) ? 0 : (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline uint64_t timeval_ns(struct timeval time)
{
	return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_usec * 1000;
}

static inline uint64_t now_ns(void)
{
	return clock_ns(CLOCK_MONOTONIC);
}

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
	}
	return result;
}

static inline int timed(struct calls *calls, enum call_kind kind, int result)
{
	return (int)timed_long(calls, kind, result);
}

#endif
