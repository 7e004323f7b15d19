/* Phases of meta and mix under the runner: their caches, and their verification in any order. */
#include "tests/plugins/matrix/e2e/running.h"

SCRATCH_SUITE(changing);

Test(changing, a_mailbox_can_be_upgraded_and_renamed)
{
	run_matrix(FORTY_ENTRIES
		   "directory = .\nphases = maildir package rename\nfio = tree_files=10\n",
		   "", 0);
	assert_jq("[.phases[].verified]", FIRST "sample.json", "[true,true,true]");
}

static int64_t bytes_read_by(const char *phase)
{
	return sh_number("jq -s 'map(.device.read_bytes) | add' " FIRST "*-%s.stats.json*", phase);
}

Test(changing, cold_phases_read_what_a_walk_reads)
{
	need_root();
	run_matrix(
		"[matrix]\nrepeats = 1\ntype = ext4\nimage = 64M\nsource = gen:source,entries=3000,size=0\n"
		"phases = extract read stat chmod maildir\n"
		"[phase chmod]\nfio = tree_order=random numjobs=2 tree_shared=1\n"
		"[phase maildir]\nfio = tree_mix=read:1 tree_files=50 tree_file_size=8k\n",
		"", 0);
	assert_jq("[.phases[].cache] | unique", FIRST "sample.json", "[\"cold\"]");
	cr_assert_gt(bytes_read_by("read"), 500000);
	cr_assert_geq(bytes_read_by("stat"), bytes_read_by("read") * 9 / 10);
	cr_assert_geq(bytes_read_by("chmod"), bytes_read_by("read") * 9 / 10);
	cr_assert_geq(bytes_read_by("maildir"), 45 * 8192);
	sh_ok("! ls " FIRST "*.setup*");
}

Test(changing, a_phase_that_prepares_its_tree_is_cold_and_one_that_ramps_is_not)
{
	need_root();
	run_matrix(
		SMALL
		"type = ext4\nimage = 64M\nphases = stat read\n[phase read]\nfio = ramp_time=10ms\n",
		"", 0);
	assert_jq("[.phases[].cache]", FIRST "sample.json", "[\"cold\",\"warm\"]");
	cr_assert_gt(bytes_read_by("stat"), 0);
}
