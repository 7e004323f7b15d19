/* What a series keeps of its repeats, and what an input keeps of its run. */
#include "results/read/read.h"
#include "tests/support/support.h"

SCRATCH_SUITE(repeats);

Test(repeats, the_timelines_of_many_repeats_are_bounded_and_keep_the_worst)
{
	struct dataset *data = dataset_new();
	struct series *series = dataset_series(data, &(struct point){ 0 });
	unsigned int stalls = 0;

	for (uint32_t round = 1; round <= 100; round++) {
		struct timeline_point points[] = { { .value = 6000 },
						   { .value = round % 45 ? 5000 + round : 200 } };

		series_add(data, series, &(struct observation){ .round = round });
		series_keep_timeline(&data->arena, series,
				     &(struct timeline){ METRIC_IOPS, 1e9, points, .count = 2 });
		cr_assert_eq(series->timeline_count,
			     round < MAX_DRAWN_REPEATS ? round : MAX_DRAWN_REPEATS);
	}
	for (size_t i = 0; i < series->timeline_count; i++)
		if (series->timelines[i].points[1].value == 200)
			stalls += series->timelines[i].repeat->round;
	cr_expect_eq(stalls, 45 + 90);
	dataset_free(data);
}

Test(repeats, a_folder_gives_curves_rate_targets_and_its_command)
{
	char *path = "r";
	struct reader reader = { .data = dataset_new() };
	struct dataset *data = reader.data;

	sh_ok("cp -r \"$TOP\"/tests/results/fixtures/second-release r && cd r &&"
	      " cp -r samples/c001-r01 samples/c001-r02 &&"
	      " sed -i 's/\"repeat\": 1/\"repeat\": 2/' samples/c001-r02/sample.json &&"
	      " sed -i /stonewall/s/.*/new_group/ samples/c002-r01/3-pair.fio &&"
	      " jq '.matrix.overrides = [\"mount=a b\"]' manifest.json >m && mv m manifest.json");
	name_inputs(data, &path, 1);
	cr_assert(read_inputs(&reader));
	cr_expect_eq(series_last_timeline(data->series[0], METRIC_IOPS)->repeat->round, 2);
	cr_expect_eq(data->series[0]->timelines[0].repeat->round, 1);
	cr_expect_eq(data->series[2]->target_iops, 0, "jobs in sequence have no common target");
	cr_expect_str_eq(data->series[1]->cache, "warm", "that release's cold stat was not");
	cr_expect_eq(data->series[5]->target_iops, 1000);
	cr_expect_str_eq(data->inputs[0]->command,
			 "fiotree-run ./study.ini --set 'mount=a b' --set repeats=1");
	dataset_free(data);
}
