/* What a run does to the filesystems that the machine had mounted before it. */
#include "tests/plugins/matrix/e2e/running.h"

SCRATCH_SUITE(other_mounts);

#define WAITING_MATRIX                                                                  \
	"[matrix]\nrepeats = 1\ntype = ext4\nimage = 64M\ndrive = ssd\nphases = wait\n" \
	"[phase wait]\njob = command\nfio = tree_command=\"sh $HERE/wait\"\n"

/* The test's own namespace passes no unmounts on, like that of a container. */
Test(other_mounts, an_unmount_frees_the_disk_or_says_that_it_is_busy)
{
	mount_image("stick", "mkfs.ext4 -q", "16M", "defaults");
	mount_image("results", "mkfs.ext4 -q", "16M", "defaults");
	write_file("m.ini", WAITING_MATRIX);
	write_file("wait", "touch $HERE/started; until [ -e $HERE/go ]; do sleep 0.05; done");
	sh_ok("(HERE=$PWD " RUN " m.ini -o results/out; echo $? >status) >said 2>&1 &");
	sh_ok(AWAIT("test -e started"));
	sh_ok("umount stick");
	sh_ok(AWAIT("! grep -qs $PWD/stick /sys/block/loop*/loop/backing_file"));
	assert_contains(sh("umount results").err, "busy");
	sh_ok("touch go;" AWAIT("test -s status"));
	cr_assert_str_eq(sh_ok("cat status"), "0", "%s", sh_ok("cat said"));
	assert_nothing_left();
}
