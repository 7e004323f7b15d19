/* Every device here is a loop device that the test made. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "plugins/matrix/device/device.h"
#include "tests/support/loop.h"
#include "tests/support/support.h"

SCRATCH_SUITE(check_device);

static struct block_device resolve(const char *name)
{
	struct fault fault = { 0 };
	struct block_device device;

	cr_assert_eq(device_resolve(name, &device, &fault), 0, "%s", fault.text);
	return device;
}

static void assert_unresolved(const char *name, const char *why)
{
	struct fault fault = { 0 };
	struct block_device device;

	cr_assert_eq(device_resolve(name, &device, &fault), -1);
	assert_contains(fault.text, why);
}

/* Why the device in a variable is refused; empty when it is not. */
static const char *refusal(const char *variable)
{
	struct block_device device = resolve(getenv(variable));
	static struct fault fault;
	int result;

	fault = (struct fault){ 0 };
	result = device_check_unused(&device, &fault);
	cr_assert_eq(result, fault.code ? -1 : 0);
	return fault.text;
}

/* The disk D, with the partitions P and Q. */
static void make_disk(void)
{
	attach_loop("D", "40M");
	add_partition("P", "D", 1, 1, 16);
	add_partition("Q", "D", 2, 17, 16);
}

Test(check_device, every_name_leads_to_the_same_device)
{
	const char *path = attach_loop("A", "16M");

	sh_ok("ln -s $A link && mknod node b $(stat -c '%%Hr %%Lr' $A) && mkfs.ext2 -q -L t$$ $A");
	cr_assert_str_eq(resolve("link").path, path);
	cr_assert_str_eq(resolve("node").path, path);
	cr_assert_str_eq(resolve(sh_ok("blkid -po export $A | grep ^UUID=")).path, path);
	cr_assert_str_eq(resolve(sh_ok("blkid -po export $A | grep ^LABEL=")).path, path);
	assert_unresolved("A.img", "not a block device");
	assert_unresolved("nothing", "No such file");
	assert_unresolved("LABEL=no-such-label", "no device has");
	attach_loop("B", "16M");
	assert_unresolved(sh_ok("cp $A $B && blkid -po export $A | grep ^UUID="), "give a path");
}

Test(check_device, a_disk_overlaps_its_partitions_but_they_not_each_other)
{
	struct block_device disk, first, second;

	make_disk();
	disk = resolve(getenv("D"));
	first = resolve(getenv("P"));
	second = resolve(getenv("Q"));
	cr_assert(device_overlaps(&disk, &first) && device_overlaps(&first, &disk));
	cr_assert(device_overlaps(&first, &first) && !device_overlaps(&first, &second));
	cr_assert(device_contains(&disk, &first) && !device_contains(&first, &disk));
}

Test(check_device, refuses_a_mounted_partition_and_its_disk)
{
	make_disk();
	cr_assert_str_empty(refusal("D"));
	sh_ok("mkfs.ext2 -q $P && mkdir m && mount $P m");
	assert_contains(refusal("P"), "p1 is mounted on /");
	assert_contains(refusal("D"), "p1 is mounted on /");
	cr_assert_str_empty(refusal("Q"));
	sh_ok("umount m && mkfs.ext2 -Fq $D && mount $D m");
	assert_contains(refusal("Q"), "is mounted on /");
}

Test(check_device, refuses_a_mount_that_only_another_namespace_shows)
{
	int namespace;
	int64_t holder;

	make_disk();
	holder = sh_number(
		"mkfs.ext2 -q $P && mkdir m && mkfifo ready;"
		"unshare -m sh -c 'mount $P m; echo $$ >ready; exec sleep 60' & cat ready");
	namespace = open(sh_ok("echo /proc/%ld/ns/mnt", (long)holder), O_RDONLY | O_CLOEXEC);
	sh_ok("kill %ld && ! findmnt $P", (long)holder);
	cr_assert(namespace >= 0);
	assert_contains(refusal("D"), "busy");
}

Test(check_device, refuses_the_second_device_of_a_mounted_btrfs)
{
	attach_loop("A", "256M");
	attach_loop("B", "256M");
	sh_ok("mkfs.btrfs -q $A $B && mkdir m && mount -o device=$B $A m");
	assert_contains(refusal("A"), "in use");
	assert_contains(refusal("B"), "in use");
}

Test(check_device, refuses_swap)
{
	const char *text;

	make_disk();
	skip_unless(!access("/proc/swaps", F_OK), "needs a kernel with swap");
	sh_ok("mkswap -q $P && swapon $P");
	text = refusal("D");
	sh_ok("swapoff $P");
	assert_contains(text, "p1 is swap");
}

/* Not every kernel has md or device-mapper, so their entry is planted in this test's namespace. */
Test(check_device, refuses_a_device_with_holders)
{
	make_disk();
	sh_ok("h=/sys/class/block/${P#/dev/}/holders; mount -t tmpfs none $h && touch $h/dm-7");
	assert_contains(refusal("P"), "dm-7 holds it");
	assert_contains(refusal("D"), "dm-7 holds it");
	cr_assert_str_empty(refusal("Q"));
}

Test(check_device, refuses_what_another_loop_device_reaches)
{
	make_disk();
	sh_ok("ln -s $P B.img && ln -s D.img C.img");
	attach_loop("B", NULL);
	assert_contains(refusal("D"), "p1 backs the loop device");
	cr_assert_str_empty(refusal("Q"));
	attach_loop("C", NULL);
	assert_contains(refusal("C"), "D.img also backs");
}

Test(check_device, refuses_a_read_only_device)
{
	make_disk();
	sh_ok("blockdev --setro $P");
	assert_contains(refusal("P"), "read-only");
}

Test(check_device, a_lock_keeps_off_other_runs_but_not_mkfs)
{
	struct block_device disk, first, second;
	struct fault fault = { 0 };
	int locks[2];

	make_disk();
	disk = resolve(getenv("D"));
	first = resolve(getenv("P"));
	second = resolve(getenv("Q"));
	locks[0] = device_lock(&first, &fault);
	locks[1] = device_lock(&second, &fault);
	cr_assert(locks[0] >= 0 && locks[1] >= 0, "%s", fault.text);
	cr_assert(device_lock(&first, &fault) < 0 && device_lock(&disk, &fault) < 0);
	assert_contains(fault.text, "another fiotree-run");
	cr_assert(!close(locks[0]) && !close(locks[1]) && device_lock(&disk, &fault) >= 0);
	cr_assert(device_lock(&second, &fault) < 0);
	sh_ok("mkfs.ext2 -q $P && mkdir m && mount $P m");
}

Test(check_device, describes_what_erasing_would_destroy)
{
	struct fault fault = { 0 };
	struct block_device device;
	struct device_facts facts;
	struct json_object *json;

	make_disk();
	device = resolve(getenv("D"));
	cr_assert_eq(device_describe(&device, &facts, &fault), 0, "%s", fault.text);
	cr_assert_str_empty(facts.signatures);
	sh_ok("mkswap -q $D && mkfs.ext4 -q -L $'home\\e' $Q");
	cr_assert_eq(device_describe(&device, &facts, &fault), 0, "%s", fault.text);
	cr_assert_str_eq(facts.signatures, sh_ok("echo \"swap, ext4 \\\"home?\\\" on $Q\""));
	cr_assert_str_eq(facts.scheduler, sh_ok("lsblk -drno SCHED $D"));
	assert_contains(facts.write_cache, "write ");
	json = device_to_json(&device, &facts);
	cr_assert_eq(json_int(json, "/size_bytes"), sh_number("blockdev --getsize64 $D"));
	cr_assert_null(json_at(json, "/model"));
	json_object_put(json);
}

/* Loop devices have no maker, so a made-up SCSI disk's attributes stand in for one's own. */
Test(check_device, reads_model_serial_and_firmware)
{
	struct block_device device = resolve(attach_loop("A", "1M"));
	struct fault fault = { 0 };
	struct device_facts facts;

	sh_ok("cd /sys/block/${A#/dev/} && mount -t tmpfs none $PWD && cd $PWD && mkdir device &&"
	      "echo 2048 >size && echo 'Disk 9   ' >device/model && echo 1B6Q >device/rev &&"
	      "printf '\\0\\x80\\0\\x08   S3Z9N' >device/vpd_pg80");
	cr_assert_eq(device_describe(&device, &facts, &fault), 0, "%s", fault.text);
	cr_assert_str_eq(facts.model, "Disk 9");
	cr_assert_str_eq(facts.serial, "S3Z9N");
	cr_assert_str_eq(facts.firmware, "1B6Q");
}

Test(check_device, finds_devices_in_each_form_of_argument)
{
	static const char *const forms[] = {
		"$A",
		"link",
		"a,b",
		"device=$A",
		"-Jdevice=$A",
		"-llogdev=$A,size=64m",
		"size=64m,logdev=link",
		"-j$A",
		"-qjlink",
		"--log=$A",
		"noatime,logdev=\\\"$A\\\",sync",
		"$(blkid -po export $A | grep ^UUID=)",
		"-Jdevice=$(blkid -po export $A | grep ^LABEL=)",
		"journal_dev=$(stat -c %r $A)",
		"journal_dev=0x$(stat -c %R $A)",
	};
	const char *harmless[] = { "-b", "4096", "-m", "uuid=1-2", "-L", "", "-", "A.img", NULL };
	const char *path = attach_loop("A", "16M"), *two[] = { path, "link", NULL, NULL };
	struct block_device found[1];
	struct fault fault = { 0 };

	sh_ok("ln -s $A link && ln -s $A a,b && mkfs.ext2 -q -L t$$ $A");
	for (size_t i = 0; i < sizeof(forms) / sizeof(*forms); i++) {
		const char *arguments[] = { "-q", sh_ok("printf %%s \"%s\"", forms[i]), NULL };

		cr_assert_eq(devices_in_arguments(arguments, found, 1, &fault), 1, "%s %s",
			     forms[i], fault.text);
		cr_assert_str_eq(found[0].path, path);
	}
	cr_assert_eq(devices_in_arguments(harmless, found, 1, &fault), 0);
	cr_assert_eq(devices_in_arguments(two, found, 1, &fault), 1);
	two[2] = attach_loop("B", "1M");
	cr_assert_eq(devices_in_arguments(two, found, 1, &fault), -1);
}

static bool stop_at_once(uint64_t done, uint64_t total, void *context)
{
	*(uint64_t *)context = total - done;
	return false;
}

Test(check_device, preconditioning_writes_every_block_in_each_pass)
{
	const char *sectors = "awk '{ print $7 }' /sys/block/${A#/dev/}/stat";
	struct block_device device = resolve(attach_loop("A", "9220K"));
	int64_t before = sh_number("%s", sectors);
	struct fault fault = { 0 };
	uint64_t left = 0;

	cr_assert_eq(device_precondition(&device, 1, NULL, NULL, &fault), 0, "%s", fault.text);
	sh_ok("cp A.img first");
	cr_assert_eq(device_precondition(&device, 2, NULL, NULL, &fault), 0, "%s", fault.text);
	cr_assert_eq(sh_number("%s", sectors) - before, 3 * 9220 * 2);
	/* No block of the second pass repeats another, nor one that the first pass left. */
	cr_assert_eq(sh_number("perl -e '$/ = \\4096; $seen{$_}++ while <>; print scalar %%seen' "
			       "first A.img"),
		     2 * 9220 / 4);
	cr_assert_eq(device_precondition(&device, 1, stop_at_once, &left, &fault), -1);
	cr_assert(left > 0 && strstr(fault.text, "stopped"));
	sh_ok("mkfs.ext2 -q $A && mkdir m && mount $A m");
	cr_assert_eq(device_precondition(&device, 1, NULL, NULL, &fault), -1);
	sh_ok("umount m && e2fsck -fn $A");
}
