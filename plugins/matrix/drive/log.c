#include "plugins/matrix/drive/log.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"

#define SMALLEST_SECTOR 512
#define EIGHTHS 8
#define TORN_ONE_IN 4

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

/* A flush covers only the writes that were acknowledged before it was sent. */
static uint64_t safe_until(const struct drive_log *log, const struct drive_parameters *drive,
			   const struct power_cut *cut)
{
	uint64_t safe_ns = cut->safe_ns;

	if (!drive->cache)
		return cut->at_ns;
	for (const struct log_record *record = NULL; (record = log_next(log, record));)
		if (record->kind == RECORD_FLUSH && !drive->ignore_flushes &&
		    record->done_ns <= cut->at_ns && record->arrived_ns > safe_ns)
			safe_ns = record->arrived_ns;
	return safe_ns;
}

/* Each sector gets through or not, whatever its neighbours do. */
static int apply_torn(int image, const struct log_record *record, uint64_t sector, uint64_t *state)
{
	const uint64_t end = record->offset + record->size;
	struct log_record piece = *record;

	for (; piece.offset < end; piece.offset += piece.size) {
		const uint64_t boundary = (piece.offset / sector + 1) * sector;

		piece.size = (uint32_t)((boundary < end ? boundary : end) - piece.offset);
		if (random_below(state, 2) &&
		    image_apply(image, &piece,
				(const char *)(record + 1) + (piece.offset - record->offset)))
			return -1;
	}
	return 0;
}

/* The writes that had arrived by the cut, and were not yet safe. */
struct unsafe_writes {
	uint64_t safe_ns;
	const struct log_record *first, *last;
	uint64_t count, bytes;
};

static struct unsafe_writes find_unsafe(const struct drive_log *log,
					const struct drive_parameters *drive,
					const struct power_cut *cut)
{
	struct unsafe_writes unsafe = { .safe_ns = safe_until(log, drive, cut) };

	for (const struct log_record *record = NULL;
	     (record = log_next(log, record)) && record->arrived_ns <= cut->at_ns;) {
		if (record->kind == RECORD_FLUSH || record->done_ns <= unsafe.safe_ns)
			continue;
		if (!unsafe.count++)
			unsafe.first = record;
		unsafe.last = record;
		unsafe.bytes += record->size;
	}
	return unsafe;
}

bool log_choice_is_new(const struct drive_log *log, const struct drive_parameters *drive,
		       const struct power_cut *cut)
{
	static const uint64_t writes_needed[] = {
		[SURVIVORS_ALL] = 1,	       [SURVIVORS_LAST] = 2,   [SURVIVORS_ALL_BUT_LAST] = 2,
		[SURVIVORS_ALL_BUT_FIRST] = 3, [SURVIVORS_SEEDED] = 0,
	};
	const struct unsafe_writes unsafe = find_unsafe(log, drive, cut);

	if (cut->survivors == SURVIVORS_HALF_OF_SECTORS)
		return unsafe.count > 2 || unsafe.bytes > unsafe.count * drive->sector;
	return unsafe.count >= writes_needed[cut->survivors];
}

enum write_fate {
	WRITE_LOST,
	WRITE_KEPT,
	WRITE_TORN
};

struct chooser {
	enum survivors survivors;
	struct unsafe_writes unsafe;
	uint64_t state, kept_eighths;
	bool tears;
};

static enum write_fate choose_fate(struct chooser *chooser, const struct log_record *record)
{
	switch (chooser->survivors) {
	case SURVIVORS_NONE:
		return WRITE_LOST;
	case SURVIVORS_ALL:
		return WRITE_KEPT;
	case SURVIVORS_LAST:
		return record == chooser->unsafe.last ? WRITE_KEPT : WRITE_LOST;
	case SURVIVORS_ALL_BUT_FIRST:
		return record == chooser->unsafe.first ? WRITE_LOST : WRITE_KEPT;
	case SURVIVORS_ALL_BUT_LAST:
		return record == chooser->unsafe.last ? WRITE_LOST : WRITE_KEPT;
	case SURVIVORS_HALF_OF_SECTORS:
		return WRITE_TORN;
	default:
		if (random_below(&chooser->state, EIGHTHS) >= chooser->kept_eighths)
			return WRITE_LOST;
		return chooser->tears && !random_below(&chooser->state, TORN_ONE_IN) ? WRITE_TORN
										     : WRITE_KEPT;
	}
}

int log_rebuild(const struct drive_log *log, const struct drive_parameters *drive,
		const struct power_cut *cut, int image, struct fault *fault)
{
	struct chooser chooser = { .survivors = cut->survivors,
				   .unsafe = find_unsafe(log, drive, cut),
				   .state = cut->seed };

	/* The share of unflushed writes that a seeded cut keeps varies from 0 to 100%. */
	chooser.kept_eighths = random_below(&chooser.state, EIGHTHS + 1);
	chooser.tears = random_below(&chooser.state, 2);
	for (const struct log_record *record = NULL;
	     (record = log_next(log, record)) && record->arrived_ns <= cut->at_ns;) {
		enum write_fate fate = WRITE_KEPT;

		if (record->kind == RECORD_FLUSH)
			continue;
		if (record->done_ns > chooser.unsafe.safe_ns)
			fate = choose_fate(&chooser, record);
		if ((fate == WRITE_TORN &&
		     apply_torn(image, record, drive->sector, &chooser.state)) ||
		    (fate == WRITE_KEPT && image_apply(image, record, record + 1)))
			return fault_errno(fault, "cannot rebuild the drive at a power cut");
	}
	return 0;
}

bool log_is_torn(const struct drive_log *log, int image, uint64_t offset, size_t size)
{
	static const char zeros[4096];
	char found[sizeof(zeros)];

	if (size > sizeof(found) || pread(image, found, size, (off_t)offset) != (ssize_t)size)
		return false;
	for (const struct log_record *record = NULL; (record = log_next(log, record));)
		if (record->kind == RECORD_WRITE && record->offset <= offset &&
		    offset + size <= record->offset + record->size &&
		    !memcmp(found, (const char *)(record + 1) + (offset - record->offset), size))
			return false;
	return memcmp(found, zeros, size) != 0;
}
