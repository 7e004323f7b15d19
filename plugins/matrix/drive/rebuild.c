#include "plugins/matrix/drive/rebuild.h"

#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/random.h"

#define EIGHTHS 8
#define TORN_ONE_IN 4
#define SMALLEST_ZONE 16384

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

/* Steps `piece`, whose size starts as 0, through the parts of a write between multiples of `unit`.
 */
static bool next_piece(const struct log_record *record, struct log_record *piece, uint64_t unit)
{
	const uint64_t end = record->offset + record->size;

	piece->offset += piece->size;
	piece->size = (uint32_t)MIN(unit - piece->offset % unit, end - piece->offset);
	return piece->size;
}

static int apply_piece(int image, const struct log_record *record, const struct log_record *piece)
{
	return image_apply(image, piece,
			   (const char *)(record + 1) + (piece->offset - record->offset));
}

/* Each sector gets through or not, whatever its neighbours do. */
static int apply_torn(int image, const struct log_record *record, uint64_t sector, uint64_t *state)
{
	struct log_record piece = { .offset = record->offset, .kind = record->kind };

	while (next_piece(record, &piece, sector))
		if (random_below(state, 2) && apply_piece(image, record, &piece))
			return -1;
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

void image_state_init(struct image_state *state, uint64_t image_bytes)
{
	memset(state, 0, sizeof(*state));
	for (state->zone_bytes = SMALLEST_ZONE; image_bytes / state->zone_bytes >= IMAGE_ZONES;)
		state->zone_bytes *= 2;
	state->zone_count = image_bytes / state->zone_bytes + 1;
}

void image_state_mark(struct image_state *state, const struct log_record *record)
{
	for (uint64_t zone = record->offset / state->zone_bytes;
	     zone * state->zone_bytes < record->offset + record->size; zone++)
		state->marks[zone / 64] |= 1ULL << zone % 64;
}

static bool is_marked(const struct image_state *state, uint64_t zone)
{
	return state->marks[zone / 64] >> zone % 64 & 1;
}

static int clear_marked_zones(int image, const struct image_state *state)
{
	for (uint64_t zone = 0; zone < state->zone_count; zone++) {
		const uint64_t first = zone;

		while (zone < state->zone_count && is_marked(state, zone))
			zone++;
		if (zone > first && fallocate(image, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
					      (off_t)(first * state->zone_bytes),
					      (off_t)((zone - first) * state->zone_bytes)))
			return -1;
	}
	return 0;
}

static int apply_in_marked_zones(int image, const struct log_record *record,
				 const struct image_state *state)
{
	struct log_record piece = { .offset = record->offset, .kind = record->kind };

	while (next_piece(record, &piece, state->zone_bytes))
		if (is_marked(state, piece.offset / state->zone_bytes) &&
		    apply_piece(image, record, &piece))
			return -1;
	return 0;
}

static size_t position_of(const struct drive_log *log, const struct log_record *record)
{
	return record ? (size_t)((const char *)record - log->bytes) : log->size;
}

/* Makes the image hold just the records before `end`, with no zone marked. */
static int restore_beginning(const struct drive_log *log, size_t end, int image,
			     struct image_state *state)
{
	const struct log_record *record = NULL;

	while (position_of(log, record = log_next(log, record)) < state->log_bytes)
		if (position_of(log, record) >= end)
			image_state_mark(state, record);
	if (clear_marked_zones(image, state))
		return -1;
	for (record = NULL; position_of(log, record = log_next(log, record)) < end;)
		if (record->kind != RECORD_FLUSH &&
		    (position_of(log, record) < state->log_bytes
			     ? apply_in_marked_zones(image, record, state)
			     : image_apply(image, record, record + 1)))
			return -1;
	memset(state->marks, 0, sizeof(state->marks));
	state->log_bytes = end;
	return 0;
}

int log_rebuild(const struct drive_log *log, const struct drive_parameters *drive,
		const struct power_cut *cut, int image, struct image_state *state,
		struct fault *fault)
{
	struct chooser chooser = { .survivors = cut->survivors,
				   .unsafe = find_unsafe(log, drive, cut),
				   .state = cut->seed };
	const struct log_record *record = log_next(log, NULL);
	int status;

	/* The share of unflushed writes that a seeded cut keeps varies from 0 to 100%. */
	chooser.kept_eighths = random_below(&chooser.state, EIGHTHS + 1);
	chooser.tears = random_below(&chooser.state, 2);
	while (record && record != chooser.unsafe.first && record->arrived_ns <= cut->at_ns)
		record = log_next(log, record);
	status = restore_beginning(log, position_of(log, record), image, state);
	for (; !status && record && record->arrived_ns <= cut->at_ns;
	     record = log_next(log, record)) {
		enum write_fate fate = WRITE_KEPT;

		if (record->kind == RECORD_FLUSH)
			continue;
		if (record->done_ns > chooser.unsafe.safe_ns)
			fate = choose_fate(&chooser, record);
		if (fate == WRITE_LOST)
			continue;
		image_state_mark(state, record);
		status = fate == WRITE_TORN
				 ? apply_torn(image, record, drive->sector, &chooser.state)
				 : image_apply(image, record, record + 1);
	}
	return status ? fault_errno(fault, "cannot rebuild the drive at a power cut") : 0;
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
