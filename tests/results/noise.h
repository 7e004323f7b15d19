/* Seeded noise of several shapes. */
#ifndef TESTS_RESULTS_NOISE_H
#define TESTS_RESULTS_NOISE_H

#include <math.h>

#include "base/random.h"

enum noise {
	NORMAL,
	EVEN,
	STALLS,
	TWO_PEAKS,
	WHOLE_NUMBERS,
	NOISE_COUNT
};

static inline double uniform(uint64_t *seed)
{
	return ((double)(random_next(seed) >> 11) + 0.5) / 0x1p53;
}

static inline double normal(uint64_t *seed)
{
	double radius = sqrt(-2 * log(uniform(seed)));

	return radius * cos(2 * M_PI * uniform(seed));
}

static inline double draw(uint64_t *seed, enum noise noise, double level)
{
	double value = level * exp(0.05 * normal(seed));

	switch (noise) {
	case EVEN:
		return level * (1 + uniform(seed) / 5);
	case STALLS:
		return uniform(seed) < 0.1 ? 3 * value : value;
	case TWO_PEAKS:
		return uniform(seed) < 0.5 ? 2 * value : value;
	case WHOLE_NUMBERS:
		return round(10 * value);
	default:
		return value;
	}
}

#endif
