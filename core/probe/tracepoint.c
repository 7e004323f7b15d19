#include "core/probe/tracepoint.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/mount.h>
#include <linux/perf_event.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"

/* A mount that is attached nowhere, and goes away with its descriptor. */
static int open_private_tracefs(void)
{
	int context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC), root = -1;

	if (context < 0)
		return -1;
	if (!syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		root = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
	close(context);
	return root;
}

static bool read_format(const char *name, char *text, size_t size)
{
	char path[PATH_MAX];
	bool found;
	int root;

	snprintf(path, sizeof(path), "/sys/kernel/tracing/events/%s/format", name);
	if (read_small_file(path, text, size))
		return true;
	root = open_private_tracefs();
	if (root < 0)
		return false;
	snprintf(path, sizeof(path), "/proc/self/fd/%d/events/%s/format", root, name);
	found = read_small_file(path, text, size);
	close(root);
	return found;
}

/* The number after `key`, from the first `anchor` on; 0 where either is missing. */
static size_t number_after(const char *format, const char *anchor, const char *key)
{
	const char *at = strstr(format, anchor);

	at = at ? strstr(at, key) : NULL;
	return at ? strtoul(at + strlen(key), NULL, 10) : 0;
}

size_t tracepoint_field(const struct tracepoint *tracepoint, const char *field, size_t size)
{
	if (number_after(tracepoint->format, field, "size:") < size)
		return 0;
	return number_after(tracepoint->format, field, "offset:");
}

int tracepoint_find(struct tracepoint *tracepoint, const char *name, struct fault *fault)
{
	if (!read_format(name, tracepoint->format, sizeof(tracepoint->format))) {
		if (geteuid())
			errno = EACCES;
		return fault_errno(fault, "cannot reach the tracepoint %s%s", name,
				   geteuid() ? " without root" : " in tracefs");
	}
	tracepoint->id = number_after(tracepoint->format, "ID:", "ID:");
	return tracepoint->id ? 0 : fault_set(fault, ENOTSUP, "the tracepoint %s has no ID", name);
}

/* On a big machine the events would use up the descriptors that the job counts on. */
static void make_room_for_descriptors(size_t count)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) || count * 32 < limit.rlim_cur)
		return;
	limit.rlim_cur += count;
	if (limit.rlim_cur <= limit.rlim_max)
		setrlimit(RLIMIT_NOFILE, &limit);
}

static int open_on_each_cpu(struct event_set *set, long cpus, struct perf_event_attr *attributes,
			    const char *filter, struct fault *fault)
{
	for (long cpu = 0; cpu < cpus; cpu++) {
		int fd = (int)syscall(SYS_perf_event_open, attributes, -1, (int)cpu, -1,
				      PERF_FLAG_FD_CLOEXEC);

		if (fd < 0 && errno == ENODEV) /* the CPU is offline */
			continue;
		if (fd < 0)
			return fault_errno(fault, "cannot open the tracepoint%s",
					   geteuid() ? " without root" : "");
		set->fds[set->count++] = fd;
		if (filter && ioctl(fd, PERF_EVENT_IOC_SET_FILTER, filter))
			return fault_errno(fault, "cannot filter the tracepoint");
	}
	return set->count ? 0 : fault_set(fault, ENODEV, "no CPU offers the tracepoint");
}

int events_open(struct event_set *set, const struct tracepoint *tracepoint, const char *filter,
		enum event_mode mode, struct fault *fault)
{
	struct perf_event_attr attributes = { .type = PERF_TYPE_TRACEPOINT,
					      .size = sizeof(attributes),
					      .config = tracepoint->id,
					      .disabled = 1,
					      .task = mode == EVENTS_RECORD_WITH_FORKS };
	long cpus = sysconf(_SC_NPROCESSORS_CONF);

	if (mode != EVENTS_COUNT) {
		attributes.sample_period = 1;
		attributes.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_RAW;
		attributes.use_clockid = 1;
		attributes.clockid = CLOCK_MONOTONIC;
	}
	make_room_for_descriptors((size_t)cpus);
	*set = (struct event_set){ .fds = calloc((size_t)cpus, sizeof(*set->fds)) };
	return set->fds ? open_on_each_cpu(set, cpus, &attributes, filter, fault)
			: fault_set(fault, ENOMEM, "out of memory");
}

int events_share_rings(const struct event_set *set, const struct event_set *owner,
		       struct fault *fault)
{
	for (size_t i = 0; i < set->count; i++)
		if (i >= owner->count ||
		    ioctl(set->fds[i], PERF_EVENT_IOC_SET_OUTPUT, owner->fds[i]))
			return fault_errno(fault, "cannot share a tracepoint's buffer");
	return 0;
}

int events_start(const struct event_set *set, struct fault *fault)
{
	for (size_t i = 0; i < set->count; i++)
		if (ioctl(set->fds[i], PERF_EVENT_IOC_RESET, 0) ||
		    ioctl(set->fds[i], PERF_EVENT_IOC_ENABLE, 0))
			return fault_errno(fault, "cannot start the tracepoint");
	return 0;
}

int events_stop(const struct event_set *set, uint64_t *total, struct fault *fault)
{
	*total = 0;
	for (size_t i = 0; i < set->count; i++) {
		uint64_t count;

		if (ioctl(set->fds[i], PERF_EVENT_IOC_DISABLE, 0) ||
		    read(set->fds[i], &count, sizeof(count)) != sizeof(count))
			return fault_errno(fault, "cannot read the tracepoint's count");
		*total += count;
	}
	return 0;
}

void events_close(struct event_set *set)
{
	for (size_t i = 0; i < set->count; i++)
		close(set->fds[i]);
	free(set->fds);
	*set = (struct event_set){ 0 };
}
