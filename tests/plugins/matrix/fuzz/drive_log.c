/* libFuzzer's entry: any bytes as a drive's log, and every kind of cut of a log that is accepted.
 */
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/pool.h"
#include "plugins/matrix/crash/cut.h"

#define IMAGE_BYTES 65536
#define SEEDED_CUTS 4
#define GAP_CUTS 12

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static struct image_state state;

static void try_cut(const struct recording *recording, uint64_t seed, int image)
{
	const struct recorded_cut cut = cut_of(recording, seed);
	struct fault fault = { 0 };
	struct stat status;

	cut_is_repeat(recording, &cut);
	if (cut_rebuild(recording, &cut, 0, image, &state, &fault) || fstat(image, &status) ||
	    status.st_size != IMAGE_BYTES || cut_tenth(recording, &cut) > PROGRESS_TENTHS ||
	    moments_until(&recording->gap_ends, cut.at_ns) >= recording->gap_ends.count)
		abort();
	log_is_torn(recording->logs, image, 1024, 1024);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct recording recording = {
		.target = { .drive = "hdd,sector=512", .image_bytes = IMAGE_BYTES },
		.start_ns = 1,
		.work_end_ns = 100,
		.log_count = 1,
	};
	const int log = memfd_create("log", 0), image = memfd_create("image", 0);
	struct fault fault = { 0 };
	void *mark = pool_mark();

	if (log < 0 || image < 0 || ftruncate(image, IMAGE_BYTES) ||
	    write(log, bytes, size) != (ssize_t)size)
		abort();
	image_state_init(&state, IMAGE_BYTES);
	if (!log_open(recording.logs, log, IMAGE_BYTES, &fault) &&
	    !recording_index(&recording, &fault)) {
		for (uint64_t seed = 0; seed < SEEDED_CUTS; seed++)
			try_cut(&recording, seed, image);
		for (uint64_t seed = FIRST_GAP_SEED;
		     seed < FIRST_GAP_SEED + GAP_CUTS && seed < cut_seed_limit(&recording); seed++)
			try_cut(&recording, seed, image);
	}
	recording_close(&recording);
	pool_release(mark);
	close(log);
	close(image);
	return 0;
}
