/* Every shipped study, at a tiny size. */
#include "tests/support/support.h"

SCRATCH_SUITE(studies);

/* Only a block size that this kernel cannot mount may be skipped. */
static void run_study(const char *name, int cells)
{
	need_root();
	sh_ok("sed 's/tree_reclaim=35/tree_reclaim=1/; s/^crash.*/&\\ncuts = 2/; /^cuts/d' "
	      "$TOP/jobs/matrices/%s.ini >study.ini;"
	      "fiotree-run study.ini --scale 0.05 --repeats 1 --output r",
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

static int64_t cut_samples(void)
{
	return sh_number("jq -s 'map(select(.crash.cuts > 0 and .crash.whole != null)) | length' "
			 "r/samples/*/sample.json");
}

/* What mkfs accepts depends on the image's size, which the tiny runs shrink. */
Test(studies, geometries_suit_the_shipped_images)
{
	need_root();
	sh_ok("for study in allocation block-size; do fiotree-run $study --set phases=extract "
	      "--source gen:flat,entries=1 --set drive=none --repeats 1 --output $study || exit; done");
	cr_assert_geq(sh_number("ls -d */samples/* | wc -l"), 12 + 9);
}

Test(studies, allocation)
{
	run_study("allocation", 12);
	cr_assert_eq(measured("seek-distance"), 12 * 2);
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
	run_study("block-size", 10);
	cr_assert_geq(measured("backward-seeks"), 9 * 4);
}

Test(studies, write_ordering)
{
	run_study("write-ordering", 7);
	cr_assert_eq(measured("sync-writes"), 7 * 3);
	cr_assert_eq(cut_samples(), 7);
}

Test(studies, power_cuts)
{
	run_study("power-cuts", 9);
	cr_assert_eq(cut_samples(), 9);
}

Test(studies, small_files)
{
	run_study("small-files", 11);
	cr_assert_eq(measured("total"), 11 * 6);
}
