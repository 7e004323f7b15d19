/* The shipped job files and the engines' help, as a fio user meets them. */
#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(job_files);

static void copy_smaller(void)
{
	sh_ok("mkdir t; for job in $TOP/jobs/*.fio; do sed -e 's/=gen:source$/&,entries=200/' "
	      "-e 's/=gen:cproject/&,entries=8/' -e 's/=10000/=200/' $job >${job##*/}; done");
}

Test(job_files, the_cycle_leaves_nothing_behind)
{
	copy_smaller();
	cr_assert_eq(sh_number("$FIO --directory=t cycle.fio | grep -c ': 200 entries in'"), 5);
	sh_ok("rmdir t");
}

Test(job_files, each_runs_by_itself)
{
	copy_smaller();
	sh_ok("for job in extract copy read delete spool spool build; do "
	      "FIOTREE_DIR=t $FIO $job.fio || exit; done");
	cr_assert_str_eq(sh_ok("ls t | xargs; t/fiotree-build/program"),
			 "fiotree-build fiotree-copy fiotree-spool\nbuilt");
}

Test(job_files, enghelp_and_the_manual_have_the_same_options)
{
	const char *help = sh_ok("$FIO --enghelp=libfiotree-delete.so |"
				 "sed -n 's/^\\(tree_[a-z_]*\\) *: ..*/\\1/p' | sort");

	assert_contains(help, "tree_settle");
	cr_assert_str_eq(help, sh_ok("sed -n 's/^| `\\(tree_[a-z_]*\\)` |.*/\\1/p' "
				     "$TOP/docs/*.md | sort -u"));
}
