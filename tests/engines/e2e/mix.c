/* The mix engine under the real fio, beside the programs that it stands in for. */
#include <stdio.h>

#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(mix);

#define SIDE " --tree_stats=side.json"

static const char *counts(void)
{
	return sh_ok("jq -r '.operations | to_entries | map(\"\\(.key)=\\(.value.count)\") | sort |"
		     "join(\" \")' side.json");
}

static int64_t files(void)
{
	return sh_number("find t/fiotree -type f " NO_TOKEN " | wc -l");
}

/* The calls of the file "trace" that match, by name, with the *at() forms as the plain ones. */
static const char *calls_on(const char *pattern)
{
	return sh_ok("grep -E '%s' trace | sed -E 's/^[0-9]+ +//; s/^unlinkat.*REMOVEDIR.*/rmdir/;"
		     "s/\\(.*//; s/^(open|link|unlink|rename)at2?$/\\1/' | xargs",
		     pattern);
}

Test(mix, maildir_keeps_its_number_of_messages_without_root)
{
	struct json_object *job;

	drop_root();
	job = run_engine("mix", "--tree_mix=maildir --tree_files=25 --tree_file_size=3000 "
				"--loops=2" SIDE);
	cr_assert_str_eq(counts(), "flag=50 fsync=50 list=6 read=50 rename=50 unlink=50 write=50");
	cr_assert_eq(job_figure(job, "total_ios"), 306);
	cr_assert_eq(job_figure(job, "io_bytes"), 50 * 3000);
	cr_assert_eq(sh_number("mlist -S t/fiotree/*.maildir | wc -l"), 25);
	run_engine("mix", "--tree_mix=maildir --tree_files=25 --time_based --runtime=300ms");
	cr_assert(files() == 25 || files() == 26);
	run_engine("delete", "");
	sh_ok("rmdir t");
}

Test(mix, maildir_delivers_with_the_calls_of_mdeliver)
{
	const char *theirs;

	sh_ok("mmkdir box; echo Subject: a | strace -f -y -e trace=openat,write,fsync,close,/rename "
	      "-o trace mdeliver ./box");
	theirs = calls_on("box/tmp/");
	cr_assert_str_eq(theirs, "open write fsync close rename");
	prefix_runs(
		"strace -f -y --seccomp-bpf -e %file,%desc --status=successful,failed -o trace");
	run_engine("mix", "--tree_mix=maildir --tree_files=1");
	cr_assert_str_eq(calls_on("maildir/tmp(/|>, \"[0-9])"), theirs);
}

LinuxTest(mix, package_makes_the_calls_of_dpkg)
{
	const char *theirs;

	sh_ok("mkdir -p p/DEBIAN r/var/lib/dpkg/info r/var/lib/dpkg/updates; : >r/var/lib/dpkg/status;"
	      "for name in payload1 payload2; do head -c 40000 /dev/zero >p/$name; done;"
	      "printf 'Package: p\\nVersion: 1\\nArchitecture: all\\nMaintainer: m\\n"
	      "Description: d\\n' >p/DEBIAN/control; dpkg-deb -Znone -b p p.deb;"
	      "dpkg-deb --fsys-tarfile p.deb >p.tar; PATH=$PATH:/usr/sbin:/sbin;"
	      "set -- dpkg --root=$PWD/r --log=/dev/null --force-not-root --refuse-unsafe-io -i p.deb;"
	      "\"$@\" && strace -y -s 0 -o trace \"$@\"");
	theirs = calls_on("payload[12]");
	assert_contains(theirs, "fsync close rename");
	run_engine("extract", "--tree_source=p.tar");
	prefix_runs(
		"strace -f -y --seccomp-bpf -e %file,%desc --status=successful,failed -s 0 -o whole");
	run_engine("mix", "--tree_mix=package");
	/* The first record starts the timed part. */
	sh_ok("sed -n '/fiotree-status/,$p' whole >trace");
	cr_assert_str_eq(calls_on("payload[12]"), theirs);
}

Test(mix, package_replaces_every_file_and_keeps_names_modes_and_sizes)
{
	const char *list = "find t/fiotree -printf '%p %m %U %G\\n' -type f -printf '%s\\n' | sort";
	const char *sums = "find t/fiotree -type f " NO_TOKEN " -exec md5sum {} + | sort";
	const char *before;
	struct json_object *job;

	drop_root();
	run_engine("extract", "--tree_source=gen:spool,entries=30,per_folder=7,size=50k");
	sh_ok("chmod 444 $(find t/fiotree -type f " NO_TOKEN " | head -1); %s >old", sums);
	before = sh_ok("%s", list);
	job = run_engine("mix", "--tree_mix=package --tree_files=20" SIDE);
	cr_assert_str_eq(counts(), "fsync=30 record=26 rename=30 unlink=30 write=30 writeback=30");
	cr_assert_eq(job_figure(job, "io_bytes"), 30 * 50 * 1024);
	cr_assert_str_eq(sh_ok("%s", list), before);
	sh_ok("%s >new", sums);
	run_engine("mix", "--tree_mix=package --numjobs=2 --tree_shared=1");
	cr_assert_eq(sh_number("%s | cat - old new | cut -c-32 | sort -u | wc -l", sums), 3 * 30);
}

Test(mix, package_refuses_a_tree_that_is_not_its_own)
{
	sh_ok("mkdir -p t/fiotree; echo mine >t/fiotree/file");
	assert_engine_fails("mix", "--tree_mix=package", "no matching marker");
	assert_engine_fails("mix", "--tree_mix=maildir", "no matching marker");
	assert_engine_fails("mix", "--tree_mix=unlink:1", "no matching marker");
	cr_assert_str_eq(sh_ok("cat t/fiotree/*"), "mine");
}

Test(mix, weights_are_exact_and_are_the_calls_made)
{
	prefix_runs(
		"strace -f -y --seccomp-bpf -e %file,%desc --status=successful,failed -o trace");
	run_engine("mix", "'--tree_mix=create:3, stat:10,rename:1,unlink:3' --tree_files=17" SIDE);
	cr_assert_str_eq(counts(), "create=30 rename=10 stat=100 unlink=30");
	cr_assert_eq(sh_number("grep -c 'fstatat.*fiotree-mix.0>, \"[0-9]' trace"), 100);
	cr_assert_eq(sh_number("grep -c 'renameat.*fiotree-mix.0>, \"[0-9]' trace"), 10);
	cr_assert_eq(files(), 17);
}

Test(mix, weights_may_grow_or_shrink_the_tree_but_never_run_out)
{
	run_engine("mix", "--tree_mix=create:1 --tree_files=5");
	cr_assert_eq(files(), 5 + 50);
	run_engine("mix", "--tree_mix=unlink:3,create:1 --tree_files=5 --number_ios=400" SIDE);
	cr_assert_str_eq(counts(), "create=100 unlink=300");
}

LinuxTest(mix, weights_take_every_kind_of_step)
{
	run_engine("mix",
		   "--tree_files=16 --numjobs=2 --tree_shared=1 --tree_mix=create:1,unlink:2,"
		   "stat:1,lookup:1,open:1,read:1,write:1,fsync:1,list:1,chmod:1,utime:1,"
		   "setxattr:1,getxattr:1,rename:1,move:1,link:1");
	cr_assert_eq(files(), 2 * 16);
}
