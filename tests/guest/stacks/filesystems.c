/* Filesystems that the machine's own kernel may lack. */
#include "tests/guest/stacks/stacks.h"

SCRATCH_SUITE(filesystems);

Test(filesystems, f2fs_runs_the_whole_cycle)
{
	const char *said = run_matrix(
		FORTY_ENTRIES "type = f2fs\nimage = 256M\nmount = fsync_mode=strict nodiscard\n",
		"", 0);

	cr_assert(!strstr(said, "not in effect"), "%s", said);
	assert_jq("[.phases[].verified]", ALL_SAMPLES, "[true,true,null,true]");
	assert_jq(COUNTS_WRITES, ALL_SIDES, "true");
}

Test(filesystems, those_without_modes_and_owners_verify)
{
	const char *said = run_matrix(
		ONE_PHASE "device = /dev/vde\nmount = umask=022\n[fs vfat]\ntype = vfat\n"
			  "[fs exfat]\ntype = exfat\n[fs ntfs]\ntype = ntfs\nmkfs = -F -Q\n",
		"--erase /dev/vde", 0);

	cr_assert(!strstr(said, "not in effect"), "%s", said);
	assert_jq(".phases[0].verified", ALL_SAMPLES, "true true true");
	assert_jq(COUNTS_WRITES, ALL_SIDES, "true true true");
}

/* On the guest's own loopback, with the default root_squash. */
static void start_nfs_server(void)
{
	sh_ok("mkfs.ext4 -q /dev/vdf && mkdir -p served /var/lib/nfs && mount /dev/vdf served &&"
	      " chmod 1777 served && touch /var/lib/nfs/{etab,rmtab} &&"
	      " modprobe nfsd && mount -t nfsd nfsd /proc/fs/nfsd &&"
	      " exportfs -i -o rw,no_subtree_check,fsid=0 127.0.0.1:$PWD/served &&"
	      " rpc.mountd -N 3 && rpc.nfsd -N 3 -G 10 -L 10 -H 127.0.0.1 4");
}

Test(filesystems, nfs_with_root_squash_verifies_and_tells_its_true_options)
{
	start_nfs_server();
	run_matrix(ONE_PHASE "type = nfs\nexport = 127.0.0.1:/\n"
			     "mount = nfsvers=4.1 tcp actimeo=0 hard rsize=4194304\n",
		   "", 0);
	assert_jq(".phases[0].verified", ALL_SAMPLES, "true");
	assert_jq("[.warnings[] | select(test(\"not in effect\")) | sub(\"[0-9]+$\"; \"N\")]",
		  ALL_SAMPLES,
		  "[\"the mount option rsize=4194304 is not in effect: the kernel uses rsize=N\"]");
	assert_jq(".device", ALL_SIDES, "null");
	cr_assert_str_eq(sh_ok("ls served"), "lost+found");
	sh_ok("rpc.nfsd 0 && exportfs -ua");
}

Test(filesystems, a_cifs_password_is_in_no_message_or_result)
{
	write_file("m.ini", ONE_PHASE "type = cifs\nexport = //127.0.0.1/share\n"
				      "mount = ip=127.0.0.1 username=lab password=hunter2\n");
	cr_assert(sh(RUN " m.ini --output out >said 2>&1").status == 1);
	assert_contains(sh_ok("cat said"), "password=***");
	cr_assert(sh("grep -r hunter2 said out").status == 1);
}
