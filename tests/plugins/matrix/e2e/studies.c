/* Every shipped study, at a tiny size. */
#include "tests/support/support.h"

SCRATCH_SUITE(studies);

/* Only a block size that this kernel cannot mount may be skipped. */
static void run_study(const char *name, int cells)
{
	need_root();
	sh_ok("sed 's/tree_reclaim=35/tree_reclaim=1/' $TOP/jobs/matrices/%s.ini >study.ini;"
	      "fiotree-run study.ini --scale 0.04 --repeats 1 --output r",
	      name);
	cr_assert_eq(sh_number("jq '.cells | length' r/manifest.json"), cells);
	cr_assert_geq(sh_number("jq -s 'map(select(.status == \"ok\")) | length' "
				"r/samples/*/sample.json"),
		      sh_number("jq '[.cells[] | select(.axes.block != \"16K\")] | length' "
				"r/manifest.json"));
}

/* Cells of the report that have a figure for this metric. */
static int64_t measured(const char *metric)
{
	return sh_number("fiotree-report --format json --metric %s r |"
			 "jq '[.cells[].median | numbers] | length'",
			 metric);
}

/* What mkfs accepts depends on the image's size, which the tiny runs shrink. */
Test(studies, geometries_suit_the_shipped_images)
{
	need_root();
	sh_ok("for study in allocation block-size; do fiotree-run $study --set phases=extract "
	      "--source gen:flat,entries=1 --repeats 1 --output $study || exit; done");
	cr_assert_geq(sh_number("ls -d */samples/* | wc -l"), 16 + 8);
}

Test(studies, allocation)
{
	run_study("allocation", 16);
	cr_assert_eq(measured("seek-distance"), 16 * 2);
	cr_assert_gt(sh_number("jq '[.cells[].geometry.groups] | unique | length' r/manifest.json"),
		     1);
}

Test(studies, volumes)
{
	run_study("volumes", 5);
	cr_assert_eq(measured("user"), 5 * 4);
	cr_assert_str_eq(
		sh_ok("jq -sc 'map(.device.names | length) | unique' r/samples/*/*.stats.json"),
		"[1,4,5]");
}

Test(studies, block_size)
{
	run_study("block-size", 9);
	cr_assert_geq(measured("backward-seeks"), 8 * 4);
}

Test(studies, write_ordering)
{
	run_study("write-ordering", 7);
	cr_assert_eq(measured("sync-writes"), 7 * 3);
	cr_assert_eq(sh_number("jq -s 'map(select(.crash.finished or "
			       "(.warnings | any(startswith(\"no crash check\"))))) | length' "
			       "r/samples/*/sample.json"),
		     7);
}

Test(studies, small_files)
{
	run_study("small-files", 11);
	cr_assert_eq(measured("total"), 11 * 6);
}
