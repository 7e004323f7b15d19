/* md and LVM, built by `setup` as the manual shows. */
#include "tests/guest/stacks/stacks.h"

SCRATCH_SUITE(volumes);

Test(volumes, md_raid_counts_writes_and_survives_a_crash)
{
	run_matrix(ONE_PHASE "type = ext4\ndevice = /dev/vda /dev/vdb /dev/vdc\ncrash = yes\n"
			     "fio = tree_fsync=file\n"
			     "setup = mdadm --create /dev/md7 --run --assume-clean --level=5 -n 3"
			     " --size=64M $FIOTREE_DEVICES >&2 && echo /dev/md7\n"
			     "teardown = mdadm --stop /dev/md7\n",
		   "--erase /dev/vda --erase /dev/vdb --erase /dev/vdc", 0);
	assert_jq(COUNTS_WRITES ", .device.names, .device.flushes, .filesystem.journal_commits > 9",
		  ALL_SIDES, "true [\"md7\"] null true");
	assert_jq(".phases[0].verified, .crash.consistent, .crash.fsynced_lost", ALL_SAMPLES,
		  "true true 0");
}

Test(volumes, lvm_counts_writes_and_shows_its_default_options)
{
	const char *said = run_matrix(
		ONE_PHASE "type = ext4\ndevice = /dev/vdd\nmount = data=ordered auto_da_alloc=0\n"
			  "sysfs = queue/read_ahead_kb=64\n"
			  "setup = vgcreate -q lab $FIOTREE_DEVICES &&"
			  " lvcreate -qy -L 64M -n one lab && echo /dev/lab/one\n"
			  "teardown = vgremove -qf lab\n",
		"--erase /dev/vdd", 0);

	cr_assert(!strstr(said, "not in effect"), "%s", said);
	assert_jq(COUNTS_WRITES ", .device.flushes, .device_note", ALL_SIDES, "true null null");
}
