/* The meta engine under the real fio. find, stat and strace say what it did. */
#include <stdio.h>
#include <string.h>

#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(meta);

#define FILES 40
#define FOLDERS 4
#define ENTRIES (FILES + FOLDERS)
#define TREE "--tree_source=gen:spool,entries=40,per_folder=10,size=10"

static int64_t run_op(const char *op, const char *more)
{
	char options[256];

	snprintf(options, sizeof(options), "--group_reporting --tree_op=%s %s", op, more);
	return job_figure(run_engine("meta", options), "total_ios");
}

static int64_t found(const char *tests)
{
	return sh_number("find t/fiotree -mindepth 1 " NO_TOKEN " %s -printf . | wc -c", tests);
}

Test(meta, each_operation_reaches_every_entry_without_root)
{
	drop_root();
	run_engine("extract", TREE);
	cr_assert_eq(run_op("chmod", ""), ENTRIES);
	cr_assert_eq(found("'(' -perm 654 -o -perm 745 ')'"), ENTRIES);
	cr_assert_eq(run_op("utime", ""), ENTRIES);
	cr_assert_eq(found("! -newermt 2002-01-01"), ENTRIES);
	cr_assert_eq(run_op("rename", "--tree_order=random"), ENTRIES);
	cr_assert_eq(found("-name '*.fiotree-renamed'"), ENTRIES);
	cr_assert_eq(run_op("move", ""), ENTRIES);
	cr_assert_eq(found("-regex '.*/fiotree-moved/[^/]*'"), ENTRIES);
	cr_assert_eq(run_op("link", ""), FILES);
	cr_assert_eq(found("-type f -links 2"), 2 * FILES);
	cr_assert_eq(job_figure(run_engine("read", ""), "total_ios"), found(""));
	run_engine("delete", "");
	sh_ok("rmdir t");
}

LinuxTest(meta, attributes_reach_every_entry_without_root)
{
	drop_root();
	run_engine("extract", TREE);
	assert_engine_fails("meta", "--tree_op=getxattr --readonly", "tree_op=setxattr first");
	cr_assert_eq(run_op("setxattr", ""), ENTRIES);
	cr_assert_eq(sh_number("getfattr -R t/fiotree | grep -c ^user.fiotree"), ENTRIES);
	cr_assert_eq(run_op("getxattr", "--readonly"), ENTRIES);
}

static int64_t traced(const char *pattern)
{
	return sh_number("grep -cE '%s' trace || true", pattern);
}

LinuxTest(meta, reading_operations_make_one_call_for_each_entry_and_count_as_reads)
{
	run_engine("extract", TREE);
	prefix_runs(
		"strace -f -y --seccomp-bpf -e %file,%desc --status=successful,failed -o trace");
	cr_assert_eq(json_int(run_engine("meta", "--tree_op=stat --readonly"), "/read/total_ios"),
		     ENTRIES);
	cr_assert_eq(traced("fstatat.*/t/fiotree[^>]*>, \"[^\"]"), ENTRIES);
	/* No folder is listed or opened between the first operation and the last. */
	sh_ok("grep /t/fiotree trace | sed -n '/fstatat.*>, \"[^\"]/,$p' | head -%d >timed;"
	      "! grep -v fstatat timed",
	      ENTRIES);
	cr_assert_eq(run_op("lookup", ""), ENTRIES);
	cr_assert_eq(traced("fstatat.*/t/fiotree.*ENOENT"), ENTRIES);
	cr_assert_eq(run_op("open", ""), ENTRIES);
	cr_assert_eq(traced("openat2.*/t/fiotree.*O_NONBLOCK"), ENTRIES);
	cr_assert_eq(run_op("rename", "--tree_fsync=all"), ENTRIES);
	cr_assert_eq(traced(" renameat"), ENTRIES);
	cr_assert_eq(traced(" fsync.*/t/fiotree"), 2 * ENTRIES);
}

static const char *order_of(const char *options)
{
	run_op("lookup", options);
	return sh_ok(
		"sed -n 's|.*/t/fiotree\\(.*\\)>, \"\\(.*\\).fiotree-missing.*|\\1/\\2|p' trace");
}

Test(meta, the_order_is_the_listing_or_follows_the_seed)
{
	const char *first;

	run_engine("extract", TREE);
	prefix_runs(
		"strace -f -y --seccomp-bpf -e %file,%desc --status=successful,failed -s 99 -o trace");
	cr_assert_str_eq(order_of(""),
			 sh_ok("find t/fiotree -mindepth 1 " NO_TOKEN " -printf '/%%P\\n'"));
	first = order_of("--tree_order=random");
	cr_assert_eq(sh_number("echo '%s' | sort -u | wc -l", first), ENTRIES);
	cr_assert_str_eq(order_of("--tree_order=random"), first);
	cr_assert_str_neq(order_of("--tree_order=random --tree_seed=2"), first);
}

Test(meta, jobs_that_share_a_tree_split_its_entries)
{
	const char *shared = "--numjobs=3 --tree_shared=1 --tree_order=random";

	run_engine("extract", "--tree_source=gen:pkgsrc,entries=900");
	/* With so few descriptors, each job must find folders again that the others have renamed.
	 */
	prefix_runs("ulimit -n 200;");
	cr_assert_eq(run_op("rename", shared), 900);
	cr_assert_eq(found("-name '*.fiotree-renamed'"), 900);
	cr_assert_eq(run_op("move", shared), 900);
	cr_assert_eq(found("-regex '.*/fiotree-moved/[^/]*'"), 900);
}

Test(meta, passes_repeat_and_undo_each_other)
{
	run_engine("extract", TREE);
	sh_ok("cp -a t/fiotree before");
	cr_assert_eq(run_op("rename", "--loops=4"), 4 * ENTRIES);
	cr_assert_eq(run_op("chmod", "--loops=2"), 2 * ENTRIES);
	cr_assert_eq(run_op("link", "--loops=2 --tree_stats=side.json"), 2 * FILES);
	cr_assert_eq(json_int(read_json("side.json"), "/operations/unlink/count"), FILES);
	sh_ok("list() { find $1 -printf '%%P %%m %%n\\n' | sort; };"
	      "test \"$(list before)\" = \"$(list t/fiotree)\"");
	cr_assert_gt(run_op("link", "--time_based --runtime=300ms"), 0);
	cr_assert_leq(found(""), ENTRIES + FILES);
}

Test(meta, a_saved_setup_serves_once_and_only_the_same_job)
{
	run_engine("extract", TREE);
	cr_assert_eq(run_op("rename", "--tree_setup_to=saved"), 0);
	cr_assert_eq(found("-name '*.fiotree-renamed'"), 0);
	assert_engine_fails("meta", "--tree_op=link --tree_setup_from=saved", "with these options");
	sh_ok("head -c -9 saved.0 >cut.0; sed 's,group1,../../,' saved.0 >outside.0");
	assert_engine_fails("meta", "--tree_op=rename --tree_setup_from=cut", "is damaged");
	assert_engine_fails("meta", "--tree_op=rename --tree_setup_from=outside", "is damaged");
	cr_assert_eq(run_op("rename", "--tree_setup_from=saved --tree_stats=cold"), ENTRIES);
	cr_assert_eq(run_op("stat", "--tree_stats=warm"), ENTRIES);
	cr_assert_str_eq(sh_ok("jq .setup_warmed_cache cold warm"), "false\ntrue");
	cr_assert_eq(found("-name '*.fiotree-renamed'"), ENTRIES);
	assert_engine_fails("meta", "--tree_op=rename --tree_setup_from=saved", "No such file");
}

Test(meta, it_changes_nothing_that_is_not_its_own)
{
	sh_ok("mkdir -p t/mine s; echo 1 >t/mine/file; echo 2 >outside; ln -s $PWD/outside s/link;"
	      "echo 3 >s/file; tar cf s.tar -C s .; touch -d 2020-02-02 outside");
	assert_engine_fails("meta", "--tree_op=rename --tree_name=mine", "no matching marker");
	assert_engine_fails("meta", "--tree_op=stat", "cannot open the tree");
	run_engine("extract", "--tree_source=s.tar");
	assert_engine_fails("meta", "--tree_op=chmod --readonly", "--readonly");
	cr_assert_eq(run_op("chmod", ""), 1);
	cr_assert_eq(run_op("utime", ""), 2);
#ifdef TEST_OS_linux
	cr_assert_eq(run_op("setxattr", ""), 1);
#endif
	sh_ok("ln outside t/fiotree/planted");
	assert_engine_fails("meta", "--tree_op=chmod", "planted: it has a hard link outside");
	cr_assert_str_eq(sh_ok("stat -c '%%a %%.10y' outside; getfattr outside; ls t/mine"),
			 "644 2020-02-02\nfile");
}

LinuxTest(meta, it_refuses_a_file_that_is_mounted_inside_the_tree)
{
	need_root();
	run_engine("extract", TREE);
	sh_ok("echo 1 >outside; mount --bind outside $(find t/fiotree -type f | head -1)");
	assert_engine_fails("meta", "--tree_op=chmod", "is a mount point");
}

Test(meta, it_refuses_a_mount_inside_the_tree)
{
	need_root();
	run_engine("extract", TREE);
	sh_ok("mount -t tmpfs none $(ls -d t/fiotree/* | head -1)");
	assert_engine_fails("meta", "--tree_op=rename", "is a mount point");
	cr_assert_eq(found("-name '*.fiotree-renamed'"), 0);
}

LinuxTest(meta, its_job_files_run_by_themselves)
{
	sh_ok("mkdir t; for job in stat rename chmod xattr package; do "
	      "sed 's/=gen:source$/&,entries=30/' $TOP/jobs/$job.fio >job.fio;"
	      "$FIO --directory=t job.fio | grep 'entries in' || exit; done;"
	      "sed s/=1000/=20/ $TOP/jobs/maildir.fio >job.fio; $FIO --directory=t job.fio");
	sh_ok("$FIO --directory=t --ioengine=libfiotree-command.so --tree_command='touch done' "
	      "$TOP/jobs/command.fio && rm t/fiotree/done");
	sh_ok("$FIO --directory=t $TOP/jobs/delete.fio && rmdir t");
}
