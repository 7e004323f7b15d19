/* Emulated NVMe and SATA drives, by a partition and then whole. */
#include "tests/guest/stacks/stacks.h"

SCRATCH_SUITE(drives);

#define SETTINGS                                                    \
	ONE_PHASE "type = ext4\nmkfs = -J size=4\ntrace = writes\n" \
		  "sysfs = queue/read_ahead_kb=64 queue/scheduler=mq-deadline\n"

/* Names the drive $DISK, and gives it a GPT. The drivers find their drives in the background. */
static void partition(const char *find, const char *table)
{
	sh_ok(AWAIT("{ %s; } 2>/dev/null | grep -q ."), find, find);
	cr_assert(!setenv("DISK", sh_ok("basename $(%s)", find), 1));
	sh_ok("printf 'label: gpt\\n%s' | sfdisk -q /dev/$DISK", table);
}

static void run_on(const char *name)
{
	const char *device = sh_ok("rm -rf out; echo /dev/%s", name);
	const char *before = sh_ok("cat /sys/block/$DISK/queue/read_ahead_kb");
	const char *said =
		run_matrix(SETTINGS, sh_ok("echo --set device=%s --erase %s", device, device), 0);

	cr_assert(!strstr(said, "the kernel took"), "%s", said);
	cr_assert_str_eq(sh_ok("cat /sys/block/$DISK/queue/read_ahead_kb"), before);
}

static void run_on_whole_drive(void)
{
	run_on("$DISK");
	assert_jq(COUNTS_WRITES ", .device.flushes > 0, .device.reads * 512 <= .device.read_bytes",
		  ALL_SIDES, "true true true");
	cr_assert_str_eq(sh_ok("ls /dev | grep ^$DISK"), sh_ok("echo $DISK"));
	cr_assert_str_eq(sh_ok("wipefs -i -O TYPE /dev/$DISK"), "ext4");
}

#define NVME_WITH_SERIAL(serial) "grep -l " serial " /sys/block/nvme?n1/device/serial | cut -d/ -f4"

Test(drives, nvme)
{
	partition(NVME_WITH_SERIAL("PLAIN"), ",64M\\n,\\n");
	run_on("${DISK}p1");
	assert_jq(COUNTS_WRITES ", .device.flushes, .requests.sync_writes > 0", ALL_SIDES,
		  "true null true");
	run_on_whole_drive();
	assert_jq(".volume.devices[0] | .model, .serial", ALL_SAMPLES, "QEMU NVMe Ctrl PLAIN");
}

Test(drives, multipath_nvme_is_counted_on_its_paths)
{
	partition(NVME_WITH_SERIAL("TWIN"), ",64M\\n,\\n");
	run_on("${DISK}p1");
	assert_jq(".device, (.device_note | test(\"all partitions together\"))", ALL_SIDES,
		  "null true");
	sh_ok("sfdisk -q --delete /dev/$DISK 2");
	run_on("${DISK}p1");
	assert_jq(COUNTS_WRITES, ALL_SIDES, "true");
	run_on_whole_drive();
}

Test(drives, sata_shows_its_whole_model_and_firmware)
{
	partition("ls -d /sys/block/sda", ",64M\\n,\\n");
	write_file("bad.ini",
		   ONE_PHASE "type = ext4\ndevice = /dev/sda1\nsysfs = queue/nothing=1\n");
	assert_contains(sh(RUN " bad.ini --erase /dev/sda1 --dry-run 2>&1").out,
			"queue/nothing: No");
	run_on("sda1");
	assert_jq(COUNTS_WRITES, ALL_SIDES, "true");
	run_on_whole_drive();
	assert_jq(".volume.devices[0] | .model, .serial, .firmware", ALL_SAMPLES,
		  "A-model-name-of-29-characters SATA1 FW345678");
}
