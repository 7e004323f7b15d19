#include "core/probe/recorder.h"

#include "base/clock.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#define RING_BYTES ((size_t)1 << 20) /* about 10,000 requests for each CPU */
#define DRAIN_EVERY_MS 20
/* A record this young may yet be preceded by one that another CPU is still writing down. */
#define SETTLED_AFTER_NS 5000000

/* The two kinds of record that matter, as perf_event_open(2) lays them out. */
union perf_record {
	struct perf_event_header header;
	struct {
		struct perf_event_header header;
		uint32_t process, thread;
		uint64_t time_ns;
		uint32_t size;
		char fields[sizeof((struct trace_record){ 0 }.fields)];
	} sample;
	struct {
		struct perf_event_header header;
		uint32_t process, parent_process, thread, parent;
		uint64_t time_ns;
	} fork;
};

struct ring {
	struct perf_event_mmap_page *control;
	bool has_next, was_full;
	struct trace_record next;
};

struct recorder {
	trace_record_fn *take;
	void *context;
	int stop_fd;
	bool running;
	pthread_t thread;
	size_t count;
	struct ring **active; /* those with a next sample */
	struct ring rings[];
};

static size_t mapping_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE) + RING_BYTES;
}

static void copy_out(const struct ring *ring, void *to, size_t size)
{
	const char *data = (const char *)ring->control + ring->control->data_offset;
	size_t from = ring->control->data_tail % RING_BYTES;
	size_t before_wrap = size < RING_BYTES - from ? size : RING_BYTES - from;

	memcpy(to, data + from, before_wrap);
	memcpy((char *)to + before_wrap, data, size - before_wrap);
}

static bool convert(const union perf_record *raw, struct trace_record *record)
{
	record->is_fork = raw->header.type == PERF_RECORD_FORK;
	if (record->is_fork) {
		record->time_ns = raw->fork.time_ns;
		record->thread = raw->fork.thread;
		record->parent = raw->fork.parent;
	} else if (raw->header.type == PERF_RECORD_SAMPLE) {
		record->time_ns = raw->sample.time_ns;
		record->thread = raw->sample.thread;
		memcpy(record->fields, raw->sample.fields, sizeof(record->fields));
	}
	return record->is_fork || raw->header.type == PERF_RECORD_SAMPLE;
}

static bool fetch_next(struct ring *ring)
{
	struct perf_event_mmap_page *control = ring->control;

	while (!ring->has_next) {
		const uint64_t waiting =
			__atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE) - control->data_tail;
		union perf_record raw = { 0 };

		if (!waiting)
			break;
		copy_out(ring, &raw, sizeof(raw.header));
		copy_out(ring, &raw, raw.header.size < sizeof(raw) ? raw.header.size : sizeof(raw));
		ring->was_full |=
			waiting > RING_BYTES - sizeof(raw) || raw.header.type == PERF_RECORD_LOST;
		ring->has_next = convert(&raw, &ring->next);
		__atomic_store_n(&control->data_tail, control->data_tail + raw.header.size,
				 __ATOMIC_RELEASE);
	}
	return ring->has_next;
}

/* Each ring is in order already, so merging them needs no buffer. */
static void drain(struct recorder *recorder, uint64_t until_ns)
{
	struct ring **active = recorder->active;
	size_t count = 0;

	for (size_t i = 0; i < recorder->count; i++)
		if (fetch_next(&recorder->rings[i]))
			active[count++] = &recorder->rings[i];
	while (count) {
		size_t first = 0;

		for (size_t i = 1; i < count; i++)
			if (active[i]->next.time_ns < active[first]->next.time_ns)
				first = i;
		if (active[first]->next.time_ns > until_ns)
			return;
		recorder->take(recorder->context, &active[first]->next);
		active[first]->has_next = false;
		if (!fetch_next(active[first]))
			active[first] = active[--count];
	}
}

static void *drain_until_stopped(void *context)
{
	struct recorder *recorder = context;
	struct pollfd stop = { .fd = recorder->stop_fd, .events = POLLIN };

	while (!poll(&stop, 1, DRAIN_EVERY_MS))
		drain(recorder, now_ns() - SETTLED_AFTER_NS);
	return NULL;
}

static int map_rings(struct recorder *recorder, const struct event_set *events, struct fault *fault)
{
	for (; recorder->count < events->count; recorder->count++) {
		void *mapping = mmap(NULL, mapping_size(), PROT_READ | PROT_WRITE, MAP_SHARED,
				     events->fds[recorder->count], 0);

		if (mapping == MAP_FAILED)
			return fault_errno(fault, "cannot map the tracepoint's buffer");
		recorder->rings[recorder->count].control = mapping;
	}
	return 0;
}

/* With signals blocked, so that they keep reaching the thread that handles them. */
static int start_thread(struct recorder *recorder, struct fault *fault)
{
	sigset_t all, old;
	int error;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	error = pthread_create(&recorder->thread, NULL, drain_until_stopped, recorder);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	recorder->running = !error;
	errno = error;
	return error ? fault_errno(fault, "cannot start the thread that reads records") : 0;
}

struct recorder *recorder_start(const struct event_set *events, trace_record_fn *take,
				void *context, struct fault *fault)
{
	struct recorder *recorder =
		calloc(1, sizeof(*recorder) + events->count * sizeof(struct ring));

	if (!recorder) {
		fault_set(fault, ENOMEM, "out of memory");
		return NULL;
	}
	recorder->take = take;
	recorder->context = context;
	recorder->active = calloc(events->count, sizeof(void *));
	recorder->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (!recorder->active || recorder->stop_fd < 0)
		fault_errno(fault, "cannot prepare to read records");
	else if (!map_rings(recorder, events, fault) && !start_thread(recorder, fault))
		return recorder;
	recorder_finish(recorder);
	return NULL;
}

bool recorder_finish(struct recorder *recorder)
{
	bool is_whole = true;

	if (!recorder)
		return true;
	if (recorder->running) {
		eventfd_write(recorder->stop_fd, 1);
		pthread_join(recorder->thread, NULL);
		drain(recorder, UINT64_MAX);
	}
	for (size_t i = 0; i < recorder->count; i++) {
		is_whole &= !recorder->rings[i].was_full;
		munmap(recorder->rings[i].control, mapping_size());
	}
	if (recorder->stop_fd >= 0)
		close(recorder->stop_fd);
	free(recorder->active);
	free(recorder);
	return is_whole;
}
