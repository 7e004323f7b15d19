/* Targets that are not a local Unix filesystem: real FUSE mounts. */
#include "tests/engines/e2e/engine.h"
#include "tests/support/loop.h"

SCRATCH_SUITE(targets);

#define SMALL "--tree_source=gen:source,entries=30 "

static void mount_bindfs(const char *options)
{
	need_root();
	run_alone();
	sh_ok("mkdir -p under/sub t; bindfs %s under/sub t", options);
}

static void mount_exfat(void)
{
	run_alone();
	attach_loop("disk", "64M");
	sh_ok("mkdir t; mkfs.exfat $disk && mount.exfat-fuse $disk t");
}

static void assert_tells_its_tree_from_a_later_folder(void)
{
	run_engine("extract", SMALL);
	sh_ok("rm -rf t/fiotree; mkdir t/fiotree; echo mine >t/fiotree/thesis.txt");
	assert_engine_fails("delete", "", "no matching marker");
	assert_engine_fails("spool", "", "no matching marker");
	assert_engine_fails("command", "--tree_command='rm *'", "no matching marker");
	cr_assert_str_eq(sh_ok("cat t/fiotree/*; rm -r t/fiotree"), "mine");
	run_engine("extract", SMALL);
	run_engine("copy", "--tree_from=fiotree --tree_name=b --tree_preserve=times,xattr");
	cr_assert_eq(job_figure(run_engine("read", "--tree_name=b"), "total_ios"), 30);
	cr_assert_eq(job_figure(run_engine("delete", "--tree_name=b"), "total_ios"), 30);
	sh_ok("for job in cp rm; do $FIO --directory=t $TOP/jobs/tool-$job.fio || exit; done");
	cr_assert_eq(job_figure(run_engine("delete", "--tree_name=fiotree-copy"), "total_ios"), 30);
	run_engine("delete", "");
	cr_assert_str_empty(sh_ok("ls -A t"));
}

Test(targets, a_tree_on_bindfs_is_told_from_a_later_folder)
{
	mount_bindfs("");
	assert_tells_its_tree_from_a_later_folder();
}

Test(targets, a_tree_without_attributes_is_told_from_a_later_folder)
{
	mount_bindfs("--xattr-none");
	assert_tells_its_tree_from_a_later_folder();
}

Test(targets, a_tree_on_exfat_is_told_from_a_later_folder_and_known_after_a_remount)
{
	mount_exfat();
	assert_tells_its_tree_from_a_later_folder();
	run_engine("extract", SMALL);
	sh_ok("umount t; mount.exfat-fuse $disk t; touch t/{a,b,c}; ls -laR t");
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 30);
	cr_assert_str_eq(sh_ok("ls -A t | xargs"), "a b c");
}

Test(targets, a_marker_with_only_an_inode_number_proves_nothing)
{
	mount_bindfs("");
	sh_ok("mkdir t/fiotree; touch t/fiotree/mine; stat --printf 'fiotree made the folder with this "
	      "identity\\ninode %%i\\nbirth 0.000000000\\ngeneration 0\\n' t/fiotree >t/.fiotree.fiotree");
	assert_engine_fails("delete", "", "no matching marker");
}

static void make_archive_of_all_kinds(void)
{
	sh_ok("mkdir -p in/d; cd in; echo a >d/a; ln d/a d/b; ln -s a d/c; mkfifo d/f; echo z >z;"
	      "mknod d/n c 60 1; chown 5:5 z; chmod 604 z; touch -d @1600000000 z;"
	      "tar --sort=name -cf ../a.tar d z");
}

Test(targets, exfat_gets_what_it_can_keep_and_the_rest_is_recorded)
{
	struct outcome run;

	mount_exfat();
	make_archive_of_all_kinds();
	run = sh(FIO_JOB " --tree_source=a.tar --tree_stats=side.json", "extract");
	cr_assert_eq(run.status, 0, "%s", run.err);
	assert_contains(run.err, "cannot keep: mode, owner, symlink, hardlink, fifo, node; "
				 "entries left out: 4");
	cr_assert_eq(json_int(parse_json(run.out), "/jobs/0/write/total_ios"), 3);
	cr_assert_str_eq(sh_ok("jq -c '[.not_kept, .entries.total, .entries.skipped]' side.json"),
			 "[[\"mode\",\"owner\",\"symlink\",\"hardlink\",\"fifo\",\"node\"],3,4]");
	cr_assert_str_eq(sh_ok("cd t/fiotree; find * | sort | xargs; stat -c %%Y z"),
			 "d d/a z\n1600000000");
}

/* As NFS does with root_squash. */
Test(targets, a_target_that_denies_owners_gets_all_else)
{
	mount_bindfs("--chown-deny");
	make_archive_of_all_kinds();
	run_engine("extract", "--tree_source=a.tar --tree_stats=side.json");
	cr_assert_str_eq(sh_ok("jq -c .not_kept side.json; stat -c '%%a %%u' t/fiotree/z"),
			 "[\"owner\"]\n604 0");
	cr_assert_eq(count_entries("t/fiotree"), 7);
}

Test(targets, the_settle_step_reaches_the_device_below_fuse)
{
	const char *written = "awk '{ print $7 }' /sys/dev/block/$(mountpoint -d under)/stat";
	int64_t before;

	mount_image("under", "mkfs.ext4 -q", "128M", "rw");
	mount_bindfs("");
	before = sh_number("%s", written);
	run_engine("spool", "--tree_files=20 --tree_file_size=1m --tree_stats=side.json");
	cr_assert_geq(sh_number("%s", written) - before, (20 << 20) / 512);
	cr_assert_not_null(json_at(read_json("side.json"), "/settle_note"));
}
