/*
 * Events that follow a process would be copied at each fork, which is slow. So these watch the
 * whole machine, and the kernel's records of forks tell whose calls are whose.
 */
#include "core/probe/sync_calls.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/arena.h"
#include "core/probe/recorder.h"

#define MOST_THREAD_IDS (1 << 22) /* the kernel's PID_MAX_LIMIT */
#define NOT_IN_A_CALL 1

static const char *const names[] = { "fsync", "fdatasync", "syncfs",
				     "sync",  "msync",	   "sync_file_range" };

struct sync_calls {
	/* For each name, the events of its start and of its end. */
	struct event_set events[2 * COUNT_OF(names)];
	uint64_t start_ids[COUNT_OF(names)];
	struct recorder *recorder;
	sync_call_fn *book;
	void *context;
	uint32_t own_thread;
	uint64_t running, busy_since_ns, busy_ns;
	/* By thread: 0 for a stranger, NOT_IN_A_CALL, or when its call began. Mostly untouched. */
	uint64_t threads[MOST_THREAD_IDS];
};

static bool is_start(const struct sync_calls *calls, const struct trace_record *record)
{
	uint16_t id;

	memcpy(&id, record->fields, sizeof(id));
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (calls->start_ids[i] == id)
			return true;
	return false;
}

static void take_record(void *context, const struct trace_record *record)
{
	struct sync_calls *calls = context;
	uint64_t *state = &calls->threads[record->thread % MOST_THREAD_IDS];

	if (record->is_fork) {
		*state = record->parent == calls->own_thread ||
			 calls->threads[record->parent % MOST_THREAD_IDS];
		return;
	}
	if (*state == NOT_IN_A_CALL && is_start(calls, record)) {
		*state = record->time_ns;
		if (!calls->running++)
			calls->busy_since_ns = record->time_ns;
	} else if (*state > NOT_IN_A_CALL) {
		calls->book(calls->context, record->time_ns - *state);
		*state = NOT_IN_A_CALL;
		if (!--calls->running)
			calls->busy_ns += record->time_ns - calls->busy_since_ns;
	}
}

/* The first event also records the forks, and lends its rings to the others. */
static int open_events(struct sync_calls *calls, struct fault *note)
{
	for (size_t i = 0; i < COUNT_OF(calls->events); i++) {
		struct fault missing = { 0 };
		struct tracepoint tracepoint;
		char name[64];

		snprintf(name, sizeof(name), "syscalls/sys_%s_%s", i % 2 ? "exit" : "enter",
			 names[i / 2]);
		/* Not every architecture has all but the first. */
		if (tracepoint_find(&tracepoint, name, i ? &missing : note)) {
			if (!i)
				return -1;
			continue;
		}
		if (i % 2 == 0)
			calls->start_ids[i / 2] = tracepoint.id;
		if (events_open(&calls->events[i], &tracepoint, NULL,
				i ? EVENTS_RECORD : EVENTS_RECORD_WITH_FORKS, note))
			return -1;
	}
	calls->recorder = recorder_start(calls->events, take_record, calls, note);
	for (size_t i = 1; !note->code && i < COUNT_OF(calls->events); i++)
		events_share_rings(&calls->events[i], calls->events, note);
	for (size_t i = 0; !note->code && i < COUNT_OF(calls->events); i++)
		events_start(&calls->events[i], note);
	return note->code ? -1 : 0;
}

struct sync_calls *sync_calls_start(sync_call_fn *book, void *context, struct fault *note)
{
	struct sync_calls *calls = must(calloc(1, sizeof(*calls)));

	calls->book = book;
	calls->context = context;
	calls->own_thread = (uint32_t)syscall(SYS_gettid);
	if (!open_events(calls, note))
		return calls;
	sync_calls_stop(calls, note);
	return NULL;
}

uint64_t sync_calls_stop(struct sync_calls *calls, struct fault *note)
{
	uint64_t busy_ns;

	for (size_t i = 0; i < COUNT_OF(calls->events); i++)
		events_stop(&calls->events[i], &(uint64_t){ 0 }, note);
	if (!recorder_finish(calls->recorder) || calls->running)
		fault_set(note, ENOBUFS, "the calls came too fast to be traced");
	busy_ns = calls->busy_ns;
	for (size_t i = 0; i < COUNT_OF(calls->events); i++)
		events_close(&calls->events[i]);
	free(calls);
	return busy_ns;
}
