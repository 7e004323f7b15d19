#include "plugins/matrix/crash/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/matrix/drive/drive.h"

const char *recording_read_file(const char *path, size_t *size, struct fault *fault)
{
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct stat status;
	char *bytes = NULL;
	ssize_t count = 1;

	if (fd < 0 || fstat(fd, &status)) {
		fault_errno(fault, "cannot read %s", path);
	} else if (!S_ISREG(status.st_mode)) {
		fault_set(fault, EINVAL, "%s is not a regular file", path);
	} else {
		bytes = pool_alloc((size_t)status.st_size + 1);
		for (*size = 0; count > 0; *size += (size_t)MAX(count, 0))
			count = read(fd, bytes + *size, (size_t)status.st_size - *size);
		if (count < 0)
			fault_errno(fault, "cannot read %s", path);
	}
	if (fd >= 0)
		close(fd);
	return count ? NULL : bytes;
}

int recording_write_file(const char *path, const void *bytes, size_t size, struct fault *fault)
{
	FILE *file = fopen(path, "wxe");
	const bool is_written = file && fwrite(bytes, 1, size, file) == size;

	if (!file || fclose(file) || !is_written)
		return fault_errno(fault, "cannot write %s", path);
	return 0;
}

struct crash_claim *recording_claim(struct recording *recording, const char *tree)
{
	for (size_t i = 0; i < recording->claim_count; i++)
		if (!strcmp(recording->claims[i].tree, tree))
			return &recording->claims[i];
	recording->claims =
		pool_grow(recording->claims, recording->claim_count, sizeof(*recording->claims));
	recording->claims[recording->claim_count].tree = tree;
	return &recording->claims[recording->claim_count++];
}

/* A job's own operations keep their order where their times are equal. */
static void merge_operations(struct crash_claim *claim, const struct finished_operation *added,
			     size_t count)
{
	const struct finished_operation *old = claim->operations;
	const size_t old_count = claim->finished;

	claim->finished += count;
	claim->operations = pool_alloc((claim->finished + 1) * sizeof(*added));
	for (size_t i = 0, j = 0; i + j < claim->finished;) {
		struct finished_operation *next = &claim->operations[i + j];

		if (j == count || (i < old_count && old[i].at_ns <= added[j].at_ns))
			*next = old[i++];
		else
			*next = added[j++];
	}
}

int recording_add_job(struct recording *recording, struct crash_claim *claim,
		      const char *times_path, const char *lines_path, uint64_t work_ns,
		      struct fault *fault)
{
	size_t size = 0, lines_size = 0, count = 0;
	const uint64_t *times = (const void *)recording_read_file(times_path, &size, fault);
	const char *lines = lines_path ? recording_read_file(lines_path, &lines_size, fault) : "";
	struct finished_operation *added;

	if (!times || !lines)
		return -1;
	if (!size || size % sizeof(*times) || !*times)
		return fault_set(fault, EINVAL, "%s is damaged: it has %zu bytes", times_path,
				 size);
	added = pool_alloc(size / sizeof(*times) * sizeof(*added));
	/* A command that wrote no line has one time, which stands for no operation. */
	for (; count + 1 < size / sizeof(*times) && (!lines_path || lines_size); count++) {
		const char *end = memchr(lines, '\n', lines_size);

		if (times[count + 1] < times[count])
			return fault_set(fault, EINVAL, "%s is damaged: its times are out of order",
					 times_path);
		added[count].at_ns = times[count + 1];
		if (!lines_path)
			continue;
		added[count].line = lines;
		added[count].line_size = end ? (size_t)(end + 1 - lines) : lines_size;
		lines += added[count].line_size;
		lines_size -= added[count].line_size;
	}
	if (lines_size)
		return fault_set(fault, EINVAL, "%s lacks the times of some lines", times_path);
	if (!recording->start_ns || *times < recording->start_ns)
		recording->start_ns = *times;
	recording->work_end_ns = MAX(recording->work_end_ns, MAX(times[count], *times + work_ns));
	merge_operations(claim, added, count);
	return 0;
}

static void moments_add(struct moments *moments, uint64_t at_ns)
{
	moments->ns = pool_grow(moments->ns, moments->count, sizeof(*moments->ns));
	moments->ns[moments->count++] = at_ns;
}

static void moments_sort(struct moments *moments)
{
	if (moments->count)
		qsort(moments->ns, moments->count, sizeof(*moments->ns), compare_ns);
}

size_t moments_until(const struct moments *moments, uint64_t at_ns)
{
	size_t low = 0, high = moments->count;

	while (low < high) {
		const size_t middle = low + (high - low) / 2;

		if (moments->ns[middle] <= at_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

int recording_index(struct recording *recording, struct fault *fault)
{
	uint64_t end_ns = recording->work_end_ns;

	for (size_t i = 0; i < recording->claim_count; i++)
		for (size_t j = 0; j < recording->claims[i].finished; j++)
			moments_add(&recording->progress, recording->claims[i].operations[j].at_ns);
	for (size_t i = 0; i < recording->log_count; i++)
		for (const struct log_record *record = NULL;
		     (record = log_next(&recording->logs[i], record));) {
			const bool is_flush = record->kind == RECORD_FLUSH;

			if (record->arrived_ns <= recording->start_ns ||
			    (recording->has_neighbour &&
			     record->arrived_ns > recording->work_end_ns))
				continue;
			moments_add(&recording->requests,
				    is_flush ? record->done_ns : record->arrived_ns);
			if (is_flush)
				moments_add(&recording->gap_ends, record->done_ns);
			end_ns = MAX(end_ns, record->done_ns);
		}
	moments_add(&recording->requests, end_ns + 1);
	moments_add(&recording->gap_ends, end_ns + 1);
	moments_sort(&recording->progress);
	moments_sort(&recording->requests);
	moments_sort(&recording->gap_ends);
	return recording->log_count ? drive_parse(recording->target.drive, &recording->drive, fault)
				    : 0;
}

void recording_close(struct recording *recording)
{
	for (size_t i = 0; i < COUNT_OF(recording->logs); i++)
		log_close(&recording->logs[i]);
}
