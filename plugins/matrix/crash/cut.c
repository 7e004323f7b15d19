/* Where a seed puts a cut, and what the drives hold after it. */
#include "plugins/matrix/crash/cut.h"

#include <math.h>
#include <stdlib.h>

#include "base/random.h"

#define GOLDEN_RATIO 0.6180339887498949
#define SHARE_STEPS 64
#define HARSH_CUTS 8

/* A random seed asks for a share of the work or of the drives' requests. */
struct placing {
	bool is_by_progress;
	double share;
	bool is_harsh; /* with a check: at a line, and nothing that is unflushed gets through */
};

static double random_share(uint64_t *state)
{
	return (double)(random_next(state) >> 11) / 0x1p53;
}

static struct placing placing_of(uint64_t seed)
{
	const bool is_by_progress = random_below(&seed, 2);
	const double share = random_share(&seed);

	return (struct placing){ is_by_progress, share, random_below(&seed, 2) };
}

/* Steps of the golden ratio leave no large hole, however few are taken. */
static uint64_t draw_seed(uint64_t sequence, uint64_t index)
{
	const uint64_t pair = index / 2;
	const double share = fmod(random_share(&sequence) + GOLDEN_RATIO * (double)pair, 1);
	uint64_t state = random_next(&sequence) ^ index;

	for (state = random_next(&state);;) {
		const uint64_t seed = random_next(&state) >> 32;
		const struct placing placing = placing_of(seed);

		if (placing.is_by_progress == !(index % 2) &&
		    placing.is_harsh == (pair < HARSH_CUTS) &&
		    (int)(placing.share * SHARE_STEPS) == (int)(share * SHARE_STEPS))
			return seed;
	}
}

static uint64_t between(uint64_t from_ns, uint64_t to_ns, double share)
{
	return from_ns + (uint64_t)(share * (double)(to_ns - from_ns));
}

/* The cut leans towards the operation before it, whose promise is then the most at risk. */
static uint64_t moment_of_progress(const struct recording *recording, double share)
{
	const struct moments *done = &recording->progress;
	const double position = share * (double)(done->count + 1);
	const size_t finished = (size_t)position;
	const double rest = position - (double)finished;

	if (recording->spreads_by_time)
		return between(recording->start_ns,
			       recording->requests.ns[recording->requests.count - 1], share);
	return between(finished ? done->ns[finished - 1] : recording->start_ns,
		       finished < done->count ? done->ns[finished] : recording->work_end_ns,
		       finished ? rest * rest : rest);
}

uint64_t cut_seed_limit(const struct recording *recording)
{
	return FIRST_GAP_SEED + recording->gap_ends.count * SURVIVORS_SEEDED;
}

static void place(const struct recording *recording, struct recorded_cut *cut)
{
	const struct moments *requests = &recording->requests, *done = &recording->progress;
	const struct placing placing = placing_of(cut->seed);

	if (cut->seed >= FIRST_GAP_SEED) {
		const uint64_t number = cut->seed - FIRST_GAP_SEED;

		cut->at_ns = recording->gap_ends.ns[number / SURVIVORS_SEEDED] - 1;
		cut->survivors = (enum survivors)(number % SURVIVORS_SEEDED);
	} else if (placing.is_by_progress && placing.is_harsh && recording->check.command &&
		   done->count && !recording->claims->is_counted) {
		cut->at_ns = done->ns[(size_t)(placing.share * (double)done->count)];
		cut->survivors = SURVIVORS_NONE;
		cut->is_by_progress = true;
	} else if (placing.is_by_progress) {
		cut->at_ns = moment_of_progress(recording, placing.share);
		cut->is_by_progress = true;
	} else {
		/* A short burst of requests, such as a commit or the unmount, gets its share. */
		cut->at_ns = requests->ns[(size_t)(placing.share * (double)requests->count)] - 1;
	}
}

static int compare_moments(const void *one, const void *other, void *recording)
{
	struct recorded_cut a = { .seed = *(const uint64_t *)one };
	struct recorded_cut b = { .seed = *(const uint64_t *)other };

	place(recording, &a);
	place(recording, &b);
	return (a.at_ns > b.at_ns) - (a.at_ns < b.at_ns);
}

/* In this order, each rebuild only adds to the one before. */
const uint64_t *cut_draw_seeds(const struct recording *recording, uint64_t sequence, size_t count)
{
	uint64_t *seeds = pool_alloc(count * sizeof(*seeds));

	for (size_t i = 0; i < count; i++)
		seeds[i] = draw_seed(sequence, i);
	qsort_r(seeds, count, sizeof(*seeds), compare_moments, (void *)recording);
	return seeds;
}

struct recorded_cut cut_of(const struct recording *recording, uint64_t seed)
{
	struct recorded_cut cut = {
		.seed = seed,
		.at_ns = recording->work_end_ns,
		.survivors = SURVIVORS_SEEDED,
		.is_by_progress = !recording->log_count,
		.claims = pool_alloc(recording->claim_count * sizeof(*cut.claims)),
	};

	if (recording->log_count)
		place(recording, &cut);
	for (size_t i = 0; i < recording->claim_count; i++) {
		struct crash_claim *claim = &cut.claims[i];

		*claim = recording->claims[i];
		while (claim->finished && claim->operations[claim->finished - 1].at_ns > cut.at_ns)
			claim->finished--;
	}
	return cut;
}

size_t cut_tenth(const struct recording *recording, const struct recorded_cut *cut)
{
	const struct moments *done = &recording->progress;

	if (cut->at_ns > recording->work_end_ns)
		return PROGRESS_TENTHS;
	if (done->count)
		return PROGRESS_TENTHS * moments_until(done, cut->at_ns) / (done->count + 1);
	return PROGRESS_TENTHS * (cut->at_ns - recording->start_ns) /
	       (recording->work_end_ns - recording->start_ns + 1);
}

/* Each drive draws other numbers. */
static struct power_cut cut_on_drive(const struct recording *recording,
				     const struct recorded_cut *cut, size_t index)
{
	return (struct power_cut){ .safe_ns = recording->start_ns,
				   .at_ns = cut->at_ns,
				   .seed = cut->seed + ((uint64_t)(index + 1) << 32),
				   .survivors = cut->survivors };
}

bool cut_is_repeat(const struct recording *recording, const struct recorded_cut *cut)
{
	for (size_t i = 0; i < recording->log_count; i++) {
		const struct power_cut power = cut_on_drive(recording, cut, i);

		if (log_choice_is_new(&recording->logs[i], &recording->drive, &power))
			return false;
	}
	return true;
}

int cut_rebuild(const struct recording *recording, const struct recorded_cut *cut, size_t index,
		int image, struct image_state *state, struct fault *fault)
{
	const struct power_cut power = cut_on_drive(recording, cut, index);

	return log_rebuild(&recording->logs[index], &recording->drive, &power, image, state, fault);
}
