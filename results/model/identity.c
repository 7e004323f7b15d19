#include "results/model/identity.h"

#include <math.h>

/* Random mixes and retried I/Os move a count by this share from one run to the next. */
#define SAME_AMOUNT 0.02

struct range {
	double low, high;
};

static struct range range_of(const struct series *series, enum metric_id metric)
{
	struct range range = { NAN, NAN };

	for (size_t i = 0; i < series->count; i++) {
		range.low = fmin(range.low, series->observations[i]->values[metric]);
		range.high = fmax(range.high, series->observations[i]->values[metric]);
	}
	return range;
}

/* "1,500" */
static const char *with_commas(struct arena *arena, double count)
{
	if (count < 1000)
		return arena_printf(arena, "%.0f", floor(count));
	return arena_printf(arena, "%s,%03.0f", with_commas(arena, floor(count / 1000)),
			    floor(fmod(count, 1000)));
}

static const char *range_in_words(struct arena *arena, struct range range, enum metric_id metric)
{
	double middle = (range.low + range.high) / 2;

	if (metrics[metric].unit == UNIT_BYTES)
		return arena_printf(arena, "%s", format_value(middle, UNIT_BYTES).text);
	return with_commas(arena, middle);
}

const char *amount_difference(struct arena *arena, const struct series *one,
			      const struct series *other)
{
	static const enum metric_id amounts[] = { METRIC_ENTRIES, METRIC_BYTES, METRIC_IOS };

	for (size_t i = 0; i < COUNT_OF(amounts); i++) {
		enum metric_id id = amounts[i];
		struct range a = range_of(one, id), b = range_of(other, id);
		double slack = id == METRIC_ENTRIES ? 1 : 1 + SAME_AMOUNT;

		if (a.low > b.high * slack || b.low > a.high * slack)
			return arena_printf(
				arena, "%s against %s%s%s", range_in_words(arena, a, id),
				range_in_words(arena, b, id), id == METRIC_BYTES ? "" : " ",
				id == METRIC_BYTES ? "" : metrics[id].title);
	}
	return NULL;
}

const char *work_difference(struct arena *arena, const struct series *one,
			    const struct series *other)
{
	return amount_difference(arena, one, other);
}
