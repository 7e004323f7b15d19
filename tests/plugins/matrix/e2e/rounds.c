/* How long a run goes on, and what a resumed one takes over. */
#include "tests/plugins/matrix/e2e/running.h"

#define TINY "[matrix]\ndirectory = .\nphases = extract\nsource = gen:flat,entries=5\n"
#define SLEEPS                                                                             \
	"[matrix]\ndirectory = .\nphases = nap\nrepeats = 1\n[phase nap]\njob = nap.fio\n" \
	"[nap none]\n"
#define SAMPLES "ls out/samples | wc -l"

SCRATCH_SUITE(rounds);

static void write_nap_job(void)
{
	write_file("nap.fio", "[nap]\nioengine=libfiotree-command.so\ntree_command=true\n");
}

Test(rounds, until_adds_rounds_until_the_difference_is_shown)
{
	const char *text = SLEEPS "fio = tree_settle=none\n[nap long]\n"
				  "fio = tree_settle=none tree_command='sleep 0.5'\n";
	int64_t samples;

	write_nap_job();
	assert_contains(run_matrix(text, "--until 5%", 0), "every comparison is decided");
	samples = sh_number(SAMPLES);
	cr_assert(samples > 2 && samples == 2 * sh_number("jq .repeats out/manifest.json"));
	sh_ok("fiotree-report --format json out | jq -e .until.decided");
	assert_contains(run_matrix(text, "--until 5% --resume", 0), "every comparison is decided");
	run_matrix(text, "--resume", 0);
	cr_assert_eq(sh_number(SAMPLES), samples);
	assert_jq(".until", "out/manifest.json", "0.05");
}

Test(rounds, a_budget_ends_the_run_between_rounds_and_says_what_is_open)
{
	const char *said;

	write_nap_job();
	said = run_matrix(SLEEPS "[nap same]\n", "--until 0.1% --budget 0.01s --repeats 9", 0);
	assert_contains(said, "ended after 1 round");
	assert_contains(said, "still open: ");
	assert_jq(".repeats, (.order | length)", "out/manifest.json", "1 1");
	cr_assert_eq(sh_number(SAMPLES), 2);
	run_matrix(SLEEPS "[nap same]\n", "--budget 0.01s --repeats 9 --resume", 0);
	cr_assert_eq(sh_number(SAMPLES), 4);
}

Test(rounds, until_ends_when_every_sample_fails)
{
	write_nap_job();
	run_matrix(SLEEPS "fio = tree_command=false\n", "--until 5%", 1);
	cr_assert_eq(sh_number(SAMPLES), 1);
}

#define RACE                                                                        \
	"[matrix]\nphases = nap\nmetric = writes\nimage = 32M\ntype = ext4\n"       \
	"[phase nap]\ncommand = for i in $(seq $N); do echo >$i && sync $i; done\n" \
	"[n few]\nenv = N=4\n[n more]\nenv = N=20\n[n many]\nenv = N=30\n"          \
	"[n most]\nenv = N=40\n[n all]\nenv = N=50\n"

Test(rounds, a_race_ends_with_its_budget_resumes_and_drops_clear_losers_after_two_rounds)
{
	const char *said;

	need_root();
	said = run_matrix(RACE, "--best 5% --budget 0.01s", 0);
	assert_contains(said, "too small for a verdict");
	assert_contains(said, "ended after 1 round");
	sh_ok("fiotree-report --format json out >first.json");
	assert_jq(".best.decided, ([.best.cells[] | select(.dropped | not)] | length)",
		  "first.json", "false 5");
	assert_contains(run_matrix(RACE, "--best 5% --resume", 0), "n=few is within 5%");
	cr_assert_eq(sh_number(SAMPLES), 10);
	assert_jq(".cells[].dropped.round", "out/manifest.json", "null 2 2 2 2");
	run_matrix(RACE, "--best 5% --resume", 0);
	cr_assert_eq(sh_number(SAMPLES), 10);
}

/* The fastest cell promises what it never synced, so the next one must come back and win. */
Test(rounds, a_race_cuts_only_its_leaders_and_an_unsafe_one_is_out)
{
	const char *text =
		"[matrix]\nmetric = writes\nimage = 32M\ntype = ext4\ncuts = 6\nrepeats = 1\n"
		"[phase work]\ncommand = for i in $(seq $N); do echo x >$i && $SYNC $i . && "
		"echo $i >>$FIOTREE_DONE; done\n"
		"check = for i in $(cat $FIOTREE_DONE); do test -s $i || exit; done\n"
		"[n lies]\nenv = N=4 SYNC=true\n[n few]\nenv = N=4 SYNC=sync\n"
		"[n more]\nenv = N=4 SYNC=sync\nmount = sync\n";
	const char *said;

	need_root();
	said = run_matrix(text, "--best 5%", 0);
	assert_contains(said, ": UNSAFE after");
	assert_contains(said, "n=few is within 5%");
	assert_jq(".cells[].dropped.reason", "out/manifest.json", "unsafe null slower");
	assert_jq(".safety", "out/samples/*-r01/sample.json", "null null null");
	sh_ok("fiotree-report --format json out | jq -e '.answer.best == \"few\"'");
}

Test(rounds, a_command_that_fails_in_every_cell_stops_the_run)
{
	const char *text = "[matrix]\ndirectory = .\nrepeats = 5\n[phase work]\n"
			   "command = echo no such table >&2; exit $STATUS\n"
			   "[a one]\nenv = STATUS=1\n[a two]\nenv = STATUS=2\n";
	const char *said = run_matrix(text, "", 1);

	assert_contains(said, "    no such table\n");
	assert_contains(said, "the command failed in every cell");
	cr_assert_eq(sh_number(SAMPLES), 2);
}

Test(rounds, a_dry_run_says_how_long_it_takes_and_when_the_budget_is_too_small)
{
	write_file("m.ini", TINY "[a one]\n[a two]\n");
	assert_contains(sh_ok(RUN " m.ini --dry-run --until 5%% --budget 1s"),
			"the budget of 1s is too small: a verdict needs 10 samples");
	sh_ok(RUN " m.ini --dry-run --until 5%% --budget 1h >plan && grep 'It will take' plan && "
		  "! grep 'too small' plan");
}

Test(rounds, a_finished_run_grows_with_its_matrix_file)
{
	run_matrix(TINY "repeats = 1\n", "", 0);
	sh_ok("cp -r out/samples before");
	run_matrix("# Twice is better.\n" TINY "Repeats=2\n", "--resume", 0);
	sh_ok("diff -r before/c001-r01 " FIRST);
	assert_jq(".repeat", "out/samples/*/sample.json", "1 2");
	assert_jq(".repeats, .order", "out/manifest.json", "2 [[\"c001\"],[\"c001\"]]");
}

Test(rounds, resume_refuses_a_source_whose_content_changed)
{
	const char *text =
		"[matrix]\ndirectory = .\nrepeats = 1\nphases = extract theirs.fio\nsource = a.tar\n";

	write_file("theirs.fio", "[j]\nioengine=libfiotree-copy.so\ntree_name=j\ntree_source=b\n");
	sh_ok("mkdir a b && echo one | tee a/f >b/f && tar cf a.tar a");
	run_matrix(text, "", 0);
	sh_ok("touch -d 2001-01-01 a/f && tar czf a.tar a");
	run_matrix(text, "--resume --dry-run", 0);
	sh_ok("echo two >b/f");
	assert_contains(run_matrix(text, "--resume", 2), "/b changed");
	sh_ok("echo one >b/f && echo two >a/f && tar cf a.tar a");
	assert_contains(run_matrix(text, "--resume", 2), "/a.tar changed");
}

/* Each job waits until both have begun. */
Test(rounds, a_folder_and_its_copy_run_at_once_in_different_places)
{
	write_file("meet", "pwd >>$RUN_MARK/places\n"
			   "until [ $(wc -l <$RUN_MARK/places) -ge $RUNS ]; do sleep 0.05; done\n");
	write_nap_job();
	write_file("m.ini", SLEEPS "timeout = 60\nfio = tree_command='sh ${RUN_MARK}/meet'\n");
	sh_ok("RUNS=1 " RUN " m.ini -o out && cp -r out copy && rm places");
	sh_ok("go() { RUNS=2 " RUN
	      " m.ini -o $1 --resume --repeats 2; }; go out & go copy && wait $!");
	cr_assert_eq(sh_number("sort -u places | wc -l"), 2);
}

Test(rounds, a_manifest_of_the_first_release_resumes)
{
	run_matrix(TINY, "--repeats 2", 0);
	sh_ok("rm -r out/samples/c001-r02 && jq '{format, fiotree, fio, started, matrix, machine, axes,"
	      " phases, repeats, seed, run_id, order, cells: [.cells[] | {id, axes, skipped, target,"
	      " place, filesystem, type, mkfs, geometry, mount_requested, mount_effective, fingerprints,"
	      " devices, hosts, tree: (.tree | del(.content))}]}' out/manifest.json >old");
	sh_ok("jq '.format = 99' old >out/manifest.json");
	assert_contains(run_matrix(TINY, "--repeats 2 --resume", 2), "format");
	sh_ok("cp old out/manifest.json");
	run_matrix(TINY, "--repeats 2 --resume", 0);
	assert_jq(".status", "out/samples/*/sample.json", "ok ok");
}

Test(rounds, a_resumed_run_keeps_its_mkfs_and_its_kind_of_image)
{
	const char *text = SMALL "type = ext4\nimage = 32M\nphases = extract\n";

	need_root();
	run_matrix(text, "", 0);
	sh_ok("cp out/manifest.json good && jq '.cells[0].mkfs_version = \"0.1\"' good >out/manifest.json");
	assert_contains(run_matrix(text, "--resume", 2), "mkfs changed from \"0.1\"");
	sh_ok("jq 'del(.cells[0].images)' good >out/manifest.json");
	run_matrix(text, "--resume --repeats 2", 0);
	assert_jq(".volume.images", "out/samples/c001-r02/sample.json", "sparse");
}
