/* Finds the rounds that two series have in common, and picks the test that fits. */
#include <math.h>

#include "results/compare/steps.h"

bool share_a_run(const struct series *one, const struct series *other)
{
	for (size_t i = 0; i < one->count; i++) {
		const struct observation *own = one->observations[i];

		if (!own->round || (i && own->run == one->observations[i - 1]->run))
			continue;
		for (size_t j = 0; j < other->count; j++)
			if (other->observations[j]->run == own->run)
				return true;
	}
	return false;
}

static struct summary log_ratios(struct arena *arena, const struct series *one,
				 const struct series *other, enum metric_id metric)
{
	double *bases = arena_alloc(arena, other->count, sizeof(*bases));
	double *logs = arena_alloc(arena, one->count, sizeof(*logs));
	struct index rounds = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < other->count; i++) {
		const struct observation *base = other->observations[i];
		uint32_t key[] = { base->run, base->round };

		if (base->round && isfinite(base->values[metric]))
			bases[index_add(arena, &rounds, key, sizeof(key))] = base->values[metric];
	}
	for (size_t i = 0; i < one->count; i++) {
		const struct observation *own = one->observations[i];
		uint32_t key[] = { own->run, own->round };
		size_t place = index_find(&rounds, key, sizeof(key));

		if (place != INDEX_NONE && isfinite(own->values[metric]))
			logs[count++] = log(own->values[metric] / bases[place]);
	}
	return summarize(logs, count);
}

struct difference compare_series(const struct series *one, const struct series *other,
				 enum metric_id metric, enum looks looks)
{
	struct arena scratch = { 0 };
	struct summary a = series_summary(&scratch, one, metric),
		       b = series_summary(&scratch, other, metric), logs = { 0 };
	struct difference found;

	if (a.min > 0 && b.min > 0)
		logs = log_ratios(&scratch, one, other, metric);
	/* Pairing would throw away too much of two cells that were mostly measured apart. */
	if (logs.count >= ROUNDS_FOR_PAIRING &&
	    2 * logs.count > (a.count < b.count ? a.count : b.count)) {
		found = compare_rounds(&a, &b, &logs, looks);
	} else {
		found = compare_apart(&a, &b);
		if (looks != ONE_LOOK)
			found.p = repeated_p(&a, &b, found.p);
	}
	arena_free(&scratch);
	return found;
}
