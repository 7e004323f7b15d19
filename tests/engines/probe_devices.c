/* The probe on real loop devices, against sysfs, perf and requests of known position. */
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/probe/probe.h"
#include "tests/support/loop.h"
#include "tests/support/support.h"

SCRATCH_SUITE(probe);

#define WORK \
	"for i in {1..20}; do seq 5000 >m/$i; sync m/$i m/$i; done; seq 99999 >m/big; sync -f m"
#define MKFS_EXT4 "mkfs.ext4 -q -b 4096 -E lazy_itable_init=0,lazy_journal_init=0"
#define MOUNT_EXT4 "mkdir m && mount -o no_prefetch_block_bitmaps"

enum stat_column {
	WRITES = 5,
	WRITE_SECTORS = 7,
	FLUSHES = 16
};

static int64_t sysfs_total(const char *devices, enum stat_column column)
{
	return sh_number("for d in %s; do cat /sys/class/block/${d#/dev/}/stat; done |"
			 "awk '{ sum += $%d } END { print sum }'",
			 devices, column);
}

static struct probe *start(enum trace_level level)
{
	struct probe *probe = probe_new("m", level);

	cr_assert(probe);
	probe_start(probe);
	return probe;
}

static struct json_object *report_and_free(struct probe *probe)
{
	struct json_object *side = json_object_new_object(), *kept;

	probe_report(probe, side);
	probe_free(probe);
	kept = parse_json(json_object_to_json_string(side));
	json_object_put(side);
	return kept;
}

static struct json_object *finish(struct probe *probe)
{
	probe_stop(probe);
	return report_and_free(probe);
}

static void assert_unmeasured(struct json_object *side, const char *key, const char *why)
{
	cr_assert_null(json_at(side, sh_ok("echo /%s", key)));
	assert_contains(json_object_get_string(json_at(side, sh_ok("echo /%s_note", key))), why);
}

static int64_t traced_writes(struct json_object *side)
{
	return json_int(side, "/requests/sync_writes") + json_int(side, "/requests/async_writes");
}

/* Freezing keeps the filesystem still while both sides read their counters. */
static struct json_object *assert_matches_sysfs(const char *devices)
{
	int64_t writes, sectors, flushes;
	struct json_object *side;
	struct probe *probe;

	sh_ok("fsfreeze -f m");
	writes = sysfs_total(devices, WRITES);
	sectors = sysfs_total(devices, WRITE_SECTORS);
	flushes = sysfs_total(devices, FLUSHES);
	probe = start(TRACE_SEEKS);
	sh_ok("fsfreeze -u m; " WORK "; umount m");
	side = finish(probe);
	writes = sysfs_total(devices, WRITES) - writes;
	cr_assert_gt(writes, 40);
	cr_assert_eq(json_int(side, "/device/writes"), writes);
	cr_assert_eq(json_int(side, "/device/write_bytes"),
		     (sysfs_total(devices, WRITE_SECTORS) - sectors) * 512);
	cr_assert_eq(json_object_array_length(json_at(side, "/device/names")),
		     (size_t)sh_number("echo %s | wc -w", devices));
	cr_assert(traced_writes(side) >= 40 && traced_writes(side) <= writes);
	if (json_at(side, "/device/flushes")) {
		flushes = sysfs_total(devices, FLUSHES) - flushes;
		cr_assert_eq(json_int(side, "/device/flushes"), flushes);
		cr_assert_geq(traced_writes(side), writes - flushes);
	}
	cr_assert_eq(json_int(side, "/seeks/lost"), 0);
	cr_assert_geq(json_int(side, "/seeks/requests"), traced_writes(side));
	return side;
}

static void mount_ext4(void)
{
	attach_loop("A", "128M");
	sh_ok(MKFS_EXT4 " $A && " MOUNT_EXT4 " $A m && sync -f m");
}

Test(probe, counters_equal_sysfs_across_an_unmount)
{
	mount_ext4();
	cr_assert_gt(json_int(assert_matches_sysfs("$A"), "/device/flushes"), 20);
}

Test(probe, btrfs_sums_all_its_devices)
{
	attach_loop("A", "256M");
	attach_loop("B", "256M");
	sh_ok("mkfs.btrfs -q -d raid1 -m raid1 $A $B && mkdir m && mount -o device=$B $A m");
	assert_matches_sysfs("$A $B");
}

Test(probe, xfs_includes_an_external_log)
{
	attach_loop("A", "320M");
	attach_loop("B", "64M");
	sh_ok("mkfs.xfs -q -l logdev=$B $A && mkdir m && mount -o logdev=$B $A m");
	assert_matches_sysfs("$A $B");
}

Test(probe, ext4_includes_an_external_journal)
{
	attach_loop("A", "128M");
	attach_loop("B", "16M");
	sh_ok("mke2fs -q -b 4096 -O journal_dev $B && " MKFS_EXT4 " -J device=$B $A && " MOUNT_EXT4
	      " $A m");
	assert_matches_sysfs("$A $B");
}

Test(probe, a_partition_has_no_flushes_and_ignores_its_neighbour)
{
	struct json_object *side;
	struct probe *probe;

	attach_loop("A", "200M");
	add_partition("P", "A", 1, 100, 64);
	add_partition("Q", "A", 2, 1, 64);
	sh_ok(MKFS_EXT4 " $P && " MOUNT_EXT4 " $P m && sync -f m");
	probe = start(TRACE_SEEKS);
	sh_ok("dd if=/dev/zero of=$Q bs=4k count=50 oflag=direct");
	side = finish(probe);
	cr_assert_eq(json_int(side, "/device/writes"), 0);
	cr_assert_eq(traced_writes(side), 0);
	cr_assert_null(json_at(side, "/seeks/median_distance_bytes"));
	side = assert_matches_sysfs("$P");
	assert_unmeasured(side, "device/flushes", "whole disks");
	cr_assert_lt(json_int(side, "/seeks/points/0/1"), 64 * 2048);
}

Test(probe, write_kinds_equal_what_perf_records)
{
	struct json_object *side;
	struct probe *probe;

	mount_ext4();
	skip_unless(!sh("perf --version").status, "needs perf");
	sh_ok("mountpoint -q /sys/kernel/tracing || mount -t tracefs none /sys/kernel/tracing");
	sh_ok("fsfreeze -f m");
	probe = start(TRACE_WRITES);
	sh_ok("perf record -qaBN --no-bpf-event --synth=no -e block:block_rq_issue "
	      "--filter \"dev == $(($(stat -c '%%Hr << 20 | %%Lr' $A)))\" -- "
	      "bash -c 'fsfreeze -u m; " WORK "; umount m'");
	side = finish(probe);
	sh_ok("perf script -F trace:trace | awk '$2 ~ /W/ && $3 > 0 { print $2 }' >writes");
	cr_assert_eq(json_int(side, "/requests/sync_writes"), sh_number("grep -c S writes"));
	cr_assert_eq(json_int(side, "/requests/async_writes"), sh_number("grep -vc S writes"));
	cr_assert_eq(json_int(side, "/requests/metadata_writes"), sh_number("grep -c M writes"));
	/* The second fsync of each file has nothing to write, and only asks for a flush. */
	cr_assert_geq(json_int(side, "/device/writes") - traced_writes(side), 20);
	assert_unmeasured(side, "seeks", "tree_trace=seeks");
}

/* Reads `count` blocks straight from the device, hopping between CPUs every `stay` reads. */
static void read_blocks(int first, int step, int count, int stay)
{
	int fd = open(sh_ok("echo $A"), O_RDONLY | O_DIRECT | O_CLOEXEC), cpu = 0;
	void *block = aligned_alloc(4096, 4096);
	cpu_set_t allowed, one;

	cr_assert(fd >= 0 && block && !sched_getaffinity(0, sizeof(allowed), &allowed));
	for (int i = 0; i < count; i++) {
		if (i % stay == 0) {
			do
				cpu = (cpu + 1) % CPU_SETSIZE;
			while (!CPU_ISSET(cpu, &allowed));
			CPU_ZERO(&one);
			CPU_SET(cpu, &one);
			cr_assert(!sched_setaffinity(0, sizeof(one), &one));
		}
		if (pread(fd, block, 4096, (off_t)(first + i * step) * 4096) != 4096)
			cr_assert_fail("cannot read the device");
	}
	cr_assert(!sched_setaffinity(0, sizeof(allowed), &allowed) && !close(fd));
	free(block);
}

Test(probe, seeks_follow_requests_of_known_position_across_cpus)
{
	struct json_object *side;
	struct probe *probe;

	mount_ext4();
	sh_ok("fsfreeze -f m");
	probe = start(TRACE_SEEKS);
	read_blocks(1000, 1, 100, 1);
	read_blocks(1103, 4, 50, 1);
	read_blocks(1290, -9, 10, 1);
	side = finish(probe);
	sh_ok("fsfreeze -u m");
	cr_assert_eq(json_int(side, "/device/reads"), 160);
	cr_assert_eq(json_int(side, "/device/read_bytes"), 160 * 4096);
	cr_assert_eq(json_int(side, "/seeks/requests"), 160);
	cr_assert_eq(json_int(side, "/seeks/nonsequential"), 60);
	cr_assert_eq(json_int(side, "/seeks/backward"), 10);
	cr_assert_eq(json_int(side, "/seeks/median_distance_bytes"), 3 * 4096);
	cr_assert_eq(json_int(side, "/seeks/mean_distance_bytes"), (50 * 3 + 10 * 10) * 4096 / 60);
	cr_assert_eq(json_int(side, "/seeks/points/101/1"), 1107 * 8);
	cr_assert_eq(json_int(side, "/seeks/points/101/2"), 0);
}

Test(probe, requests_that_overflow_the_buffer_are_reported_as_lost)
{
	struct json_object *side;
	pid_t child;
	int status;

	mount_ext4();
	sh_ok("fsfreeze -f m");
	child = fork();
	if (!child) {
		struct probe *probe = probe_new("m", TRACE_SEEKS);

		side = json_object_new_object();
		probe_start(probe);
		raise(SIGSTOP);
		probe_stop(probe);
		probe_report(probe, side);
		_exit(json_object_to_file("side.json", side));
	}
	cr_assert_eq(waitpid(child, &status, WUNTRACED), child);
	read_blocks(0, 1, 15000, 15000);
	cr_assert(!kill(child, SIGCONT) && waitpid(child, &status, 0) == child && !status);
	sh_ok("fsfreeze -u m");
	side = read_json("side.json");
	cr_assert_gt(json_int(side, "/seeks/lost"), 0);
	cr_assert_eq(json_int(side, "/seeks/lost") + json_int(side, "/seeks/requests"), 15000);
	cr_assert_eq(json_object_array_length(json_at(side, "/seeks/points")), 2000);
}

Test(probe, traces_without_a_mounted_tracefs_and_mounts_nothing)
{
	const char *mounts;
	struct probe *probe;

	mount_ext4();
	sh("umount /sys/kernel/tracing");
	mounts = sh_ok("grep -c tracefs /proc/self/mountinfo; true");
	probe = start(TRACE_WRITES);
	cr_assert_str_eq(sh_ok(WORK "; grep -c tracefs /proc/self/mountinfo; true"), mounts);
	cr_assert_gt(traced_writes(finish(probe)), 0);
}

Test(probe, an_ordinary_user_gets_counters_and_a_reason)
{
	struct json_object *side;
	struct probe *probe;

	mount_ext4();
	cr_assert(!seteuid(65534));
	probe = start(TRACE_SEEKS);
	cr_assert(!seteuid(0));
	sh_ok(WORK);
	side = finish(probe);
	cr_assert_gt(json_int(side, "/device/writes"), 0);
	assert_unmeasured(side, "requests", "without root");
	assert_unmeasured(side, "seeks", "without root");
}

Test(probe, what_was_not_measured_is_null)
{
	struct json_object *side;

	assert_unmeasured(finish(start(TRACE_NONE)), "device", "cannot open m");
	need_root();
	sh_ok("mkdir m && mount -t tmpfs none m");
	side = finish(start(TRACE_SEEKS));
	assert_unmeasured(side, "device", "no block device");
	assert_unmeasured(side, "requests", "no block device");
	assert_unmeasured(side, "seeks", "no block device");
	sh_ok("umount m && rmdir m");
	mount_ext4();
	assert_unmeasured(finish(start(TRACE_NONE)), "requests", "tree_trace=writes");
	assert_unmeasured(report_and_free(probe_new("m", TRACE_WRITES)), "device", "ended before");
}

static struct json_object *count_20_fsyncs(const char *mkfs)
{
	struct probe *probe;

	mount_image("m", mkfs, "320M", "defaults");
	sh_ok("touch m/first; sync -f m");
	probe = start(TRACE_NONE);
	sh_ok("for i in {1..20}; do echo x >m/$i; sync m/$i; done; touch m/last; sync -f m");
	probe_before_unmount(probe);
	sh_ok("umount m");
	return finish(probe);
}

Test(probe, counts_journal_commits)
{
	struct json_object *side = count_20_fsyncs(MKFS_EXT4);
	const int64_t commits = json_int(side, "/filesystem/journal_commits");

	/* One for each fsync and the syncfs; on a slow machine the 5 s timer adds some. */
	cr_assert(commits >= 21 && commits < 30, "%ld", commits);
	cr_assert_eq(json_int(side, "/filesystem/fast_commits"), 0);
	cr_assert_null(json_at(side, "/filesystem/log_forces"));
}

Test(probe, counts_fast_commits)
{
	struct json_object *side = count_20_fsyncs(MKFS_EXT4 " -O fast_commit");

	cr_assert_gt(json_int(side, "/filesystem/fast_commits"), 10);
	cr_assert_lt(json_int(side, "/filesystem/journal_commits"), 10);
}

Test(probe, counts_log_forces)
{
	struct json_object *side = count_20_fsyncs("mkfs.xfs -q");
	const int64_t forces = json_int(side, "/filesystem/log_forces");

	cr_assert(forces >= 21 && forces < 40, "%ld", forces);
	cr_assert_null(json_at(side, "/filesystem/journal_commits"));
}

Test(probe, counts_btrfs_commits)
{
	const int64_t commits =
		json_int(count_20_fsyncs("mkfs.btrfs -q"), "/filesystem/transaction_commits");

	cr_assert(commits >= 1 && commits < 10, "%ld", commits);
}

Test(probe, counts_no_commits_without_a_journal)
{
	assert_unmeasured(count_20_fsyncs(MKFS_EXT4 " -O ^has_journal"), "filesystem",
			  "no commit counts");
}
