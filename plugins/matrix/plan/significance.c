#include "plugins/matrix/plan/significance.h"

#include <stdint.h>

unsigned int repeats_for_significance(size_t comparisons)
{
	uint64_t arrangements = 2;
	unsigned int n = 1;

	for (; arrangements < 40 * (uint64_t)comparisons; n++)
		arrangements = arrangements * 2 * (2 * n + 1) / (n + 1);
	return n;
}
