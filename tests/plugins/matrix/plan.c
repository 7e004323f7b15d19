/* From sections to cells and steps. */
#include <string.h>

#include "plugins/matrix/plan/significance.h"
#include "tests/plugins/matrix/planning.h"

#define EXT4 "[matrix]\ntype = ext4\n"

static const char *labels_of(const char *text)
{
	const struct plan *plan = plan_of(text, NULL);
	struct words labels = { 0 };

	for (size_t i = 0; i < plan->cell_count; i++)
		words_add(&labels, plan->cells[i].label);
	return words_join(&labels, "|");
}

Test(plan, crosses_axes_and_applies_only_and_except)
{
	cr_assert_str_eq(labels_of(EXT4 "[a 1]\n[b x]\n[a 2]\n[b y]\n"),
			 "a=1 b=x|a=1 b=y|a=2 b=x|a=2 b=y");
	cr_assert_str_eq(labels_of(EXT4 "[a 1]\n[a 2]\n[a 3]\n[b x]\nonly = a = 1, 3\n[b y]\n"
					"only = a=1\nonly = a=2\n"),
			 "a=1 b=x|a=1 b=y|a=2 b=y|a=3 b=x");
	cr_assert_str_eq(labels_of(EXT4 "except = a=2 b=x\n[a 1]\n[a 2]\n[b x]\n[b y]\n"),
			 "a=1 b=x|a=1 b=y|a=2 b=y");
}

Test(plan, adds_up_in_file_order_and_lets_an_axis_override)
{
	const struct plan *plan = plan_of("[a 1]\nmount = one\n[b 1]\nmount = two\ntype = xfs\n"
					  "[a 2]\nmount = three\n" EXT4 "mount = four\n",
					  NULL);

	cr_assert_str_eq(plan->cells[0].target.mount_options, "one,two,four");
	cr_assert_str_eq(plan->cells[1].target.mount_options, "two,three,four");
	cr_assert_str_eq(plan->cells[1].target.type, "xfs");
}

Test(plan, relative_paths_count_from_where_they_were_written)
{
	cr_assert_str_eq(plan_of("[matrix]\ndirectory = d\n", NULL)->cells->target.place,
			 "/saved/d");
	cr_assert_str_eq(plan_of("[matrix]\nimage = 1G\n", "directory=d")->cells->target.place,
			 "/typed/d");
}

static const char *axes_text(int axes, int values)
{
	struct words lines = words_split(EXT4 "phases = read\n", "");

	for (int i = 0; i < axes * values; i++)
		words_add(&lines, pool_printf("[a%d %d]\n", i / values, i % values));
	return words_join(&lines, "");
}

Test(plan, refuses_too_many_cells)
{
	cr_assert(plan_of(axes_text(3, 10), NULL)->cell_count == PLAN_MAX_CELLS);
	assert_contains(refusal_of(axes_text(1, 1001)), "limit of 1000 cells");
	assert_contains(refusal_of(axes_text(80, 4)), "the limit is 1000 cells");
}

Test(plan, scale_reaches_every_count_and_size)
{
	const struct plan *plan = plan_of(
		"[matrix]\nphases = extract small spool build\nimage = 100G\n"
		"source = gen:flat,entries=5000,seed=3\n[fs a]\ntype = ext4\n[fs b]\ntype = xfs\n"
		"image = 1G\n[phase small]\njob = extract\nsource = gen:pkgsrc\n",
		"scale=0.1");
	const struct step *steps = plan->cells->steps;

	cr_assert_str_eq(step_option(&steps[0], "tree_source", ""), "gen:flat,seed=3,entries=500");
	cr_assert_str_eq(step_option(&steps[1], "tree_source", ""), "gen:pkgsrc,entries=2000");
	cr_assert_str_eq(step_option(&steps[2], "tree_files", ""), "1000");
	cr_assert(steps[2].tree->summary.by_type[ENTRY_FILE] == 1000);
	cr_assert_str_eq(step_option(&steps[3], "tree_prepare", ""), "gen:cproject,entries=40");
	cr_assert(plan->cells[0].target.image_bytes == 10ULL << 30);
	cr_assert(plan->cells[1].target.image_bytes == 320 << 20);
	cr_assert(plan_scaled(plan, 50) == 10 && plan_scaled(plan, 3) == 3);
}

Test(plan, needs_room_for_the_trees_that_exist_together)
{
	const char *text = EXT4 "source = gen:flat,entries=100\nfio = numjobs=3\n";
	const struct plan *both = plan_of(text, "phases=extract copy delete");
	const struct plan *in_turn = plan_of(text, "phases=extract delete tool-tar");

	cr_assert(cell_need(both, both->cells).inodes == 600);
	cr_assert(cell_need(in_turn, in_turn->cells).inodes == 300);
}

Test(plan, hosts_as_people_write_them)
{
	const struct plan *plan =
		plan_of("[matrix]\ndirectory = /d\nhosts = a, b:9000 c,9001,ip6:::1,9002\n", NULL);

	cr_assert_str_eq(words_join(&plan->cells->hosts, " "), "a b,9000 c,9001 ip6:::1,9002");
}

Test(plan, every_cell_is_equally_likely_to_come_first)
{
	const struct plan plan = { .cell_count = 4 };
	unsigned int first[4] = { 0 };
	size_t order[4];

	for (unsigned int repeat = 1; repeat <= 4000; repeat++) {
		plan_order(&plan, 7, repeat, order);
		cr_assert((1 << order[0] | 1 << order[1] | 1 << order[2] | 1 << order[3]) == 15);
		first[order[0]]++;
	}
	for (size_t i = 0; i < 4; i++)
		cr_assert(first[i] > 900 && first[i] < 1100, "%u", first[i]);
}

/* C(2n, n) is 70, 252, 924, 3432 and 12870 for n from 4 to 8, and must reach 40 m. */
Test(plan, repeats_that_can_reach_significance)
{
	static const unsigned int cases[][2] = { { 0, 1 },  { 1, 4 },  { 2, 5 },
						 { 6, 5 },  { 7, 6 },  { 23, 6 },
						 { 24, 7 }, { 85, 7 }, { 86, 8 } };

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_assert_eq(repeats_for_significance(cases[i][0]), cases[i][1], "m = %u",
			     cases[i][0]);
}
