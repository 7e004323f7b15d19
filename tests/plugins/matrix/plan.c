/* From sections to cells and steps. */
#include <string.h>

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
	cr_assert(plan_of(axes_text(20, 1), NULL)->cell_count == 1);
	assert_contains(refusal_of(axes_text(21, 1)), "m.ini:24: more than the limit of 20 axes");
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

Test(plan, hosts_as_people_write_them)
{
	const struct plan *plan =
		plan_of("[matrix]\ndirectory = /d\nhosts = a, b:9000 c,9001,ip6:::1,9002\n", NULL);

	cr_assert_str_eq(words_join(&plan->cells->hosts, " "), "a b,9000 c,9001 ip6:::1,9002");
}

Test(plan, control_marks_cells)
{
	const char *axes = "[a 1]\n[a 2]\n[b x]\n[b y]\nonly = a=1\n";
	const struct planned_cell *cells =
		plan_of(pool_printf(EXT4 "control = a = 2\ncontrol = b=y\n%s", axes), NULL)->cells;

	cr_assert(!cells[0].is_control && cells[1].is_control && cells[2].is_control);
	assert_contains(refusal_of(pool_printf(EXT4 "control = a=2 b=y\n%s", axes)),
			"m.ini:3: control matches no cell");
	assert_contains(refusal_of(pool_printf(EXT4 "control = a=3\n%s", axes)), "no value \"3\"");
	assert_contains(refusal_of(pool_printf(EXT4 "control = yes\n%s", axes)), "AXIS=VALUE");
}

Test(plan, until_and_budget_as_people_write_them)
{
	static const char *const refused[] = { "0",   "0%",  "0.05", "101%",
					       "-5%", "5%%", "five", "5,5%" };

	cr_assert(plan_of(EXT4 "until = 5%\n", NULL)->until == 0.05);
	cr_assert(plan_of(EXT4 "until = 5\n", NULL)->until == 0.05);
	cr_assert(plan_of(EXT4, "until=0.5 %")->until == 0.005);
	cr_assert(plan_of(EXT4 "budget = 1.5 min\n", NULL)->budget == 90);
	for (size_t i = 0; i < COUNT_OF(refused); i++)
		assert_contains(refusal_of(pool_printf(EXT4 "until = %s\n", refused[i])),
				"m.ini:3: until takes a percentage");
}

Test(plan, the_layout_names_axes_as_the_report_will)
{
	const char *axes = "[FS a]\n[FS b]\n[mode x,y]\n";
	const struct table_defaults layout =
		plan_of(pool_printf(
				EXT4
				"metric = total, writes\nrows = Phase mode\ncolumns = fs\nbaseline = fs = B mode=x,y\n%s",
				axes),
			NULL)
			->layout;

	cr_assert_str_eq(layout.metric, "total,writes");
	cr_assert_str_eq(layout.rows, "phase,mode");
	cr_assert_str_eq(layout.columns, "FS");
	cr_assert_str_eq(layout.baseline, "FS=b,mode=x,y");
	assert_contains(refusal_of(pool_printf(EXT4 "rows = bs\n%s", axes)),
			"m.ini:3: unknown axis");
	assert_contains(refusal_of(pool_printf(EXT4 "rows = fs\ncolumns = fs\n%s", axes)),
			"m.ini:4");
	assert_contains(refusal_of(pool_printf(EXT4 "columns = fs,mode\n%s", axes)), "one axis");
	assert_contains(refusal_of(pool_printf(EXT4 "baseline = fs=c\n%s", axes)), "not \"fs=c\"");
}

Test(plan, an_axis_replaces_the_drive_or_adds_parameters_to_it)
{
	const char *text =
		"[d a]\n[d b]\ndrive = ssd\n[d c]\ndrive = None\n[c on]\n[c off]\ndrive = cache=off\n" EXT4
		"drive = hdd\ncrash = yes\n";
	const struct planned_cell *cells = plan_of(text, NULL)->cells;

	cr_assert_str_eq(cells[0].target.drive, "hdd");
	cr_assert_str_eq(cells[1].target.drive, "hdd,cache=off");
	cr_assert_str_eq(cells[3].target.drive, "ssd,cache=off");
	cr_assert(!cells[4].target.drive && !cells[5].target.drive);
	cr_assert(cells[0].cuts == 10 && !cells[4].cuts);
	cells = plan_of(text, "drive=none")->cells;
	cr_assert(!cells[1].target.drive && cells[2].target.drive);
	cr_assert_eq(plan_of(text, "cuts=3")->cells->cuts, 3);
}

Test(plan, a_drive_that_cannot_be_is_refused_with_its_line)
{
	static const char *const cases[][2] = {
		{ "drive = floppy\n", "m.ini:3: there is no drive" },
		{ "drive = hdd\n[a b]\ndrive = rpm=fast\n", "m.ini:5: " },
		{ "drive = cache=off\n", "m.ini:3: drive gives parameters" },
		{ "[a 1]\ndrive = hdd\n[b 1]\ndrive = ssd\n", "m.ini:6: drive conflicts" },
		{ "drive = hdd\ndrive = ssd\n", "m.ini:4: drive conflicts" },
		{ "drive = hdd\ndirectory = d\n", "m.ini:3: drive is for images" },
		{ "drive = hdd\ncuts = 5\n", "m.ini:4: cuts needs crash" },
		{ "crash = yes\ncuts = 5\n", "m.ini:4: cuts needs a modelled drive" },
		{ "crash = yes\ndrive = ssd\nsetup = true\n", "m.ini:5: a power cut" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_contains(refusal_of(pool_printf(EXT4 "%s", cases[i][0])), cases[i][1]);
}

Test(plan, a_kernel_is_an_axis_like_any_other)
{
	const struct plan *plan = plan_of(
		EXT4
		"cmdline = a=\"b c\"\nmemory = 1g\n[k new]\nkernel = linux\ncpus = 2\ncmdline = d\naccel = Emulate\n[k host]\n",
		NULL);
	const struct guest_settings *guest = &plan->cells->guest.settings;

	cr_assert_str_eq(guest->kernel, "/saved/linux");
	cr_assert_str_eq(guest->cmdline, "a=\"b c\" d");
	cr_assert(guest->cpus == 2 && guest->memory_bytes == 1 << 30 &&
		  guest->accel == GUEST_EMULATE);
	cr_assert_null(plan->cells[1].guest.settings.kernel);
	assert_contains(plan_idle_settings(plan).item[1], "m.ini:4: memory does nothing");
	assert_contains(refusal_of("[matrix]\ndirectory = d\nkernel = k\n"), "refuses kernel");
}
