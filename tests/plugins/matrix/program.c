/* The keys and flags for a program of the user's. */
#include "tests/plugins/matrix/planning.h"

#define EXT4 "[matrix]\ntype = ext4\nsource = gen:source,entries=10\n"
#define WORK EXT4 "[phase work]\ncommand = true\n"

static const char *phases_of(const struct plan *plan)
{
	struct words names = { 0 };

	for (size_t i = 0; i < plan->phase_count; i++)
		words_add(&names, pool_printf("%s%s", plan->phases[i].name,
					      plan->cells->steps[i].is_cut ? "!" : ""));
	return words_join(&names, ",");
}

Test(program, a_line_reaches_the_shell_as_it_was_written)
{
	static const char *const cases[][2] = {
		{ "a; b # c", "a; b # c" },
		{ "\"$FIOTREE_HOME/run.sh\"", "\"$FIOTREE_HOME/run.sh\"" },
		{ "\"$FIOTREE_HOME/my run.sh\"", "\"$FIOTREE_HOME/my run.sh\"" },
		{ "\"a b\" c \"d\"", "\"a b\" c \"d\"" },
		{ "\"make all\"", "make all" },
		{ "a && \\\r\n  b \\ \n[ c ]", "a &&   b [ c ]" },
		{ "echo \\\\\ntimed = yes", "echo \\\\" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_assert_str_eq(
			plan_of(pool_printf(EXT4 "[phase p]\ncommand = %s\n", cases[i][0]), NULL)
				->phases->command,
			cases[i][1]);
}

Test(program, flags_and_keys_choose_the_phases_and_the_cuts)
{
	static const char *const cases[][3] = {
		{ EXT4, "command=true", "command" },
		{ EXT4 "phases = extract\n", "command=true", "extract,command" },
		{ EXT4 "phases = command delete\n", "command=true", "command,delete" },
		{ EXT4 "phases = extract read\n", "check=true", "extract!,read" },
		{ WORK, "prepare=true", "work (prepare),work" },
		{ WORK "[phase read]\n", "check=true", "work!,read" },
		{ WORK "check = a\n[phase b]\ncommand = b\ncheck = b\n", NULL, "work!,b!" },
		{ WORK "check = a\n[phase b]\ncommand = b\ncheck = b\n", "crash=b", "work,b!" },
		{ WORK "check = a\n", "crash=no", "work" },
		{ WORK "check = a\n", "directory=.", "work" },
		{ EXT4 "phases = maildir\ndrive = hdd\n", "crash=yes", "maildir!" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_assert_str_eq(phases_of(plan_of(cases[i][0], cases[i][1])), cases[i][2]);
}

Test(program, a_check_brings_a_drive_unless_one_is_given)
{
	const struct planned_cell *cell = plan_of(WORK "check = true\n", "cuts=all")->cells;

	cr_assert_str_eq(cell->target.drive, "ssd");
	cr_assert_eq(cell->cuts, CUTS_ALL);
	cr_assert_str_eq(plan_of(WORK "check = true\n", "drive=hdd")->cells->target.drive, "hdd");
	cr_assert_str_eq(plan_of(WORK "check = true\n", "drive=cache=off")->cells->target.drive,
			 "ssd,cache=off");
	cr_assert_null(plan_of(WORK "check = true\n", "crash=no")->cells->target.drive);
	cr_assert_null(plan_of(WORK, NULL)->cells->target.drive);
}

Test(program, env_adds_up_and_the_last_of_a_name_wins)
{
	const struct plan *plan =
		plan_of(EXT4 "env = A=1 B = 2 E= ; a comment\n[v x]\nenv = \"C=x y\"\nenv = A=3\n"
			     "[phase p]\ncommand = true\nenv = D=$FIOTREE_HOME/'$d;#'\n",
			NULL);

	cr_assert_str_eq(words_join(&plan->cells->steps->environment, "|"),
			 "B=2|E=|C=x y|A=3|D=/saved/$d;#");
}

Test(program, age_is_a_fullness_or_a_command)
{
	const struct planned_cell *cell = plan_of(EXT4 "age = 85% ; a comment\n", NULL)->cells;

	cr_assert(cell->age == 85 && !cell->age_command);
	cr_assert_null(plan_of(EXT4 "age = no # a comment\n", NULL)->cells->age_command);
	cell = plan_of(EXT4 "age = 7z x a ; rm b\n", NULL)->cells;
	cr_assert_str_eq(cell->age_command, "7z x a ; rm b");
	cr_assert_eq(cell->age, 0);
}

Test(program, mistakes_name_their_line)
{
	static const char *const cases[][2] = {
		{ WORK "input = gone\n", "m.ini:6: cannot read the input /saved/gone" },
		{ WORK "input = \"a b\n", "m.ini:6: input has a quote" },
		{ WORK "env = A=x y\n", "m.ini:6: env takes NAME=VALUE, not \"y\"" },
		{ WORK "env = \"A=1 B=2\"\n", "m.ini:6: env = \"A=1 B=2\" could be one" },
		{ WORK "env = FIOTREE_DONE=x\n", "m.ini:6: fiotree-run sets FIOTREE_DONE" },
		{ WORK "job = extract\n", "m.ini:6: phase work has a command" },
		{ EXT4 "command = true\n", "m.ini:4: command belongs in a [phase NAME]" },
		{ EXT4 "metric = drive-time\n", "m.ini:4: drive-time needs a modelled drive" },
		{ EXT4 "umount_command = a\n", "did you mean mount_command or unmount_command?" },
		{ "[matrix]\nmount_command = a\n", "m.ini:2: mount_command has nothing to mount" },
		{ "[matrix]\nover = ext4\n", "m.ini:2: over needs a mount_command" },
		{ EXT4 "age = 99%\n", "m.ini:4: age takes" },
		{ EXT4 "age = 0.85\n", "m.ini:4: age takes" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_contains(refusal_of(cases[i][0]), cases[i][1]);
	assert_contains(refusal_of(pool_printf(EXT4 "[phase p]\ncommand = %08001d\n", 0)),
			"put it in a script");
}

Test(program, over_is_for_the_cells_that_a_command_mounts)
{
	const struct plan *plan =
		plan_of("[matrix]\nphases = command\nfio = tree_command=true\nover = xfs\n"
			"[fs plain]\ntype = ext4\n[fs mine]\nmount_command = a; b # c\n",
			NULL);

	cr_assert_null(plan->cells[0].target.over);
	cr_assert_str_eq(plan->cells[1].target.over, "xfs");
	cr_assert_str_eq(plan->cells[1].target.commands.mount.command, "a; b # c");
	cr_assert_eq(plan_idle_settings(plan).count, 0);
	assert_contains(plan_idle_settings(plan_of(EXT4, "over=xfs")).item[0], "over does nothing");
}
