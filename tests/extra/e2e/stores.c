/* Filesystems whose servers the ordinary tests do not have: an S3 store, and zfs-fuse. */
#include "tests/plugins/matrix/e2e/running.h"

SCRATCH_SUITE(stores);

/* The manual's own example, in a network namespace where only the test's server listens. */
Test(stores, an_s3_store_has_every_file_when_the_clock_stops)
{
	need_root();
	sh_ok("mkdir -p store/bucket && sed -n '/^    .matrix.$/,/^$/s/^    //p'"
	      " $TOP/docs/filesystems.md | sed -n '/^export = s3/,/^$/p' >described");
	write_file("m.ini",
		   sh_ok("echo '" FORTY_ENTRIES
			 "timeout = 100\nphases = extract chmod count read'; cat described;"
			 " echo '[phase count]\ncommand = find $FIOTREE_HOME/store -type f"
			 " -path \"*/fiotree/*\" ! -name \".fiotree*\" >$FIOTREE_HOME/stored'"));
	write_file("run",
		   "ip link set lo up\n"
		   "$BUILD/conda/bin/rclone serve s3 store --config= --addr 127.0.0.1:9000"
		   " --auth-key dummy,dummy & trap \"kill $!\" EXIT\n"
		   "export RCLONE_CONFIG= RCLONE_CONFIG_S3_TYPE=s3 RCLONE_CONFIG_S3_PROVIDER=Other"
		   " RCLONE_CONFIG_S3_ENDPOINT=http://127.0.0.1:9000"
		   " RCLONE_CONFIG_S3_ACCESS_KEY_ID=dummy RCLONE_CONFIG_S3_SECRET_ACCESS_KEY=dummy"
		   " RCLONE_VFS_WRITE_BACK=1s\n"
		   "unset AWS_CA_BUNDLE http_proxy HTTP_PROXY\n" AWAIT(
			   "ss -Hltn | grep -q :9000") "\n" RUN " m.ini -o out\n");
	sh_ok("unshare --net bash -e run");
	assert_jq(".phases[] | [.status, .verified]", FIRST "sample.json",
		  "[\"ok\",true] [\"skipped\",null] [\"ok\",null] [\"ok\",true]");
	cr_assert_eq(sh_number("wc -l <stored"),
		     sh_number("jq .entries.file " FIRST "1-extract.stats.json"));
	assert_jq(".settle_note, .device", FIRST "1-extract.stats.json", "null null");
	cr_assert_str_eq(sh_ok("find store -type f"), "");
	assert_nothing_left();
}

Test(stores, zfs_gets_cold_phases_device_counters_and_power_cuts)
{
	need_root();
	write_file("m.ini", FORTY_ENTRIES "phases = extract read\ntype = zfs\nimage = 128M\n"
					  "drive = ssd\ncrash = extract\ncuts = 2\nseed = 1\n");
	sh_ok("mount -t tmpfs scratch /var/lib && PATH=$BUILD/zfs-fuse/sbin:$PATH"
	      " LD_LIBRARY_PATH=$BUILD/zfs-fuse/lib/x86_64-linux-gnu " RUN " m.ini -o out");
	assert_jq(".phases[].cache, .phases[0].verified, .crash.cuts", FIRST "sample.json",
		  "cold cold true 2");
	assert_jq(".device.write_bytes >= .bytes", FIRST "1-extract.stats.json", "true");
	assert_jq(".device.read_bytes >= .bytes", FIRST "2-read.stats.json", "true");
	assert_nothing_left();
}
