/* fiotree-run --replay-cut */
#include "tests/plugins/matrix/e2e/running.h"

#define REPLAY "fiotree-run --replay-cut "
#define FORMAT_1 "$TOP/tests/plugins/matrix/fixtures/cuts-format-1.tar.xz"
/* Only the first file is synced, and the check asks for each. */
#define LOSES_THE_SECOND                                                                      \
	"[matrix]\nrepeats = 1\nseed = 1\ntype = ext4\nimage = 64M\ncuts = 6\n[phase save]\n" \
	"command = echo 1 >a && sync a . && for f in a b c d e; do "                          \
	"[ -e $f ] || echo 2 >$f; echo $f >>$FIOTREE_DONE; done; sleep 0.2\n"                 \
	"check = while read -r f; do cat $f || exit; done <$FIOTREE_DONE\n"

static void enter(void)
{
	scratch_enter();
	need_root();
}

TestSuite(replay, .init = enter, .fini = scratch_leave);

static void assert_refused(const char *damage, const char *complaint)
{
	struct outcome outcome;

	sh_ok("rm -rf bad && cp -a good bad && cd bad/cuts && %s", damage);
	outcome = sh(REPLAY "bad 1");
	cr_assert_eq(outcome.status, 2, "%s: %s", damage, outcome.out);
	assert_contains(outcome.err, complaint);
	sh_ok("! ls cut-1.*");
}

Test(replay, gives_the_broken_tree_and_runs_the_check)
{
	struct outcome first, second;

	run_matrix(LOSES_THE_SECOND, "", 0);
	sh_ok("mv " FIRST " good && rm -r out && mkdir a b");
	sh_ok("jq -e '.crash.first_failure | .lost == {number: 2, text: \"b\"} and .seed' "
	      "good/sample.json && jq .crash.first_failure.seed good/sample.json >seed");
	first = sh("cd a && " REPLAY "../good $(cat ../seed)");
	second = sh("cd b && " REPLAY "../good/cuts $(cat ../seed)");
	cr_assert_eq(first.status, 1, "%s", first.err);
	cr_assert_str_eq(first.out, second.out);
	assert_contains(first.out, "cat: b: No such file");
	assert_contains(first.out, "lost:     operation 2 of ");
	sh_ok("cmp a/cut-*.img b/cut-*.img && blkid a/cut-*.img | grep ext4");
	cr_assert_str_eq(sh_ok("head -n 2 a/cut-*.done; cd a/cut-*.tree && grep -H . *"),
			 "a\nb\na:1");

	for (const char *const *name =
		     (const char *[]){ "times", "done", "drive-1.log", "recording.json", NULL };
	     *name; name++) {
		sh_ok("echo %s >name", *name);
		assert_refused("truncate -s -8 $(cat ../../name)", "damaged");
		assert_refused("printf @ | dd of=$(cat ../../name) bs=1 seek=9 conv=notrunc",
			       "damaged");
		assert_refused("rm $(cat ../../name)", *name);
	}
	assert_refused("rm checksums.json", "lacks checksums.json");
	assert_refused("rm times && mkfifo times", "not a regular file");
	assert_contains(sh(REPLAY "good 99999999999").err, "has no cut");
	assert_nothing_left();
}

Test(replay, writes_through_no_symlink_and_over_no_file)
{
	sh_ok("tar xf " FORMAT_1 " && mkdir elsewhere && echo mine >file");
	sh_ok("ln -s file cut-1.img && ln -s elsewhere/new cut-2.img && ln -s elsewhere cut-3.tree");
	for (int seed = 1; seed <= 3; seed++)
		assert_contains(sh(REPLAY ". %d", seed).err, "File exists");
	cr_assert_str_eq(sh_ok("cat file; ls elsewhere"), "mine");
}

/* The figures and the images' sums are those that the release which wrote the fixture gives. */
Test(replay, a_recording_of_format_1_gives_the_same_cuts)
{
	struct outcome outcome;

	sh_ok("mkdir good && tar -C good -xf " FORMAT_1);
	assert_refused("truncate -s 8 times", "times is damaged");
	assert_refused("truncate -s -8 times", "times is damaged");
	assert_refused("truncate -s -1 drive-1.log", "damaged at byte");
	assert_refused("sed -i /fsync/d recording.json", "lacks fsync");
	outcome = sh(REPLAY "good 4");
	cr_assert_eq(outcome.status, 1, "%s", outcome.err);
	assert_contains(outcome.out, "0.006309 s into the job, of 0.006484 s");
	assert_contains(outcome.out, "e2fsck -fn: inconsistent");
	assert_contains(outcome.out, "8 finished: 2 whole, 0 empty, 6 partial, 0 missing");
	assert_contains(sh(REPLAY "good 6").out, "fsynced:  5, of which 5 lost; the first: qtis0");
	cr_assert_str_eq(sh_ok("sha256sum cut-[46].img | cut -c -16"),
			 "33bf472446e06a31\nd39aa38c10b2d407");
	assert_contains(sh(REPLAY "good 90").out, "the cut tore the superblock");
}
