#include "engines/job/space.h"

#include <errno.h>
#include <sys/statvfs.h>

#define POLL_NS 2000000
/* Metadata blocks and reserves come and go, so the last few percent prove nothing. */
#define BACK_AT_PERCENT 95

struct space_reading {
	int64_t after_ns, used;
};

static int read_used(int directory, int64_t *used)
{
	struct statvfs status;

	if (fstatvfs(directory, &status))
		return -1;
	*used = (int64_t)((status.f_blocks - status.f_bfree) * status.f_frsize);
	return 0;
}

int space_before(struct space *space, int directory)
{
	return read_used(directory, &space->used_before);
}

int space_after(struct space *space, int directory)
{
	space->settled = !read_used(directory, &space->used_after);
	return space->settled ? 0 : -1;
}

static bool is_back(const struct space *space, int64_t used, int64_t freed)
{
	return space->used_before - used >= freed / 100 * BACK_AT_PERCENT;
}

int space_watch(struct space *space, int directory, uint64_t expected, unsigned seconds,
		const struct interruption *interruption)
{
	const struct timespec pause = { .tv_nsec = POLL_NS };
	const uint64_t from_ns = now_ns();
	int64_t last_used = -1;

	space->expected = (int64_t)expected;
	for (;;) {
		struct space_reading reading;

		if (read_used(directory, &reading.used))
			return -1;
		/* Space that is back at the first look took no time, however slow the look was. */
		reading.after_ns = last_used < 0 ? 0 : (int64_t)(now_ns() - from_ns);
		if (reading.used != last_used &&
		    buffer_add(&space->readings, &reading, sizeof(reading)))
			return -1;
		last_used = reading.used;
		if (is_back(space, reading.used, space->expected) ||
		    reading.after_ns >= seconds * 1000000000LL)
			return 0;
		if (interruption->is_wanted(interruption->context)) {
			errno = EINTR;
			return -1;
		}
		if (nanosleep(&pause, NULL) && errno != EINTR)
			return -1;
	}
}

int64_t space_reclaim_ns(const struct space *space, struct side_note *note)
{
	const struct space_reading *readings = (const struct space_reading *)space->readings.bytes;
	size_t count = space->readings.size / sizeof(*readings);
	int64_t freed = space->used_before - space->used_after;

	/* The watch ends once the files' own blocks are back, though metadata may follow. */
	if (space->expected && space->expected < freed)
		freed = space->expected;
	*note = (struct side_note){ 0 };
	if (!count)
		*note = (struct side_note){ "not_a_delete", "only a delete frees space" };
	else if (freed <= 0)
		*note = (struct side_note){ "nothing_freed",
					    "the settle step showed no freed space" };
	for (size_t i = 0; !note->reason && i < count; i++)
		if (is_back(space, readings[i].used, freed))
			return readings[i].after_ns;
	if (!note->reason)
		*note = (struct side_note){
			"only_in_settle",
			"the space came back only in the settle step; tree_reclaim waits longer"
		};
	return -1;
}

void space_free(struct space *space)
{
	buffer_free(&space->readings);
}
