/* The model's arithmetic, against figures worked out from its parameters. No clock is read. */
#include <math.h>

#include "base/random.h"
#include "plugins/matrix/drive/model.h"
#include "tests/support/support.h"

#define IMAGE_BYTES (1ULL << 36)
#define REQUESTS 4000
#define KIB 1024ULL
#define MIB (1024 * KIB)
#define REVOLUTION_MS (60e3 / 7200)

static struct model model;

static void use(const char *text)
{
	struct drive_parameters drive;
	struct fault fault = { 0 };

	cr_assert_eq(drive_parse(text, &drive, &fault), 0, "%s", fault.text);
	model_init(&model, &drive, IMAGE_BYTES);
}

struct load {
	enum request_kind kind;
	uint64_t size;
	bool is_random;
	size_t depth;
	uint64_t pause_ns; /* between a reply and the next request */
};

/* Milliseconds a request, with `depth` of them always under way. */
static double run(struct load load)
{
	uint64_t state = 1, free_ns[32] = { 0 }, end_ns = 0;
	size_t submitted = 0;

	for (size_t started = 0; started < REQUESTS;) {
		uint64_t *slot = free_ns;
		struct drive_request request = { .kind = load.kind, .size = load.size };

		for (size_t i = 0; i < load.depth; i++)
			slot = free_ns[i] < *slot ? &free_ns[i] : slot;
		if (submitted < REQUESTS && *slot != NEVER && *slot <= model_next_start(&model)) {
			request.offset =
				load.size * (load.is_random
						     ? random_below(&state, IMAGE_BYTES / load.size)
						     : submitted + 1);
			request.arrived_ns = *slot;
			request.handle = slot;
			*slot = NEVER;
			model_submit(&model, &request);
			submitted++;
			continue;
		}
		request = model_start(&model);
		*(uint64_t *)request.handle = request.done_ns + load.pause_ns;
		end_ns = request.done_ns > end_ns ? request.done_ns : end_ns;
		started++;
	}
	return (double)end_ns / 1e6 / REQUESTS;
}

/* Milliseconds until one request is done, sent when the drive has long been idle. */
static double send(enum request_kind kind, uint64_t offset, uint64_t size)
{
	static uint64_t hours;
	const struct drive_request request = { kind, offset, size,
					       .arrived_ns = ++hours * 3600000000000 };

	model_submit(&model, &request);
	return (double)(model_start(&model).done_ns - request.arrived_ns) / 1e6;
}

#define assert_near(found, wanted, share)                                           \
	do {                                                                        \
		const double value = (found);                                       \
		cr_assert(fabs(value / (wanted)-1) <= (share), "%g, not %g", value, \
			  (double)(wanted));                                        \
	} while (0)

Test(drive_model, a_random_read_takes_overhead_seek_half_a_turn_and_transfer)
{
	const struct load load = { REQUEST_READ, 4 * KIB, true, 1, 0 };

	use("hdd");
	assert_near(run(load), 0.3 + 7.4 + REVOLUTION_MS / 2 + 4096 / 200e3, 0.02);
	use("hdd-2001");
	assert_near(run(load), 0.3 + 8.9 + REVOLUTION_MS / 2 + 4096 / 32e3, 0.02);
	use("hdd,rpm=15000,seek=3.4ms,overhead=0");
	assert_near(run(load), 3.4 + 2 + 4096 / 200e3, 0.02);
}

Test(drive_model, seeks_grow_with_distance)
{
	/* The platter turns so fast that the wait for it is at most 0.6 ms. */
	use("hdd-2001,rpm=100000,overhead=0,readahead=off");
	assert_near(send(REQUEST_READ, MIB, 512), 2.3, 0.16);
	assert_near(send(REQUEST_READ, IMAGE_BYTES - 512, 512), 21.3, 0.02);
	use("hdd-2001,rpm=100000,overhead=0,capacity=1024T");
	assert_near(send(REQUEST_READ, IMAGE_BYTES - 512, 512), 2.3, 0.16);
}

Test(drive_model, a_queue_helps_only_as_far_as_the_drive_sorts_it)
{
	const struct load load = { REQUEST_READ, 4 * KIB, true, 32, 0 };
	const double unsorted_ms = 7.4 + REVOLUTION_MS / 2 + 4096 / 200e3;

	use("hdd,queue=1");
	assert_near(run(load), unsorted_ms, 0.02);
	use("hdd");
	/* What the simulation in bench/drive.sh finds for the nearest of 31. */
	assert_near(run(load), 3.9, 0.05);
}

Test(drive_model, sequential_transfers_run_at_the_platter_s_rate)
{
	for (size_t depth = 1; depth <= 32; depth *= 32) {
		use("hdd");
		assert_near(run((struct load){ REQUEST_READ, 128 * KIB, false, depth, 200000 }),
			    131072 / 200e3, 0.01);
		use("hdd-2001");
		assert_near(run((struct load){ REQUEST_WRITE, 128 * KIB, false, depth, 200000 }),
			    131072 / 32e3, 0.01);
	}
}

Test(drive_model, without_its_cache_each_sequential_request_misses_a_turn)
{
	const double ms = REVOLUTION_MS + 4096 / 200e3;

	use("hdd,cache=off");
	assert_near(run((struct load){ REQUEST_WRITE, 4 * KIB, false, 1, 1 }), ms, 0.01);
	cr_assert_eq(send(REQUEST_FLUSH, 0, 0), 0);
	use("hdd,readahead=off");
	assert_near(run((struct load){ REQUEST_READ, 4 * KIB, false, 1, 1 }), ms, 0.01);
}

Test(drive_model, a_flush_pays_for_what_the_cache_holds)
{
	use("hdd");
	for (int i = 0; i < 2; i++)
		assert_near(send(REQUEST_WRITE, 0, 10 * MIB), 10 * MIB / 600e3, 0.001);
	assert_near(send(REQUEST_READ, MIB, MIB), MIB / 600e3, 0.001);
	assert_near(send(REQUEST_FLUSH, 0, 0), REVOLUTION_MS + 10 * MIB / 200e3, 0.001);
	cr_assert_eq(send(REQUEST_FLUSH, 0, 0), 0);
	use("hdd,ignore_flushes=on");
	send(REQUEST_WRITE, 0, MIB);
	cr_assert_eq(send(REQUEST_FLUSH, 0, 0), 0);
}

Test(drive_model, busy_time_does_not_follow_the_host_s_pauses)
{
	static const char *const drives[] = { "hdd", "hdd-2001", "hdd,cache=off", "ssd" };

	for (size_t i = 0; i < 4 * sizeof(drives) / sizeof(*drives); i++) {
		struct load load = { i & 1 ? REQUEST_READ : REQUEST_WRITE, 4 * KIB, i & 2, 1,
				     1000 };
		uint64_t busy_ns;

		use(drives[i / 4]);
		run(load);
		busy_ns = model.busy_ns;
		use(drives[i / 4]);
		load.pause_ns = 7654321;
		run(load);
		cr_assert(busy_ns && model.busy_ns == busy_ns, "case %zu", i);
	}
}

Test(drive_model, a_stream_cannot_starve_a_far_request)
{
	struct drive_request far = { REQUEST_READ, IMAGE_BYTES / 2, 4 * KIB, .handle = &far };
	uint64_t served = 0;

	use("hdd");
	model_submit(&model, &far);
	do
		model_submit(&model, &(struct drive_request){ REQUEST_READ, served * MIB, MIB,
							      .arrived_ns = 0 });
	while (++served < 1000 && !model_start(&model).handle);
	cr_assert_eq(served, 257);
}

Test(drive_model, flash_has_latency_parallel_units_a_link_and_flushes)
{
	const double read_ms = 0.05 + 4096 / 470e3, write_ms = 0.065 + 4096 / 320e3;

	use("ssd");
	assert_near(run((struct load){ REQUEST_READ, 4 * KIB, true, 1, 0 }), read_ms, 0.001);
	use("ssd");
	assert_near(run((struct load){ REQUEST_READ, 4 * KIB, true, 32, 0 }), read_ms / 4, 0.01);
	assert_near((double)model.busy_ns / 1e6, REQUESTS * read_ms / 4, 0.01);
	use("ssd");
	assert_near(run((struct load){ REQUEST_WRITE, MIB, false, 32, 0 }), MIB / 320e3, 0.01);
	use("ssd,flush_time=3ms");
	assert_near(send(REQUEST_WRITE, 0, 4 * KIB), write_ms, 0.001);
	assert_near(send(REQUEST_FLUSH, 0, 0), 3, 0.001);
	cr_assert_eq(send(REQUEST_FLUSH, 0, 0), 0);
	use("ssd,cache=off");
	assert_near(send(REQUEST_WRITE, 0, 4 * KIB), write_ms + 1, 0.001);
	cr_assert_eq(send(REQUEST_FLUSH, 0, 0), 0);
}

Test(drive_model, flash_does_its_data_sheet_s_random_writes)
{
	use("ssd");
	assert_near(1e3 / run((struct load){ REQUEST_WRITE, 4 * KIB, true, 32, 0 }), 14500, 0.01);
	use("ssd");
	assert_near(1e3 / run((struct load){ REQUEST_WRITE, 8 * KIB, true, 32, 0 }), 7300, 0.01);
}

Test(drive_model, parameters_are_read_as_people_type_them)
{
	use(" HDD , Seek = 3.7 ms, rate=1.5GB/s,cache=on,readahead=0,");
	cr_assert(model.drive.seek == 3700000 && model.drive.seek_max == 7500000);
	cr_assert(model.drive.rate == 1500000000 && model.drive.cache == 64 * MIB);
	cr_assert_eq(model.drive.readahead, 0);
}

Test(drive_model, a_bad_parameter_is_named)
{
	static const char *const cases[][2] = {
		{ "", "no drive ''" },
		{ "floppy", "give hdd, hdd-2001 or ssd" },
		{ "ssd,rpm=7200", "no parameter 'rpm'; it has read_latency" },
		{ "hdd,rpm=0", "from 1000 to 100000" },
		{ "hdd,seek=8", "such as 8.5ms" },
		{ "hdd,seek=-1ms", "not '-1ms'" },
		{ "hdd,seek_max=1ms", "must lie between" },
		{ "hdd,rate=0", "from 1MB/s" },
		{ "hdd,cache", "off, or a size" },
		{ "hdd,sector=1000", "a power of two" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct drive_parameters drive;
		struct fault fault = { 0 };

		cr_assert_eq(drive_parse(cases[i][0], &drive, &fault), -1, "%s", cases[i][0]);
		assert_contains(fault.text, cases[i][1]);
	}
}
