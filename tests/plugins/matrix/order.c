/* The order of the cells within rounds. */
#include "plugins/matrix/run/order.h"
#include "tests/support/support.h"

enum {
	MOST_CELLS = 7
};

Test(order, each_cell_takes_each_place_and_follows_each_other_equally_often)
{
	for (size_t count = 1; count <= MOST_CELLS; count++) {
		unsigned int places[MOST_CELLS][MOST_CELLS] = { 0 };
		unsigned int follows[MOST_CELLS][MOST_CELLS] = { 0 };
		size_t order[MOST_CELLS];

		for (unsigned int round = 1; round <= 2 * count; round++) {
			order_balanced(7, round, count, order);
			for (size_t i = 0; i < count; i++)
				places[order[i]][i]++;
			for (size_t i = 1; i < count; i++)
				follows[order[i]][order[i - 1]]++;
		}
		for (size_t i = 0; i < count * count; i++) {
			cr_expect_eq(places[i / count][i % count], 2);
			cr_expect_eq(follows[i / count][i % count], i / count == i % count ? 0 : 2);
		}
	}
}

Test(order, the_seed_decides_which_cell_comes_first)
{
	unsigned int first[4] = { 0 };
	size_t order[4];

	for (uint64_t seed = 0; seed < 4000; seed++) {
		order_balanced(seed, 1, 4, order);
		first[order[0]]++;
	}
	for (size_t i = 0; i < 4; i++)
		cr_assert(first[i] > 900 && first[i] < 1100, "%u", first[i]);
}
