/* The trees that the engines leave equal those of the real tools. */
#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(trees);

/* One of everything, in an archive whose order leaves a folder and comes back to it. */
static void make_zoo(void)
{
	sh_ok("mkdir -p in/gpio in/empty in/locked/inner; cd in; echo a >gpio/a; echo r >gpio.rst;"
	      "head -c 2500000 /dev/urandom >big; : >nothing; ln big gpio/big-again;"
	      "ln -s gpio/a link; ln -s /nowhere dangling; mkfifo fifo; echo s >suid; chmod 4755 suid;"
	      "echo w >world; chmod 666 world; echo l >locked/inner/file; chmod 444 locked/inner/file;"
	      "echo 1 >$'caf\\xc3\\xa9'; echo 2 >$'cafe\\xcc\\x81'; echo 3 >$'latin\\xe9';"
	      "echo 4 >$'new\\nline'; echo 5 >$(printf 'n%%.0s' {1..255}); chmod 1777 empty;"
	      "if [ $UID = 0 ]; then mknod node c 60 1; chown -h 1234:5678 gpio gpio/a link; fi;"
	      "chmod 555 locked/inner locked; find . -exec touch -hd '2020-02-02 02:02:02.5' {} +;"
	      "find . -print0 | LC_ALL=C sort -z >../names");
}

static void assert_extracts_like_tar(const char *format, const char *options)
{
	struct json_object *job;

	sh_ok("tar -C in --null --no-recursion -T names --format=%s -czf a.tgz; mkdir by-tar;"
	      "tar --delay-directory-restore -xpf a.tgz -C by-tar",
	      format);
	job = run_engine("extract", options);
	assert_same_tree("t/fiotree", "by-tar");
	cr_assert_eq(job_figure(job, "total_ios"), count_entries("by-tar"));
	cr_assert_eq(job_figure(job, "io_bytes"), 2500000 + 10 * 2);
	run_engine("delete", "");
	sh_ok("chmod -R u+w by-tar; rm -rf by-tar; rmdir t");
}

Test(trees, extract_equals_tar_in_any_locale)
{
	make_zoo();
	prefix_runs("LC_ALL=C");
	assert_extracts_like_tar("gnu", "--tree_source=a.tgz");
	assert_extracts_like_tar("pax", "--tree_source=a.tgz --tree_decode=inline --bs=10k");
	prefix_runs("LC_ALL=C.UTF-8");
	assert_extracts_like_tar("pax", "--tree_source=a.tgz --thread");
}

Test(trees, copy_equals_its_source_and_read_sees_every_byte_once)
{
	struct json_object *copy, *read;

	make_zoo();
	copy = run_engine("copy", "--tree_source=in");
	assert_same_tree("t/fiotree", "in");
	run_engine("copy", "--tree_from=fiotree --tree_name=again --tree_source=gen:source");
	assert_same_tree("t/again", "in");
	read = run_engine("read", "");
	cr_assert_eq(job_figure(copy, "total_ios"), count_entries("in"));
	cr_assert_eq(job_figure(read, "total_ios"), count_entries("in"));
	cr_assert_eq(job_figure(copy, "io_bytes"), 2500020);
	cr_assert_eq(job_figure(read, "io_bytes"), 2500020);
	cr_assert_eq(job_figure(run_engine("read", "--tree_data=none"), "io_bytes"), 0);
}

Test(trees, cpio_and_zip_keep_content_names_and_links)
{
	sh_ok("mkdir -p in/d; seq 9999 >in/d/a; ln in/d/a in/b; echo x >in/$'\\xc3\\xbc'; cd in;"
	      "find . | cpio -o -H newc >../a.cpio; LC_ALL=C.UTF-8 zip -qr - . | cat >../a.zip");
	prefix_runs("LC_ALL=C");
	run_engine("extract", "--tree_source=a.cpio --tree_name=cpio");
	run_engine("extract", "--tree_source=a.cpio --tree_name=inline --tree_decode=inline");
	run_engine("extract", "--tree_source=a.zip --tree_name=zip");
	sh_ok("diff -r -x '.fiotree-*' in t/cpio && diff -r -x '.fiotree-*' in t/inline && diff -r -x '.fiotree-*' in t/zip &&"
	      "test t/cpio/b -ef t/cpio/d/a");
}

Test(trees, holes_stay_holes)
{
	static const char *const runs[][2] = {
		{ "extract", "--tree_source=a.tar" },
		{ "extract", "--tree_source=a.tar --tree_decode=inline" },
		{ "copy", "--tree_source=in" },
	};

	sh_ok("mkdir in; truncate -s 9M in/holes in/void; head -c 4096 /dev/urandom |"
	      "dd of=in/holes bs=1M seek=3 conv=notrunc; tar -C in -cSf a.tar .");
	for (size_t i = 0; i < sizeof(runs) / sizeof(*runs); i++) {
		cr_assert_eq(job_figure(run_engine(runs[i][0], runs[i][1]), "io_bytes"), 4096);
		cr_assert_lt(sh_number("diff -r -x '.fiotree-*' in t/fiotree && du -sk t/fiotree"),
			     100);
		cr_assert_eq(job_figure(run_engine("read", ""), "io_bytes"), 4096);
		run_engine("delete", "");
	}
}

Test(trees, depth_is_not_bound_by_path_max_or_open_files)
{
	prefix_runs("ulimit -n 40;");
	run_engine("extract", "--tree_source=gen:deep,entries=3600,depth=1100");
	cr_assert_gt(sh_number("find t -printf '%%p\\n' | wc -L"), 2 * 4096);
	run_engine("copy", "--tree_from=fiotree --tree_name=copy");
	cr_assert_str_eq(
		sh_ok("find t/fiotree " NO_TOKEN " -printf '%%P %%s %%T@\\n' | sort | cksum"),
		sh_ok("find t/copy " NO_TOKEN " -printf '%%P %%s %%T@\\n' | sort | cksum"));
	cr_assert_eq(job_figure(run_engine("read", ""), "total_ios"), 3600);
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 3600);
}

Test(trees, a_folder_larger_than_one_listing_is_walked_whole)
{
	need_root();
	sh_ok("mkdir t; mount -t tmpfs -o nr_inodes=200k none t");
	run_engine("extract", "--tree_source=gen:flat,entries=110000 --tree_data=none");
	cr_assert_eq(job_figure(run_engine("read", ""), "total_ios"), 110000);
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 110000);
}

Test(trees, a_plain_user_handles_read_only_folders)
{
	sh_ok("mkdir -p in/a/b; echo 1 >in/a/b/f; ln in/a/b/f in/z; echo 2 >in/a.x;"
	      "tar -C in -cf a.tar --mode=0500 --no-recursion a a.x;"
	      "tar -C in -rf a.tar --mode=0000 a/b z");
	drop_root();
	run_engine("extract", "--tree_source=a.tar");
	cr_assert_str_eq(sh_ok("cd t/fiotree; stat -c '%%a %%h' z; stat -c %%a a a/b"),
			 "0 2\n500\n0");
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 5);
	assert_engine_fails("extract", "--tree_source=gen:dev", "needs root");
}

LinuxTest(trees, preserve_and_data_choose_what_is_kept)
{
	sh_ok("mkdir -p in/d; seq 999 >in/d/f; chmod 666 in/d/f; setfattr -n user.k -v v in/d/f in/d;"
	      "touch -d @1000 in/d/f; tar --xattrs -C in -cf a.tar d");
	prefix_runs("umask 022;");
	run_engine("extract", "--tree_source=a.tar");
	run_engine("extract", "--tree_source=a.tar --tree_name=x --tree_preserve=xattr,mode");
	run_engine("copy", "--tree_source=in --tree_name=y --tree_preserve=xattr,times");
	run_engine("extract", "--tree_source=a.tar --tree_name=made-up --tree_data=synthetic");
	run_engine("extract", "--tree_source=a.tar --tree_name=empty --tree_data=none");
	cr_assert_str_eq(
		sh_ok("cd t; getfattr -Rd fiotree; getfattr --only-values -n user.k "
		      "{x,y}/{d,d/f}; stat -c ' %%a' {x,y}/d/f; stat -c %%Y y/d/f;"
		      "find x -type f -newermt 2000-01-01; stat -c %%s {made-up,empty}/d/f"),
		"vvvv 666\n 644\n1000\nx/d/f\n3888\n0");
	cr_assert_eq(sh("cmp in/d/f t/made-up/d/f").status, 1);
}

Test(trees, the_real_tools_make_the_same_trees)
{
	need_root();
	sh_ok("mkdir t; sed 's/gen:source/gen:dev,entries=300/' $TOP/jobs/tool-tar.fio >tar.fio;"
	      "$FIO --directory=t tar.fio && $FIO --directory=t $TOP/jobs/tool-cp.fio");
	run_engine("extract", "--tree_source=gen:dev,entries=300 --tree_name=ours");
	assert_same_tree("t/ours", "t/fiotree");
	assert_same_tree("t/ours", "t/fiotree-copy");
	sh_ok("for job in tar.fio $TOP/jobs/tool-{cp,cpio}.fio; do ! $FIO --directory=t $job || exit; done");
	run_engine("delete", "--tree_name=fiotree-copy");
	sh_ok("$FIO --directory=t $TOP/jobs/tool-cpio.fio && $FIO --directory=t $TOP/jobs/tool-rm.fio");
	cr_assert_eq(count_entries("t/fiotree-copy"), 300);
	cr_assert_eq(count_entries("t/fiotree"), 0);
	cr_assert_neq(sh("$FIO --directory=t $TOP/jobs/tool-rm.fio").status, 0);
}

static int64_t groups_with_folders(const char *tree)
{
	return sh_number("find t/%s -type d -printf '%%i\\n' | awk '{ print int($1 / 512) }' |"
			 "sort -u | wc -l",
			 tree);
}

LinuxTest(trees, scattered_folders_use_more_block_groups)
{
	mount_image("t", "mkfs.ext4 -q -b 4096 -g 2048 -N 32768 -G 1", "512M", "rw");
	run_engine("extract", "--tree_source=gen:pkgsrc,entries=500 --tree_name=a");
	run_engine("extract",
		   "--tree_source=gen:pkgsrc,entries=500 --tree_name=b --tree_placement=scattered");
	cr_assert_gt(groups_with_folders("b"), 3 * groups_with_folders("a"));
}

Test(trees, labels_dumps_and_acls_extract_like_tar)
{
	static const char *const ways[] = {
		"-V label d",
		"-g $PWD/snapshot d",
		"--format=v7 d",
		"--format=pax --mode=674 --pax-option=SCHILY.acl.access:="
		"$'user::rw-\\nuser:1:rwx\\ngroup::r--\\nmask::rwx\\nother::r--'",
	};

	sh_ok("mkdir -p in/d; echo a >in/d/a; echo b >in/b");
	for (size_t i = 0; i < sizeof(ways) / sizeof(*ways); i++) {
		sh_ok("rm -rf t by-tar; mkdir by-tar; tar -C in -cf a.tar %s b;"
		      "tar -xpf a.tar -C by-tar",
		      ways[i]);
		run_engine("extract", "--tree_source=a.tar");
		assert_same_tree("t/fiotree", "by-tar");
	}
}

Test(trees, a_tar_without_an_end_mark_extracts_like_tar)
{
	sh_ok("mkdir in by-tar; echo a >in/a; echo b >in/b; tar -C in -cf whole a b;"
	      "head -c 2048 whole >a.tar; gzip -k a.tar; tar -xpf a.tar -C by-tar");
	run_engine("extract", "--tree_source=a.tar");
	run_engine("extract", "--tree_source=a.tar.gz --tree_name=b --tree_decode=inline");
	assert_same_tree("t/fiotree", "by-tar");
	assert_same_tree("t/b", "by-tar");
}

Test(trees, depth_subfolders_files_and_sizes_can_be_set_together)
{
	run_engine("extract",
		   "--tree_source=gen:deep,depth=4,subfolders=3,per_folder=5,size=1k-2k");
	cr_assert_str_eq(sh_ok("find t/fiotree/* -printf '%%d%%y\\n' | sort | uniq -c | xargs"),
			 "3 0d 9 1d 15 1f 27 2d 45 2f 135 3f");
	run_engine("spool", "--tree_name=b --tree_files=99 --tree_file_size=1k-2k");
	cr_assert_str_eq(
		sh_ok("for tree in fiotree b; do find t/$tree -type f -size +0 -printf '%%s\\n' |"
		      "jq -sc '[min >= 1024, min < 1200, max > 1900, max <= 2048] | all'; done"),
		"true\ntrue");
	assert_engine_fails("extract", "--tree_source=gen:deep,depth=99,subfolders=9", "is over");
}

Test(trees, a_static_library_gives_its_objects)
{
	sh_ok("mkdir in; cp $BUILD/obj/base/fault.o in/an-object-with-a-long-name.o;"
	      "echo b >in/b; ar rcs a.a in/*");
	run_engine("extract", "--tree_source=a.a");
	run_engine("extract", "--tree_source=a.a --tree_name=inline --tree_decode=inline");
	sh_ok("diff -r -x '.fiotree-*' in t/fiotree && diff -r -x '.fiotree-*' in t/inline");
}

Test(trees, a_plain_user_deletes_folders_that_cannot_be_searched)
{
	sh_ok("mkdir -p in/a/b; echo 1 >in/a/b/f; tar -C in -cf a.tar --mode=0644 a");
	drop_root();
	run_engine("extract", "--tree_source=a.tar");
	cr_assert_eq(job_figure(run_engine("delete", ""), "total_ios"), 3);
	run_engine("extract", "--tree_source=a.tar");
	cr_assert_eq(job_figure(run_engine("delete", "--tree_reclaim=1"), "total_ios"), 3);
}
