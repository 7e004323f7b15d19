/* Runs in a plain folder, and what is refused before any run. */
#include <string.h>

#include "tests/plugins/matrix/e2e/running.h"

#define IN_FOLDER SMALL "directory = .\n"

SCRATCH_SUITE(directory);

Test(directory, any_name_works_without_root_and_keeps_what_is_there)
{
	sh_ok("d='a:b;c #${HOME},\n$pagesize'; mkdir -p \"$d/fiotree\" usr/share/fiotree &&"
	      "echo mine >\"$d/fiotree/file\" && cp -r $BUILD/bin $BUILD/lib usr &&"
	      "cp -r $TOP/jobs usr/share/fiotree && chmod -R a+rwX . &&"
	      "mkdir -p in/closed && touch in/closed/f && chmod 555 in/closed && tar cf in.tar in &&"
	      "as=; [ $(id -u) != 0 ] || as='setpriv --reuid=65534 --regid=65534 --clear-groups';"
	      "env -u LD_LIBRARY_PATH $as usr/bin/fiotree-run --directory \"$d\" --source in.tar"
	      " --repeats 1 --set 'phases=extract copy'");
	cr_assert_str_eq(sh_ok("cd a:b* && find . | xargs"), ". ./fiotree ./fiotree/file");
	assert_jq(".phases[] | [.cache, .verified]", "fiotree-results/*/samples/*/sample.json",
		  "[\"warm\",true] [\"warm\",true]");
}

Test(directory, a_damaged_tree_fails_the_cell_and_names_the_path)
{
	write_file("damage",
		   "\"$@\" && printf X | dd conv=notrunc of=$FIOTREE_DIR/fiotree/in/victim\n");
	sh_ok("chmod +x damage && mkdir in && echo text >in/victim && tar cf in.tar in");
	assert_contains(run_matrix(IN_FOLDER "phases = extract read\nwrap = ./damage\n",
				   "--source in.tar", 1),
			"in/victim");
	assert_jq("[.status, .phases[].verified]", FIRST "sample.json", "[\"failed\",false]");
	sh_ok(RUN " m.ini --source in.tar --set verify=no --output unchecked");
	assert_jq(".phases[].verified", "unchecked/samples/*/sample.json", "null null");
}

Test(directory, a_tree_that_a_users_job_changed_is_not_read_unnoticed)
{
	write_file("add.fio", "[w]\nfilename=${FIOTREE_DIR}/fiotree/stray\nrw=write\nsize=4k\n");
	assert_contains(run_matrix(IN_FOLDER "phases = extract add.fio read\n", "", 1), "stray");
}

Test(directory, fio_that_fails_with_status_0_gives_no_number)
{
	write_file("quiet", "\"$@\"; exit 0\n");
	write_file("absent.fio", "[r]\nfilename=${FIOTREE_DIR}/absent\nrw=read\n");
	sh_ok("chmod +x quiet");
	run_matrix(IN_FOLDER
		   "phases = read\n[how quiet]\nwrap = ./quiet\n[how idle]\nwrap = true\n",
		   "", 1);
	assert_jq(".status", "out/samples/*/sample.json", "failed failed");
	sh_ok("rm -r out");
	run_matrix(IN_FOLDER "phases = absent.fio\nwrap = ./quiet\n", "", 1);
}

Test(directory, a_failed_command_keeps_its_own_words)
{
	write_file("own.fio", "[c]\nioengine=libfiotree-command.so\ntree_command=ls absent\n");
	assert_contains(run_matrix(IN_FOLDER "phases = own.fio\n", "", 1), "ls: ");
	assert_contains(sh_ok("cat " FIRST "1-own.output"), "ls: ");
}

Test(directory, a_hung_phase_times_out_and_the_run_goes_on)
{
	write_file("hang", "setsid sleep 600 & sleep 600\n");
	sh_ok("chmod +x hang");
	run_matrix(IN_FOLDER "phases = extract\n[c hung]\nwrap = ./hang\ntimeout = 1s\n[c fine]\n",
		   "", 1);
	assert_jq(".reason", "out/samples/*/sample.json", "extract: fio timed out after 1 s null");
	assert_nothing_left();
}

Test(directory, a_busy_machine_is_noted)
{
	write_file("m.ini", IN_FOLDER "phases = extract\n");
	sh_ok("for i in $(seq $(nproc)); do timeout 60 sh -c 'while :; do :; done' & done;" RUN
	      " m.ini -o out; s=$?; kill $(jobs -p); exit $s");
	assert_contains(sh_ok("jq .warnings " FIRST "sample.json"), "the machine was busy");
}

Test(directory, bad_input_gets_one_message_and_no_results)
{
	static const char *const cases[][2] = {
		{ "--directory absent", "/absent: No such file" },
		{ "--source absent.tar", "absent.tar" },
		{ "--source cut.tgz", "cut.tgz" },
		{ "--set fio=nonsense=1", "nonsense" },
		{ "--set type=nosuchfs", "not on nosuchfs" },
		{ "--set phases=away.fio", "away.fio:2: directory=/tmp can point outside" },
		{ "--set colour=red", "unknown key \"colour\"" },
		{ "--repeats many", "repeats takes a whole number" },
		{ "--frobnicate", "unknown option --frobnicate" },
		{ "--fs ext4", "stand in for a matrix file" },
	};

	write_file("away.fio", "[j]\ndirectory=/tmp\n");
	sh_ok("seq 99999 >n && tar czf whole.tgz n && head -c 9000 whole.tgz >cut.tgz");
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		const char *message = run_matrix(IN_FOLDER, cases[i][0], 2);

		assert_contains(message, cases[i][1]);
		cr_assert(strchr(message, '\n')[1] == '\0', "%s", message);
		sh_ok("test ! -e out");
	}
	assert_contains(run_matrix(IN_FOLDER "fio = bs=4k tree_fsync=often\n", "", 2), "m.ini:5: ");
	assert_contains(sh("iconv -t UTF-16 m.ini >wide.ini; " RUN " wide.ini").err,
			"save it as UTF-8");
	assert_contains(sh("FIO=nofio " RUN " m.ini").err, "cannot find nofio");
}

Test(directory, a_target_that_is_read_only_or_too_small_is_refused)
{
	need_root();
	sh_ok("mkdir ro small few && mount -t tmpfs -o ro x ro && mount -t tmpfs -o size=64k x small &&"
	      "mount -t tmpfs -o nr_inodes=50 x few");
	assert_contains(run_matrix(IN_FOLDER, "--directory ro", 2), "Read-only file system");
	assert_contains(run_matrix(IN_FOLDER, "--directory small", 2), "not enough space");
	assert_contains(run_matrix(IN_FOLDER, "--directory few", 2), "not enough inodes");
	assert_contains(run_matrix(SMALL "type = ext4\nimage_dir = small\n", "", 2),
			"not enough space");
}

Test(directory, a_dry_run_writes_nothing_and_counts_the_repeats_needed)
{
	write_file("m.ini", IN_FOLDER "[a 1]\n[a 2]\n[a 3]\n");
	assert_contains(sh_ok(RUN " m.ini --dry-run --repeats 5"),
			"5 repeats cannot reach significance over 8 comparisons; 6 repeats would");
	cr_assert(!strstr(sh_ok(RUN " m.ini --dry-run --repeats 6"), "significance"));
	cr_assert_str_eq(sh_ok("ls -A"), "m.ini");
	assert_contains(sh_ok(RUN " demo --dry-run"), "mkfs.ext4");
}

Test(directory, two_hosts_read_each_others_trees)
{
	write_file("m.ini", IN_FOLDER "phases = extract read\n[phase read]\nrotate = yes\n"
				      "[cluster two]\nhosts = 127.0.0.1,8765 127.0.0.1:8766\n");
	write_file(
		"cluster",
		"ip link set lo up || exit\n"
		"for port in 8765 8766; do $FIO --server=ip:127.0.0.1,$port >/dev/null & done\n" AWAIT(
			"[ $(grep -c ' 0A ' /proc/net/tcp) = 2 ]") " && " RUN " m.ini -o out\n");
	need_root();
	/* A fio server runs whatever it is sent, so these have a network of their own. */
	sh_ok("unshare --net --pid --fork bash cluster");
	assert_jq(
		"[.host, .tree, .entries.total]", FIRST "2-read.stats.json*",
		"[\"127.0.0.1,8765\",\"fiotree.host2.0\",120] [\"127.0.0.1,8766\",\"fiotree.host1.0\",120]");
	assert_jq(".phases[0] | [.verified, (.side_files | length)]", FIRST "sample.json",
		  "[true,2]");
	assert_contains(sh("unshare --net " RUN " m.ini -o unreachable").err, "FAILED");
}

Test(directory, settings_that_change_nothing_are_named)
{
	const char *said = run_matrix(IN_FOLDER "phases = spool\n[phase spool]\nrotate = yes\n"
						"[phase spoool]\ntimed = no\n[a 1]\n[a 2]\n",
				      "--dry-run", 0);

	cr_assert_str_eq(said, "warning: m.ini:7: rotate does nothing without two hosts\n"
			       "warning: m.ini:3: no phase uses this source\n"
			       "warning: m.ini:8: phase spoool is not among the phases\n");
	cr_assert_str_empty(run_matrix(IN_FOLDER, "--dry-run", 0));
}

Test(directory, an_error_that_fio_does_not_print_is_named)
{
	write_file("own.fio", "[w]\nfilename=${FIOTREE_DIR}\nrw=write\nsize=4k\n");
	assert_contains(run_matrix(IN_FOLDER "phases = own.fio\n", "", 1), "Is a directory");
}
