#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugins/matrix/crash/shutdown.h"
#include "tests/support/loop.h"
#include "tests/support/support.h"

SCRATCH_SUITE(check_crash);

#define ENTRIES 24 /* the folder d, 22 files in it, and a symlink */

static struct crash_volume volume = { .image = "A.img", .mount_options = "defaults" };
static struct fault fault;

static struct crash_claim claim_of(const char *tree, unsigned int fsync)
{
	return (struct crash_claim){
		.tree = tree, .expected.source = "a.tar", .fsync = fsync, .finished = ENTRIES
	};
}

static void make_archive(void)
{
	sh_ok("mkdir -p o/d && for i in {10..31}; do seq $i 3000 >o/d/$i; done && ln -s d o/s &&"
	      "tar -C o --sort=name -cf a.tar d s");
}

static void prepare(const char *type, const char *mkfs_options)
{
	volume.type = type;
	if (!volume.device)
		volume.device = attach_loop("A", "320M");
	make_archive();
	sh_ok("mkfs.%s -q %s %s && mkdir m && mount -o %s %s m && mkdir m/t && sync -f m", type,
	      mkfs_options, volume.device, volume.mount_options, volume.device);
}

static bool has_cachestat(void)
{
	const long cachestat = 451;

	return syscall(cachestat, -1, NULL, NULL, 0) && errno == EBADF;
}

/* An older kernel must give the reason, and leave the filesystem running. */
static void assert_kernel_is_too_old(void)
{
	if (!strcmp(volume.type, "btrfs")) {
		assert_contains(fault.text, "btrfs has no shutdown ioctl");
	} else {
		cr_assert_not(has_cachestat(), "%s", fault.text);
		sh_ok("grep -x '<none>' /sys/fs/ext4/$(basename %s)/journal_task", volume.device);
		assert_contains(fault.text, "Linux 6.5");
	}
	sh_ok("echo alive >m/f && sync m/f");
}

static struct crash_result crash_after(const char *work, unsigned int claimed_fsync)
{
	const struct crash_claim claim = claim_of("m/t", claimed_fsync);
	struct crash_result result = { 0 };
	int state;

	sh_ok("%s", work);
	state = crash_shut_down("m", &volume, &fault);
	if (state == 1)
		assert_kernel_is_too_old();
	skip_unless(state != 1, fault.text);
	cr_assert_eq(state, 0, "%s", fault.text);
	cr_assert_eq(crash_recover(&volume, &result, &fault), 0, "%s", fault.text);
	sh_ok("mount -o %s %s m", volume.mount_options, volume.device);
	cr_assert_eq(crash_count(&claim, &result, &fault), 0, "%s", fault.text);
	cr_assert(crash_has_verdict(&result) && result.counted, "%s", result.checker);
	cr_assert_eq(result.entries.finished, ENTRIES);
	cr_assert_eq(result.entries.missing,
		     ENTRIES - (uint64_t)sh_number("find m/t -mindepth 1 | wc -l"));
	return result;
}

/* The first eleven files are fsynced. Claiming that all were shows that a loss is caught. */
static void assert_only_fsynced_files_survive(bool consistent)
{
	struct crash_result result = crash_after(
		"mkdir m/t/d && for i in {10..20}; do cp o/d/$i m/t/d; sync m/t/d/$i; done;"
		"cp o/d/{21..31} m/t/d",
		FSYNC_FILE);

	cr_assert_eq(result.files.whole, 11);
	cr_assert_eq(result.folders.whole, 1);
	cr_assert_eq(result.fsynced, 22);
	cr_assert_eq(result.fsynced_lost, 11);
	assert_contains(result.first_lost, "d/21 ");
	cr_assert_eq(result.verdict, consistent ? CHECKER_CONSISTENT : CHECKER_INCONSISTENT);
}

Test(check_crash, ext4)
{
	prepare("ext4", "");
	assert_only_fsynced_files_survive(true);
}

Test(check_crash, xfs_with_an_external_log)
{
	attach_loop("B", "64M");
	volume.mount_options = sh_ok("echo noatime,logdev=$B");
	prepare("xfs", "-l logdev=$B");
	assert_only_fsynced_files_survive(true);
}

Test(check_crash, btrfs_on_two_devices)
{
	attach_loop("B", "320M");
	volume.mount_options = sh_ok("echo device=$B");
	prepare("btrfs", "$B");
	assert_only_fsynced_files_survive(true);
}

Test(check_crash, ext4_without_a_journal_needs_repair)
{
	prepare("ext4", "-O ^has_journal");
	assert_only_fsynced_files_survive(false);
	sh_ok("umount m && e2fsck -fn $A");
}

Test(check_crash, the_unmount_saves_nothing_that_the_cut_should_lose)
{
	attach_loop("A", "80M");
	volume.device = add_partition("P", "A", 1, 3, 64);
	volume.image = NULL;
	prepare("ext4", "-O ^has_journal");
	cr_assert_eq(crash_after("tar -C m/t -xf a.tar", FSYNC_NONE).entries.missing, ENTRIES);
}

Test(check_crash, dirsync_keeps_names_but_no_data)
{
	struct crash_result result;

	volume.mount_options = "dirsync";
	prepare("ext4", "");
	result = crash_after("tar -C m/t -xf a.tar", FSYNC_DIR);
	cr_assert_eq(result.files.empty, 22);
	cr_assert_eq(result.files.whole, 0);
	cr_assert_eq(result.entries.whole, 2);
	cr_assert_eq(result.fsynced_lost, 0);
}

Test(check_crash, the_checker_finds_planted_damage)
{
	struct crash_result result = { 0 };

	prepare("xfs", "");
	sh_ok("touch m/f && i=$(stat -c %%i m/f) && umount m &&"
	      "xfs_db -x -c \"inode $i\" -c 'write core.nlinkv2 5' $A");
	cr_assert_eq(crash_recover(&volume, &result, &fault), 0, "%s", fault.text);
	cr_assert_eq(result.verdict, CHECKER_INCONSISTENT);
	cr_assert_str_eq(result.checker, "xfs_repair -n");
}

Test(check_crash, a_checker_that_cannot_run_or_dies_gives_no_verdict)
{
	static const struct {
		const char *script, *said;
		enum checker_verdict verdict;
	} cases[] = { { "exit 127", "status 127", CHECKER_MISSING },
		      { "kill -9 $$", "killed by signal 9", CHECKER_KILLED },
		      { "kill -ABRT $$", "killed by signal 6", CHECKER_KILLED },
		      { "echo no memory; exit 8", "no memory", CHECKER_FAILED } };

	prepare("ext4", "");
	cr_assert(!crash_shut_down("m", &volume, &fault), "%s", fault.text);
	cr_assert(!setenv("PATH", sh_ok("echo $PWD:$PATH"), 1));
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct crash_result result = { 0 };

		sh_ok("printf '#!/bin/sh\\nulimit -c 0; %%s' '%s' >e2fsck && chmod +x e2fsck",
		      cases[i].script);
		cr_assert_eq(crash_recover(&volume, &result, &fault), 0, "%s", fault.text);
		cr_assert_eq(result.verdict, cases[i].verdict);
		assert_contains(result.checker, cases[i].said);
	}
}

static void assert_not_cut(const char *mount_point, int state, const char *why)
{
	fault = (struct fault){ 0 };
	cr_assert_eq(crash_shut_down(mount_point, &volume, &fault), state);
	assert_contains(fault.text, why);
	sh_ok("echo alive >%s/f && sync %s/f", mount_point, mount_point);
}

Test(check_crash, cuts_off_nothing_but_the_mount_of_the_given_device)
{
	struct crash_result result = { 0 };

	prepare("ext4", "");
	mount_image("other", "mkfs.ext4 -q", "16M", "defaults");
	assert_not_cut("other", -1, "will not cut off");
	assert_not_cut("m/t", -1, "will not cut off");
	fault = (struct fault){ 0 };
	cr_assert_eq(crash_recover(&volume, &result, &fault), -1);
	assert_contains(fault.text, "in use");
	volume.type = "xfs";
	assert_not_cut("m", -1, "will not cut off");
	volume.type = "vfat";
	assert_not_cut("m", 1, crash_unsupported("vfat"));
	cr_assert_null(crash_unsupported("ext2"));
}

Test(check_crash, without_a_journal_the_cut_needs_the_right_image)
{
	prepare("ext4", "-O ^has_journal");
	volume.image = NULL;
	assert_not_cut("m", 1, "with no journal");
	volume.image = "a.tar";
	if (has_cachestat())
		assert_not_cut("m", -1, "not the image of");
	else
		assert_not_cut("m", 1, "Linux 6.5");
}

Test(check_crash, each_policy_is_held_to_its_own_promise)
{
	static const struct {
		unsigned int fsync;
		bool unordered;
		uint64_t promised, lost;
	} cases[] = { { FSYNC_NONE, false, 0, 0 }, { FSYNC_FILE, false, 22, 4 },
		      { FSYNC_DIR, false, 24, 2 }, { FSYNC_ALL, false, 24, 5 },
		      { FSYNC_DIR, true, 0, 0 },   { FSYNC_ALL, true, 22, 4 } };
	const struct entry_counts entries = { 24, 19, 1, 2, 2 }, files = { 22, 18, 1, 2, 1 },
				  folders = { .finished = 1, .whole = 1 };

	make_archive();
	sh_ok("cd o && rm s d/10 && : >d/11 && truncate -s 9 d/12 && sed -i s/2/3/ d/13");
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		const struct crash_claim claim = claim_of("o", cases[i].fsync);
		struct crash_result result = { .unordered = cases[i].unordered };

		cr_assert_eq(crash_count(&claim, &result, &fault), 0);
		cr_assert_arr_eq(&result.entries, &entries, sizeof(entries));
		cr_assert_arr_eq(&result.files, &files, sizeof(files));
		cr_assert_arr_eq(&result.folders, &folders, sizeof(folders));
		cr_assert_eq(result.fsynced, cases[i].promised, "case %zu", i);
		cr_assert_eq(result.fsynced_lost, cases[i].lost, "case %zu", i);
	}
}
