/* A program of the user's as the work, and as what ages a filesystem. */
#include "tests/plugins/matrix/e2e/running.h"

#define ON_IMAGE "[matrix]\nrepeats = 1\ntype = ext4\nimage = 64M\n"

SCRATCH_SUITE(own_program);

Test(own_program, one_line_runs_in_a_directory_with_any_text)
{
	sh_ok("mkdir 'a $home; #1' && cd a* && echo in >'an input' && cat >../line <<'END'\n"
	      "x=1; printf '%%s|' \"${x}\" '$ncpus ${HOME} #;%%41\\' \"$V\" $(cat made) # \"'\n"
	      "cat \"$FIOTREE_HOME/an input\" >&2\n"
	      "END\nfiotree-run"
	      " --directory . --repeats 1 -o ../out --input 'an input'"
	      " --env \"V=a'; b\" --prepare 'echo early >made' --command \"$(cat ../line)\"");
	cr_assert_str_eq(sh_ok("cat " FIRST "1-command.output"),
			 "1|$ncpus ${HOME} #;%41\\|a'; b|early|in");
	assert_jq(".phases[] | .name, .other_files[]", FIRST "sample.json",
		  "command 1-command.output");
}

Test(own_program, what_was_prepared_is_cold_and_later_phases_find_the_tree)
{
	need_root();
	run_matrix(ON_IMAGE "[phase first]\nprepare = head -c 4M /dev/urandom >data\n"
			    "command = cksum data >sum\n"
			    "[phase second]\nremount = no\ncommand = cksum data | cmp - sum\n",
		   "", 0);
	assert_jq(".phases[].cache", FIRST "sample.json", "cold warm");
	assert_jq(".device.read_bytes >= 4194304", FIRST "1-first.stats.json", "true");
	assert_jq(".device.write_bytes < 1000000", FIRST "1-first.stats.json", "true");
}

Test(own_program, env_reaches_the_command_and_not_fio)
{
	write_file("wrap", "#!/bin/sh\ntest -z \"$V\" && exec \"$@\"");
	sh_ok("chmod +x wrap");
	run_matrix("[matrix]\nrepeats = 1\ndirectory = .\nwrap = ./wrap\n[phase p]\n"
		   "command = echo $V $FIOTREE_AXIS_V\n[v one]\nenv = V=1\n[v two]\nenv = V=2\n",
		   "", 0);
	cr_assert_str_eq(sh_ok("cat out/samples/*/1-p.output | xargs"), "1 one 2 two");
}

Test(own_program, a_failure_shows_its_last_lines_and_keeps_the_phase_before)
{
	run_matrix("[matrix]\nrepeats = 1\ndirectory = .\n[phase fine]\ncommand = true\n"
		   "[phase bad]\ncommand = seq 1000000; echo why >&2; exit 3\n",
		   "", 1);
	assert_jq(".command_failed, .failed_phase, .output_tail[-2:][], .phases[].status",
		  FIRST "sample.json", "true bad 1000000 why ok failed");
	assert_contains(sh_ok("jq .reason " FIRST "sample.json"), "exit status 3: why");
	cr_assert_lt(sh_number("wc -c <" FIRST "2-bad.output"), 100000);
}

Test(own_program, a_hung_command_leaves_its_output)
{
	assert_contains(run_matrix("[matrix]\nrepeats = 1\ndirectory = .\ntimeout = 3\n",
				   "--command 'echo waiting; sleep 600'", 1),
			"the command timed out after 3 s: waiting");
	assert_nothing_left();
}

Test(own_program, a_relative_path_gets_advice)
{
	write_file("mine.sh", "true");
	assert_contains(
		run_matrix("[matrix]\nrepeats = 1\ndirectory = .\n", "--command 'sh mine.sh'", 1),
		"you may mean \"$FIOTREE_HOME/mine.sh\"");
}

Test(own_program, a_server_can_be_found_in_proc_and_ends_with_the_command)
{
	run_matrix("[matrix]\nrepeats = 1\ndirectory = .\n[phase p]\n"
		   "command = sleep 600 & grep -q \"^PPid:.$$\\$\" /proc/$!/status\n",
		   "", 0);
	assert_nothing_left();
}

Test(own_program, an_image_is_aged_once_and_each_sample_gets_a_whole_copy)
{
	need_root();
	run_matrix(
		"[matrix]\nrepeats = 2\nimage = 320M\nenv = SIZE=3M\n"
		"age = echo aged >>\"$FIOTREE_HOME/log\"; head -c $SIZE /dev/urandom >old; cksum old >sum\n"
		"[phase p]\ncommand = cd .. && cksum old | cmp - sum && echo changed >>old\n"
		"[fs ext4]\ntype = ext4\ndrive = ssd\n[fs xfs]\ntype = xfs\n[fs btrfs]\ntype = btrfs\n",
		"", 0);
	cr_assert_eq(sh_number("wc -l <log"), 3);
	assert_nothing_left();
}

Test(own_program, samples_share_what_churn_has_aged)
{
	need_root();
	run_matrix(ON_IMAGE "age = 70%\n[phase p]\n"
			    "command = df --output=pcent . | tail -1; stat -c %y ../fiotree-aged\n"
			    "[v a]\n[v b]\n",
		   "--repeats 2", 0);
	cr_assert_eq(sh_number("cat out/samples/*/1-p.output | sort -u | wc -l"), 2);
	assert_contains(sh_ok("cat " FIRST "1-p.output"), "70%");
}

Test(own_program, a_job_file_is_stored_with_what_it_includes)
{
	sh_ok("mkdir jobs");
	write_file("jobs/main.fio", "[r]\ndirectory=${FIOTREE_DIR}\ninclude sizes.fio\nrw=read\n");
	write_file("jobs/sizes.fio", "size=64k\r\ninclude block.fio ; nested");
	write_file("jobs/block.fio", "bs=8k");
	run_matrix("[matrix]\nrepeats = 1\ndirectory = .\nphases = jobs/main.fio\n", "", 0);
	assert_jq(".jobs[].read.total_ios", FIRST "1-main.json", "8");
	assert_contains(sh_ok("jq .matrix.jobs out/manifest.json"), "bs=8k");
	write_file("jobs/block.fio", "\nfilename=/outside");
	assert_contains(sh(RUN " m.ini -n").err,
			"block.fio:2: filename=/outside can point outside");
	write_file("jobs/block.fio", "include sizes.fio");
	assert_contains(sh(RUN " m.ini -n").err, "include itself");
}

Test(own_program, help_fits_the_screen_and_names_what_is_shipped)
{
	cr_assert_leq(sh_number("fiotree-run --help | wc -L"), 80);
	cr_assert_str_empty(
		sh_ok("for file in \"$TOP\"/jobs/*/*.ini; do name=$(basename \"$file\" .ini);"
		      " fiotree-run --help | grep -qw \"$name\" || echo \"$name\"; done"));
}
