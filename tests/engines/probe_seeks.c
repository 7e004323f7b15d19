#include <stdlib.h>

#include "base/random.h"
#include "core/probe/seeks.h"
#include "tests/support/support.h"

static struct seeks seeks;

static void add(uint16_t device, uint64_t sector, uint32_t sectors)
{
	struct traced_request request = {
		.time_ns = seeks.requests, .sector = sector, .sectors = sectors, .device = device
	};

	seeks_add(&seeks, &request);
}

Test(probe_seeks, measures_from_the_end_of_the_last_request_on_the_same_device)
{
	add(0, 100, 8);
	add(1, 9000, 8);
	add(0, 108, 8);
	add(1, 9008, 8);
	cr_assert_eq(seeks.nonsequential, 0);
	add(0, 126, 4);
	add(0, 126, 4);
	add(1, 9116, 8);
	cr_assert_eq(seeks.requests, 7);
	cr_assert_eq(seeks.nonsequential, 3);
	cr_assert_eq(seeks.backward, 1);
	cr_assert_eq(seeks_median_bytes(&seeks), 10 * 512);
	cr_assert_eq(seeks_mean_bytes(&seeks), (10 + 4 + 100) / 3 * 512);
}

Test(probe_seeks, the_median_is_close_at_every_scale)
{
	uint64_t state = 1;

	for (int bits = 1; bits < 54; bits++) {
		uint64_t distance = 1 + random_below(&state, 1ULL << bits), median;

		seeks = (struct seeks){ 0 };
		add(0, 0, 8);
		add(0, 8 + distance, 8);
		median = seeks_median_bytes(&seeks) / 512;
		cr_assert(median <= distance && distance - median <= distance / 256, "%d", bits);
	}
}

Test(probe_seeks, points_cover_the_whole_run_and_both_sides_of_a_pattern)
{
	size_t high = 0;

	for (uint64_t i = 0; i < 128000; i++)
		add(0, i % 2 * 1000000, 8);
	seeks_finish(&seeks);
	cr_assert_eq(seeks_point_count(&seeks), 2000);
	for (size_t i = 1; i < 2000; i++) {
		cr_assert_lt(seeks.points[i - 1].time_ns, seeks.points[i].time_ns);
		high += seeks.points[i].sector > 0;
	}
	cr_assert(high > 900 && high < 1100);
	cr_assert(seeks.points[0].time_ns < 1000 && seeks.points[1999].time_ns > 127000);
}
