/* `device` and --erase, on loop devices that the test made. */
#include "tests/plugins/matrix/e2e/running.h"
#include "tests/support/loop.h"

#define ON_DISK SMALL "type = ext4\nphases = extract\ndevice = disk\n"

SCRATCH_SUITE(devices);

/* The link `name` leads to a device that holds a filesystem called precious. */
static void make_disk(const char *name)
{
	sh_ok("ln -s %s %s && mkfs.ext4 -q -L precious %s", attach_loop(name, "48M"), name, name);
}

static void assert_untouched(const char *name)
{
	cr_assert_str_eq(sh_ok("blkid -p -s LABEL -o value %s", name), "precious");
}

Test(devices, only_a_device_that_erase_names_is_formatted)
{
	const char *message;

	make_disk("disk");
	make_disk("other");
	message = run_matrix(ON_DISK, "", 2);
	assert_contains(message, "48 MiB, holding ext4 \"precious\"");
	assert_contains(message, "add --erase /dev/loop");
	run_matrix(ON_DISK, "--erase other", 2);
	run_matrix(ON_DISK, "--erase disk --dry-run", 0);
	assert_untouched("disk");
	run_matrix(ON_DISK, "--erase $(readlink disk)", 0);
	assert_jq(".cells[0] | [.target, .devices[0].size_bytes]", "out/manifest.json",
		  "[\"device\",50331648]");
	cr_assert_str_empty(sh("blkid -p -s LABEL -o value disk").out);
	assert_untouched("other");
}

Test(devices, a_busy_device_stops_the_run_before_any_cell)
{
	const char *text = SMALL "type = ext4\n[on a]\ndevice = disk\n[on b]\ndevice = busy\n";

	make_disk("disk");
	make_disk("busy");
	sh_ok("mkdir m && mount busy m");
	assert_contains(run_matrix(text, "--erase disk --erase busy", 2), "mounted");
	assert_untouched("disk");
	sh_ok("test ! -e out");
}

Test(devices, arguments_and_setup_cannot_smuggle_one_in)
{
	make_disk("log");
	write_file("notes", "mine");
	assert_contains(run_matrix(SMALL "type = xfs\nmkfs = -l logdev=log\n", "", 2), "--erase");
	assert_contains(run_matrix(SMALL "type = ext4\nmount = journal_path=log\n", "", 2),
			"--erase");
	assert_contains(run_matrix(SMALL "type = ext4\n", "--set export=$PWD/log", 2), "--erase");
	assert_contains(run_matrix(SMALL "type = btrfs\nmkfs = notes\n", "", 2),
			"overwrite the file");
	assert_contains(run_matrix(SMALL "type = ext4\nsetup = readlink log\n", "", 1), "--erase");
	assert_untouched("log");
}

Test(devices, an_external_log_works_once_it_is_named)
{
	sh_ok("ln -s %s log", attach_loop("log", "128M"));
	run_matrix(SMALL "type = xfs\nphases = extract\n",
		   "--set \"mkfs=-l logdev=$PWD/log\" --set mount=logdev=$PWD/log --erase log", 0);
	assert_jq(".phases[0].verified", FIRST "sample.json", "true");
}

Test(devices, values_never_pass_through_a_shell)
{
	need_root();
	run_matrix(SMALL "type = ext4\nphases = extract\nmkfs = -L \"$(touch x);a b\"\n", "", 0);
	assert_jq(".cells[0].mkfs[4]", "out/manifest.json", "$(touch x);a b");
	sh_ok("test ! -e x");
}

Test(devices, preconditioning_happens_once_and_mkfs_keeps_it)
{
	make_disk("disk");
	assert_contains(run_matrix(ON_DISK "precondition = 1\n", "--erase disk", 0),
			"preconditioning");
	assert_contains(sh_ok("jq -c .cells[0].mkfs out/manifest.json"), "nodiscard");
	cr_assert(sh_number("gzip -1 <disk.img | wc -c") > 32 << 20);
	sh_ok("rm -r " FIRST " && " RUN " m.ini -o out --resume --erase disk 2>said &&"
	      "! grep preconditioning said");
}

Test(devices, resume_refuses_another_disk)
{
	make_disk("disk");
	make_disk("other");
	run_matrix(ON_DISK, "--erase disk", 0);
	sh_ok("rm -r " FIRST " && ln -sfn other disk");
	assert_contains(run_matrix(ON_DISK, "--erase disk --resume", 2), "the disk");
	assert_untouched("other");
}

/* No kernel can cut off a whole device that has no journal. */
Test(devices, a_crash_check_that_cannot_be_made_keeps_the_timed_figures)
{
	make_disk("disk");
	assert_contains(
		run_matrix(ON_DISK "mkfs = -O ^has_journal\ncrash = yes\n", "--erase disk", 0),
		"warning: no crash check: ");
	assert_jq("[.status, .crash, (.warnings | any(test(\"no journal\")))]", FIRST "sample.json",
		  "[\"ok\",null,true]");
	assert_jq(".entries.total", FIRST "1-extract.stats.json", "120");
	assert_contains(sh_ok("fiotree-report out"), "no crash check");
}

#define AS_EXPORT SMALL "type = ext4\nphases = extract read\n"

Test(devices, an_export_that_is_mounted_nowhere_else_starts_cold)
{
	make_disk("disk");
	run_matrix(AS_EXPORT, "--set export=$PWD/disk --erase disk", 0);
	assert_jq(".phases[].cache", FIRST "sample.json", "cold cold");
	assert_jq("[.settle, .device.read_bytes >= .bytes]", FIRST "2-read.stats.json",
		  "[\"umount\",true]");
	assert_untouched("disk");
	cr_assert_str_eq(sh_ok("mkdir m && mount disk m && ls -A m"), "lost+found");
}

Test(devices, an_export_is_never_preconditioned)
{
	make_disk("disk");
	assert_contains(run_matrix(AS_EXPORT "precondition = 1\n",
				   "--set export=$PWD/disk --erase disk", 2),
			"refuses precondition");
	assert_untouched("disk");
}
