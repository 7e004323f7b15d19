#include "plugins/matrix/drive/log.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALLEST_SECTOR 512

static int write_at(int fd, const void *bytes, size_t size, uint64_t offset)
{
	for (size_t done = 0; done < size;) {
		const ssize_t count =
			pwrite(fd, (const char *)bytes + done, size - done, (off_t)(offset + done));

		if (count < 0)
			return -1;
		done += (size_t)count;
	}
	return 0;
}

static size_t length_of(const struct log_record *record)
{
	return sizeof(*record) + (record->kind == RECORD_WRITE ? record->size : 0);
}

int log_append(int log, uint64_t *end, const struct log_record *record, const void *bytes)
{
	if (write_at(log, record, sizeof(*record), *end) ||
	    write_at(log, bytes, length_of(record) - sizeof(*record), *end + sizeof(*record)))
		return -1;
	*end += length_of(record);
	return 0;
}

int log_mark_done(int log, uint64_t position, uint64_t done_ns)
{
	return write_at(log, &done_ns, sizeof(done_ns),
			position + offsetof(struct log_record, done_ns));
}

int image_apply(int image, const struct log_record *record, const void *bytes)
{
	if (record->kind == RECORD_WRITE)
		return write_at(image, bytes, record->size, record->offset);
	return fallocate(image, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)record->offset,
			 record->size);
}

static bool is_sound(const struct log_record *record, size_t room, uint64_t image_bytes)
{
	return room >= sizeof(*record) && room >= length_of(record) &&
	       record->kind >= RECORD_WRITE && record->kind <= RECORD_FLUSH &&
	       record->done_ns >= record->arrived_ns && record->done_ns <= INT64_MAX &&
	       (record->size || record->kind == RECORD_FLUSH) &&
	       !(record->size % SMALLEST_SECTOR) && record->offset <= image_bytes &&
	       record->size <= image_bytes - record->offset;
}

int log_open(struct drive_log *log, int fd, uint64_t image_bytes, struct fault *fault)
{
	struct stat status;
	void *bytes;

	*log = (struct drive_log){ 0 };
	if (fstat(fd, &status) || (bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_SHARED,
						fd, 0)) == MAP_FAILED)
		return fault_errno(fault, "cannot read the drive's log");
	*log = (struct drive_log){ bytes, (size_t)status.st_size };
	for (const struct log_record *record = NULL; (record = log_next(log, record));) {
		const size_t position = (size_t)((const char *)record - log->bytes);

		if (!is_sound(record, log->size - position, image_bytes))
			return fault_set(fault, EINVAL, "the drive's log is damaged at byte %zu",
					 position);
	}
	return 0;
}

void log_close(struct drive_log *log)
{
	if (log->bytes)
		munmap((void *)log->bytes, log->size);
	*log = (struct drive_log){ 0 };
}

const struct log_record *log_next(const struct drive_log *log, const struct log_record *previous)
{
	const char *next = previous ? (const char *)previous + length_of(previous) : log->bytes;

	return next < log->bytes + log->size ? (const struct log_record *)next : NULL;
}
