#include "plugins/matrix/crash/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "plugins/matrix/target/modelled.h"

static int read_times(struct recording *recording, const char *path, struct fault *fault)
{
	FILE *file = fopen(path, "re");
	struct stat status;
	uint64_t *times;

	if (!file || fstat(fileno(file), &status)) {
		fault_errno(fault, "cannot read %s", path);
	} else {
		times = pool_alloc((size_t)status.st_size + 1);
		recording->times = times;
		recording->time_count =
			fread(times, sizeof(*times), (size_t)status.st_size / sizeof(*times), file);
		if (!recording->time_count || ferror(file))
			fault_set(fault, EIO, "cannot read the times in %s", path);
	}
	if (file)
		fclose(file);
	return fault->code ? -1 : 0;
}

static void add_event(struct recording *recording, uint64_t at_ns)
{
	recording->events =
		pool_grow(recording->events, recording->event_count, sizeof(*recording->events));
	recording->events[recording->event_count++] = at_ns;
}

int recording_index(struct recording *recording, const char *times_path, struct fault *fault)
{
	uint64_t end_ns;

	if (read_times(recording, times_path, fault))
		return -1;
	end_ns = recording->times[recording->time_count - 1];
	for (size_t i = 0; i < recording->target.image_count; i++)
		for (const struct log_record *record = NULL;
		     (record = log_next(&recording->logs[i], record));) {
			if (record->arrived_ns <= *recording->times)
				continue;
			add_event(recording, record->kind == RECORD_FLUSH ? record->done_ns
									  : record->arrived_ns);
			end_ns = record->done_ns > end_ns ? record->done_ns : end_ns;
		}
	add_event(recording, end_ns + 1);
	qsort(recording->events, recording->event_count, sizeof(*recording->events), compare_ns);
	if (*recording->events <= *recording->times)
		return fault_set(fault, EINVAL, "the times in %s are out of order", times_path);
	return 0;
}

void recording_close(struct recording *recording)
{
	for (size_t i = 0; i < COUNT_OF(recording->logs); i++)
		log_close(&recording->logs[i]);
}

/*
 * Half of the cuts fall evenly in time, as real ones do. The others fall just before a request,
 * so that a short burst, such as a commit or the unmount, gets its share.
 */
uint64_t recording_moment(const struct recording *recording, uint64_t seed)
{
	const uint64_t start_ns = *recording->times;
	const uint64_t end_ns = recording->events[recording->event_count - 1];
	const bool is_by_time = random_below(&seed, 2);
	const double share = (double)(random_next(&seed) >> 11) / 0x1p53;

	if (is_by_time)
		return start_ns + (uint64_t)(share * (double)(end_ns - start_ns));
	return recording->events[(size_t)(share * (double)recording->event_count)] - 1;
}

int recording_rebuild(const struct recording *recording, uint64_t seed, size_t index, int image,
		      struct fault *fault)
{
	/* Seeds have 32 bits, so each drive draws other numbers. */
	const struct power_cut cut = { .safe_ns = *recording->times,
				       .at_ns = recording_moment(recording, seed),
				       .seed = seed + ((uint64_t)(index + 1) << 32) };
	const off_t bytes = (off_t)recording->target.image_bytes;
	struct drive_parameters drive;

	if (drive_parse(recording->target.drive, &drive, fault))
		return -1;
	if (ftruncate(image, bytes) ||
	    fallocate(image, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, bytes))
		return fault_errno(fault, "cannot empty an image");
	return log_rebuild(&recording->logs[index], &drive, &cut, image, fault);
}

static struct crash_claim claim_at(const struct recording *recording, uint64_t at_ns)
{
	struct crash_claim claim = recording->claim;
	size_t finished = 0;

	if (recording->counts_whole_tree)
		return claim;
	while (finished + 1 < recording->time_count && recording->times[finished + 1] <= at_ns)
		finished++;
	claim.expected.limit = finished;
	claim.is_nothing_finished = !finished;
	return claim;
}

int recording_judge(const struct recording *recording, uint64_t seed, struct volume *volume,
		    struct crash_result *result, struct fault *fault)
{
	const struct target *target = &recording->target;
	const struct crash_claim claim = claim_at(recording, recording_moment(recording, seed));
	const struct crash_volume rebuilt = {
		.type = target->type,
		.device = volume->devices.item[0],
		.mount_options = volume_options(volume, target->mount_options),
	};

	*result = (struct crash_result){ 0 };
	for (size_t i = 0; i < target->image_count; i++)
		if (block_device_forget(volume->devices.item[i], fault) ||
		    recording_rebuild(recording, seed, i, volume->drives->item[i].image.image,
				      fault) ||
		    block_device_forget(volume->devices.item[i], fault))
			return -1;
	return crash_judge(&rebuilt, &claim, target->timeout, result, fault);
}
