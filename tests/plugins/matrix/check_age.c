#include "plugins/matrix/prepare/age.h"
#include "tests/support/support.h"

SCRATCH_SUITE(check_age);

static void age(const char *folder, unsigned int percent, uint64_t seed)
{
	struct fault fault = { 0 };
	struct age_result result;

	cr_assert_eq(age_filesystem(folder, percent, seed, &result, &fault), 0, "%s", fault.text);
	cr_assert_eq(sh_number("df --output=pcent %s | tail -1", folder), percent);
	cr_assert_eq(sh_number("find %s -type f | wc -l", folder),
		     (int64_t)(result.created - result.deleted));
	cr_assert_gt(result.deleted, 0);
}

static void assert_refused(unsigned int percent, const char *why)
{
	struct fault fault = { 0 };
	struct age_result result;

	cr_assert_eq(age_filesystem("m", percent, 1, &result, &fault), -1);
	assert_contains(fault.text, why);
}

Test(check_age, ext4_ends_with_fragmented_free_space)
{
	mount_image("m", "mkfs.ext4 -q -b 4096", "256M", "defaults");
	age("m", 80, 1);
	cr_assert_gt(sh_number("fallocate -l 32M m/new && filefrag m/new | cut -d' ' -f2"), 20);
}

Test(check_age, ext2_which_cannot_preallocate)
{
	mount_image("m", "mkfs.ext2 -q", "32M", "defaults");
	age("m", 95, 1);
}

Test(check_age, xfs)
{
	mount_image("m", "mkfs.xfs -q", "320M", "defaults");
	age("m", 50, 1);
}

Test(check_age, btrfs)
{
	mount_image("m", "mkfs.btrfs -q", "512M", "defaults");
	age("m", 70, 1);
}

Test(check_age, leaves_three_quarters_of_the_inodes)
{
	mount_image("m", "mkfs.ext4 -q -N 1024", "128M", "defaults");
	age("m", 90, 1);
	cr_assert_leq(sh_number("df --output=ipcent m | tail -1"), 26);
}

Test(check_age, the_seed_decides_the_files)
{
	need_root();
	sh_ok("for m in a b c; do mkdir $m && mount -t tmpfs -o size=8M none $m; done");
	age("a", 60, 7);
	age("b", 60, 7);
	age("c", 60, 8);
	sh_ok("diff -r a b && ! diff -rq a c");
}

Test(check_age, refuses_what_cannot_be_reached)
{
	assert_refused(96, "from 1 to 95");
	mount_image("m", "mkfs.ext4 -q", "32M", "defaults");
	sh_ok("fallocate -l 16M m/big");
	assert_refused(20, "full already");
	sh_ok("umount m && mkfs.ext4 -Fq -N 64 m.img && mount -o loop m.img m");
	assert_refused(50, "too few free inodes");
}
