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

#define RING_BYTES ((size_t)1 << 20) /* about 11,000 requests for each CPU */
#define DRAIN_EVERY_MS 20
/* A request this young may yet be preceded by one that another CPU is still writing down. */
#define SETTLED_AFTER_NS 5000000

struct perf_sample {
	struct perf_event_header header;
	uint64_t time_ns;
	uint32_t size;
	char record[228];
};

struct ring {
	struct perf_event_mmap_page *control;
	bool has_next;
	struct perf_sample next;
};

struct recorder {
	const struct tracepoint *tracepoint;
	const struct members *members;
	struct seeks *seeks;
	uint64_t start_ns;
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

static bool fetch_next(struct ring *ring)
{
	struct perf_event_mmap_page *control = ring->control;
	struct perf_event_header header;

	while (!ring->has_next &&
	       control->data_tail != __atomic_load_n(&control->data_head, __ATOMIC_ACQUIRE)) {
		copy_out(ring, &header, sizeof(header));
		ring->has_next = header.type == PERF_RECORD_SAMPLE;
		copy_out(ring, &ring->next,
			 header.size < sizeof(ring->next) ? header.size : sizeof(ring->next));
		__atomic_store_n(&control->data_tail, control->data_tail + header.size,
				 __ATOMIC_RELEASE);
	}
	return ring->has_next;
}

static void deliver(const struct recorder *recorder, const struct perf_sample *sample)
{
	const struct tracepoint *layout = recorder->tracepoint;
	const char *flags = sample->record + layout->flags_offset;
	struct traced_request request = { .time_ns = sample->time_ns - recorder->start_ns };
	uint64_t sector;
	uint32_t disk;

	memcpy(&disk, sample->record + layout->dev_offset, sizeof(disk));
	memcpy(&sector, sample->record + layout->sector_offset, sizeof(sector));
	memcpy(&request.sectors, sample->record + layout->sectors_offset, sizeof(request.sectors));
	request.write = flags[0] != 'R';
	for (; request.device < recorder->members->count; request.device++) {
		const struct member_device *device = &recorder->members->devices[request.device];

		if (disk == kernel_device_number(device->disk) &&
		    sector - device->first_sector < device->sectors) {
			request.sector += sector - device->first_sector;
			seeks_add(recorder->seeks, &request);
			return;
		}
		request.sector += device->sectors;
	}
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
		deliver(recorder, &active[first]->next);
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
			return fault_errno(fault, "cannot map the block tracepoint's buffer");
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
	return error ? fault_errno(fault, "cannot start the thread that reads requests") : 0;
}

struct recorder *recorder_start(const struct event_set *events, const struct tracepoint *tracepoint,
				const struct members *members, struct seeks *seeks,
				struct fault *fault)
{
	struct recorder *recorder =
		calloc(1, sizeof(*recorder) + events->count * sizeof(struct ring));

	if (!recorder) {
		fault_set(fault, ENOMEM, "out of memory");
		return NULL;
	}
	recorder->tracepoint = tracepoint;
	recorder->members = members;
	recorder->seeks = seeks;
	recorder->start_ns = now_ns();
	recorder->active = calloc(events->count, sizeof(void *));
	recorder->stop_fd = eventfd(0, EFD_CLOEXEC);
	if (!recorder->active || recorder->stop_fd < 0)
		fault_errno(fault, "cannot prepare to read requests");
	else if (!map_rings(recorder, events, fault) && !start_thread(recorder, fault))
		return recorder;
	recorder_finish(recorder);
	return NULL;
}

void recorder_finish(struct recorder *recorder)
{
	if (!recorder)
		return;
	if (recorder->running) {
		eventfd_write(recorder->stop_fd, 1);
		pthread_join(recorder->thread, NULL);
		drain(recorder, UINT64_MAX);
		seeks_finish(recorder->seeks);
	}
	for (size_t i = 0; i < recorder->count; i++)
		munmap(recorder->rings[i].control, mapping_size());
	if (recorder->stop_fd >= 0)
		close(recorder->stop_fd);
	free(recorder->active);
	free(recorder);
}
