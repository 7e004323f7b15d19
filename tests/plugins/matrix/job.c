/* Job files stay on the target. */
#include "plugins/matrix/plan/job.h"
#include "tests/support/support.h"

#define ON_TARGET "[j]\ndirectory=${FIOTREE_DIR}\n"

Test(job, refuses_every_way_off_the_target)
{
	static const char *const texts[] = {
		"[j]\nsize=1m\n",
		"[j]\nfilename=here\n",
		"[j]\ndirectory=/tmp\n",
		"[j]\n  directory = /tmp ; ${FIOTREE_DIR}\n",
		"[j]\ndirectory=${FIOTREE_DIR}/../x\n",
		"[j]\ndirectory=${FIOTREE_DIR}x\n",
		"[j]\ndirectory=${FIOTREE_DIR}:/tmp\n",
		"[j]\ndirectory=${FIOTREE_DIR}/${UP}\n",
		"[j]\ndirectory=\n",
		"[global]\nfilename=/dev/sda\n" ON_TARGET,
		"[early]\nsize=1m\n[global]\ndirectory=${FIOTREE_DIR}\n[late]\n",
		ON_TARGET "[second]\nsize=1m\n",
		ON_TARGET "filename=a:../b\n",
		ON_TARGET "filename=${HOME}/a\n",
		ON_TARGET "filename_format=../$jobname\n",
		ON_TARGET "name=../../x\n",
		ON_TARGET "name=.\nfilename_format=.$jobname/x\n",
		ON_TARGET "opendir=/home\n",
		ON_TARGET "read_iolog=trace\n",
		ON_TARGET "ioengine=libblkio\nlibblkio_path=disk\n",
		ON_TARGET "ioengine=rbd\nrbdname=image\n",
		ON_TARGET "ioengine=nfs\nnfs_url=share\n",
		ON_TARGET "profile=tiobench\n",
		ON_TARGET "ioscheduler=none\n",
		ON_TARGET "write_iolog=/etc/passwd\n",
		ON_TARGET "include more.fio\n",
		ON_TARGET "${OPTION}=/dev/sda\n",
		ON_TARGET "tree_stats=/x\n",
		"[../x]\ndirectory=${FIOTREE_DIR}\n",
		"[global]\ndirectory=${FIOTREE_DIR}\n",
	};

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		struct job_file job = { .path = "own.fio", .text = texts[i] };
		struct fault fault = { 0 };

		cr_assert(job_parse(&job, &fault), "accepted:\n%s", texts[i]);
		assert_contains(fault.text, "own.fio");
	}
}

Test(job, names_what_fio_would_not_read_as_meant)
{
	static const char *const cases[][2] = {
		{ "directory=\"${FIOTREE_DIR}\"", "quotes" },
		{ "filename='${FIOTREE_DIR}/a'", "quotes" },
		{ "directory=\u201c${FIOTREE_DIR}\u201d", "quotes" },
		{ "directory=$FIOTREE_DIR", "braces" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct job_file job = { .path = "own.fio",
					.text = pool_printf("[j]\n%s\n", cases[i][0]) };
		struct fault fault = { 0 };

		cr_assert(job_parse(&job, &fault));
		assert_contains(fault.text, cases[i][1]);
	}
}

Test(job, refuses_options_that_would_not_arrive_as_written)
{
	static const char *const options[] = { "bs=4k\n[x]", "tree_command=a;b", "tree_name=a#b",
					       "filename=x", "include x",	 "[x]",
					       "=4k" };

	for (size_t i = 0; i < COUNT_OF(options); i++) {
		struct fault fault = { 0 };

		cr_assert(job_check_added(options[i], "here", &fault), "accepted %s", options[i]);
	}
}

Test(job, options_reach_each_job_that_can_take_them)
{
	struct job_file job = {
		.path = "own.fio",
		.text = "[a]\nfilename=${FIOTREE_DIR}/f\n[b]\nioengine=libfiotree-read.so"
	};
	const struct words options = words_split("bs=8k tree_fsync=all", " ");
	struct fault fault = { 0 };

	cr_assert(!job_parse(&job, &fault), "%s", fault.text);
	cr_assert_null(job.workload);
	cr_assert_str_eq(job_compose(&job, "/t", &options),
			 "[a]\nfilename=/t/f\n\n; set by fiotree-run\nbs=8k\n"
			 "[b]\nioengine=libfiotree-read.so\n; set by fiotree-run\n"
			 "directory=/t\nbs=8k\ntree_fsync=all\n");
}
