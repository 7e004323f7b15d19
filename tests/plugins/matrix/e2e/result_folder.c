/* A result folder that someone else made harms nothing, and only the same work goes on in it. */
#include "tests/plugins/matrix/e2e/running.h"

#define TINY ONE_PHASE "directory = .\n"
#define PROGRAM                                                                           \
	"[matrix]\ndirectory = .\nrepeats = 1\nenv = A=1\n[phase load]\nprepare = true\n" \
	"command = true\ninput = q.sql data\n"
#define VICTIM_IS_WHOLE "test \"$(grep -r '' victim)\" = victim/file:mine"

static void make_victim(void)
{
	scratch_enter();
	sh_ok("mkdir victim && echo mine >victim/file");
}

TestSuite(result_folder, .init = make_victim, .fini = scratch_leave);

Test(result_folder, links_in_it_are_never_written_through)
{
	sh_ok("mkdir out && ln -s ../victim/file out/.manifest.json");
	run_matrix(TINY, "", 0);
	sh_ok("ln victim/file out/.manifest.json && ln -s ../../victim out/samples/.unfinished");
	run_matrix(TINY, "--resume --repeats 2", 0);
	sh_ok("rm -r out/samples && ln -s ../victim out/samples");
	assert_contains(run_matrix(TINY, "--resume --repeats 2", 2), "out/samples is a link");
	sh_ok(VICTIM_IS_WHOLE);
}

Test(result_folder, a_folder_that_is_swapped_during_a_sample_is_not_followed)
{
	run_matrix(
		TINY
		"setup = cd out/samples && mv .unfinished moved && ln -s ../../victim .unfinished\n",
		"", 2);
	sh_ok(VICTIM_IS_WHOLE " && test -s out/samples/moved/1-extract.json");
}

Test(result_folder, the_default_folder_may_not_be_another_users_link)
{
	need_root();
	write_file("m.ini", TINY);
	sh_ok("ln -s victim fiotree-results && chown -h 65534 fiotree-results");
	assert_contains(sh(RUN " m.ini").err, "fiotree-results is another user's symbolic link");
	sh_ok("test \"$(ls victim)\" = file");
}

Test(result_folder, resume_refuses_another_program_or_input)
{
	static const char *const changes[][2] = {
		{ "echo 2 >q.sql", "the content of the input q.sql changed" },
		{ "echo 2 >data/deep/file", "the content of the input data changed" },
		{ "mv data/deep data/other", "the content of the input data changed" },
		{ "sed -i 's/^command.*/command = :/' m.ini", "the command of phase load changed" },
		{ "sed -i 's/^prepare.*/prepare = :/' m.ini", "of phase load (prepare) changed" },
		{ "sed -i s/A=1/A=2/ m.ini", "the env of phase load" },
	};

	sh_ok("mkdir -p data/deep && echo 1 | tee q.sql >data/deep/file");
	run_matrix(PROGRAM, "", 0);
	sh_ok("tar cf inputs.tar m.ini q.sql data");
	for (size_t i = 0; i < sizeof(changes) / sizeof(changes[0]); i++) {
		assert_contains(sh("%s && " RUN " m.ini -o out --resume", changes[i][0]).err,
				changes[i][1]);
		sh_ok("rm -r data && tar xmf inputs.tar");
	}
	sh_ok("cp -r out data/results");
	run_matrix(PROGRAM, "--resume", 0);
}

Test(result_folder, resume_depends_on_the_way_of_measuring_and_not_on_the_version)
{
	const char *text = FORTY_ENTRIES "directory = .\nphases = extract stat\n";

	run_matrix(text, "", 0);
	sh_ok("jq '.fiotree = \"0.0.1\" | .matrix.jobs[0] += \"# A comment.\\n\"' out/manifest.json >old &&"
	      " jq 'del(.cells[].work[].methods)' old >out/manifest.json");
	assert_contains(run_matrix(text, "--resume", 2),
			"measured in another way: now a cold phase");
	sh_ok("cp old out/manifest.json");
	run_matrix(text, "--resume", 0);
	assert_jq(".fiotree, .resumed_with", "out/manifest.json", "0.0.1 " FIOTREE_VERSION);
}

Test(result_folder, resume_takes_a_damaged_sample_again)
{
	run_matrix(TINY, "--repeats 2", 0);
	sh_ok("truncate -s 99 " FIRST "1-extract.json && cp -r out/samples/c001-r02 kept");
	assert_contains(run_matrix(TINY, "--repeats 2 --resume", 0), FIRST "1-extract.json");
	sh_ok("jq -e .jobs " FIRST "1-extract.json && diff -r kept out/samples/c001-r02");
}

Test(result_folder, the_manifest_holds_the_groups_of_a_job_file)
{
	write_file("j.fio",
		   "[global]\ndirectory=${FIOTREE_DIR}\nrw=write\nsize=8k\n[a]\n"
		   "[b]\nstonewall\ngroup_reporting\n[c]\nstartdelay=1ms\n[d]\nnew_group\n");
	run_matrix("[matrix]\ndirectory = .\nrepeats = 1\nphases = j.fio\n", "", 0);
	assert_jq(".cells[0].work.j.groups[] | [.stonewall, .grouped, .staggered]",
		  "out/manifest.json", "[false,false,false] [true,true,true] [false,false,false]");
}

Test(result_folder, a_sample_is_not_kept_if_its_input_changed)
{
	const char *text =
		"[matrix]\ndirectory = .\nrepeats = 3\n[phase load]\ninput = q.sql\n"
		"command = cd \"$FIOTREE_HOME\"; touch q.sql; mkdir once || echo 2 >q.sql\n";

	sh_ok("echo 1 >q.sql");
	assert_contains(run_matrix(text, "", 2), "the input q.sql changed during the run");
	cr_expect_str_eq(sh_ok("ls -A out/samples"), "c001-r01");
}
