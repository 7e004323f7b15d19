/* What a power cut may and may not leave of a log. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/random.h"
#include "plugins/matrix/drive/rebuild.h"
#include "tests/support/support.h"

#define SECTOR 4096
#define SECTORS 8
#define SEEDS 300

static int log_fd;
static uint64_t log_end;
static enum survivors survivors = SURVIVORS_SEEDED;
static struct image_state blank;
static struct fault fault;

/* Fills sectors with a letter; '0' is zeros, and a count of 0 a flush. */
static void add(uint64_t arrived_ns, uint64_t done_ns, uint64_t first, uint32_t count, char letter)
{
	const uint32_t kind = letter == '0' ? RECORD_ZEROS : RECORD_WRITE;
	const struct log_record record = { .arrived_ns = arrived_ns,
					   .offset = first * SECTOR,
					   .size = count * SECTOR,
					   .kind = count ? kind : RECORD_FLUSH };
	const uint64_t position = log_end;
	char bytes[SECTORS * SECTOR];

	memset(bytes, letter, sizeof(bytes));
	cr_assert(!log_append(log_fd, &log_end, &record, bytes));
	cr_assert(!log_mark_done(log_fd, position, done_ns));
}

static void make_log(void)
{
	log_fd = memfd_create("log", 0);
	add(1, 2, 0, 2, 'a');	/* before the job */
	add(10, 11, 1, 1, '0'); /* flushed */
	add(12, 13, 2, 1, 'b'); /* flushed */
	add(14, 21, 3, 1, 'c'); /* still under way when the flush was sent */
	add(20, 30, 0, 0, 0);
	add(40, 41, 4, 2, 'd');
	add(60, 61, 6, 1, 'e');
}

TestSuite(drive_log, .init = make_log);

/* One letter for each sector. */
static void rebuild(const char *text, uint64_t at_ns, uint64_t seed, char state[SECTORS + 1])
{
	const struct power_cut cut = {
		.safe_ns = 5, .at_ns = at_ns, .seed = seed, .survivors = survivors
	};
	const int image = memfd_create("image", 0);
	struct drive_parameters drive;
	struct drive_log log;
	char sector[SECTOR];

	image_state_init(&blank, (uint64_t)SECTORS * SECTOR);
	cr_assert(!ftruncate(image, SECTORS * SECTOR) && !drive_parse(text, &drive, &fault));
	cr_assert(!log_open(&log, log_fd, SECTORS * SECTOR, &fault) &&
			  !log_rebuild(&log, &drive, &cut, image, &blank, &fault),
		  "%s", fault.text);
	for (int i = 0; i < SECTORS; i++) {
		cr_assert_eq(read(image, sector, SECTOR), SECTOR);
		state[i] = (char)(*sector ? *sector : '0');
		if (memcmp(sector, sector + 1, SECTOR - 1) != 0)
			state[i] = '?';
		cr_assert_eq(log_is_torn(&log, image, (uint64_t)i * SECTOR, SECTOR),
			     state[i] == '?');
	}
	state[SECTORS] = '\0';
	log_close(&log);
	close(image);
}

/* Every state that the seeds give, sorted. */
static const char *states(const char *drive, uint64_t at_ns)
{
	char all[SEEDS * (SECTORS + 1) + 1] = "", again[SECTORS + 1];

	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		char *state = all + seed * (SECTORS + 1);

		rebuild(drive, at_ns, seed, state);
		rebuild(drive, at_ns, seed, again);
		cr_assert_str_eq(state, again);
		state[SECTORS] = '\n';
	}
	return sh_ok("printf '%%s' '%s' | LC_ALL=C sort -u | xargs", all);
}

Test(drive_log, flushed_writes_stay_and_the_rest_may_be_lost_or_torn)
{
	cr_assert_str_eq(states("hdd", 50), "a0b00000 a0b00d00 a0b0d000 a0b0dd00 "
					    "a0bc0000 a0bc0d00 a0bcd000 a0bcdd00");
}

Test(drive_log, a_flush_counts_only_once_it_is_done)
{
	const char *unflushed = "a0000000 a00c0000 a0b00000 a0bc0000 "
				"aa000000 aa0c0000 aab00000 aabc0000";

	cr_assert_str_eq(states("hdd", 29), unflushed);
	cr_assert_str_eq(states("hdd", 30), "a0b00000 a0bc0000");
	cr_assert_str_eq(states("hdd,ignore_flushes=on", 30), unflushed);
}

Test(drive_log, without_a_cache_only_writes_under_way_are_at_risk)
{
	cr_assert_str_eq(states("hdd,cache=off", 15), "a0b00000 a0bc0000");
	cr_assert_str_eq(states("hdd,cache=off", 50), "a0bcdd00");
}

Test(drive_log, small_sectors_tear_a_block)
{
	assert_contains(states("hdd,sector=512", 30), "a0b?0000");
	cr_assert_null(strchr(states("hdd-2001", 30), '?'));
}

Test(drive_log, each_choice_of_survivors_keeps_its_writes)
{
	static const char *const expected[] = {
		[SURVIVORS_NONE] = "a0b00000",	       [SURVIVORS_ALL] = "a0bcdde0",
		[SURVIVORS_LAST] = "a0b000e0",	       [SURVIVORS_ALL_BUT_FIRST] = "a0b0dde0",
		[SURVIVORS_ALL_BUT_LAST] = "a0bcdd00",
	};

	for (survivors = 0; survivors < sizeof(expected) / sizeof(*expected); survivors++)
		cr_assert_str_eq(states("ssd", 70), expected[survivors]);
}

Test(drive_log, an_image_that_is_rebuilt_again_and_again_equals_a_new_one)
{
	enum {
		BYTES = 64 * SECTOR
	};
	static char used_bytes[BYTES], new_bytes[BYTES];
	static struct image_state state;
	const int used = memfd_create("used", 0), new = memfd_create("new", 0);
	struct drive_parameters drive;
	struct drive_log log;
	uint64_t random = 1;

	for (uint64_t at = 100; at < 1000; at += 5)
		add(at, at + 1 + random_below(&random, 12), random_below(&random, 64 - SECTORS),
		    (uint32_t)random_below(&random, SECTORS), "0abcdefg"[random_below(&random, 8)]);
	cr_assert(!log_open(&log, log_fd, BYTES, &fault) && !drive_parse("ssd", &drive, &fault));
	cr_assert(!ftruncate(used, BYTES));
	image_state_init(&state, BYTES);
	for (int i = 0; i < SEEDS; i++) {
		const struct power_cut cut = { 5, random_below(&random, 1100), random_next(&random),
					       random_below(&random, SURVIVORS_SEEDED + 1) };
		const struct log_record recovery = { .offset = random_below(&random, 60) * SECTOR,
						     .size = 3 * SECTOR,
						     .kind = RECORD_WRITE };

		image_state_init(&blank, BYTES);
		cr_assert(!ftruncate(new, 0) && !ftruncate(new, BYTES) &&
			  !log_rebuild(&log, &drive, &cut, new, &blank, &fault) &&
			  !log_rebuild(&log, &drive, &cut, used, &state, &fault));
		cr_assert(pread(used, used_bytes, BYTES, 0) == BYTES &&
			  pread(new, new_bytes, BYTES, 0) == BYTES);
		cr_assert_arr_eq(used_bytes, new_bytes, BYTES, "cut %d", i);
		cr_assert(!image_apply(used, &recovery, memset(used_bytes, 'r', recovery.size)));
		image_state_mark(&state, &recovery);
	}
	log_close(&log);
}

Test(drive_log, a_damaged_log_is_refused)
{
	struct drive_log log;

	cr_assert_eq(log_open(&log, log_fd, 6 * SECTOR, &fault), -1);
	log_close(&log);
	cr_assert(!ftruncate(log_fd, (off_t)log_end - 1));
	cr_assert_eq(log_open(&log, log_fd, SECTORS * SECTOR, &fault), -1);
	assert_contains(fault.text, "damaged at byte");
	log_close(&log);
}
