/* Whatever meta and mix do, and wherever they stop, the tree verifies; and damage does not. */
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/random.h"
#include "core/verify/verify.h"
#include "core/workloads/remove.h"
#include "core/workloads/workload.h"
#include "tests/support/support.h"

SCRATCH_SUITE(changes);

#define WHOLE_PASS 0

static const char *const all_jobs[] = {
	"meta tree_op=stat",
	"meta tree_op=lookup",
	"meta tree_op=chmod",
	"meta tree_op=utime",
#ifdef TEST_OS_linux
	"meta tree_op=open",
	"meta tree_op=setxattr",
	"meta tree_op=getxattr",
#endif
	"meta tree_op=rename",
	"meta tree_op=move",
	"meta tree_op=link",
	"meta tree_op=rename tree_order=random",
	"meta tree_op=move tree_order=random",
	"mix tree_mix=package tree_files=20",
	"mix tree_mix=maildir tree_files=12",
	"mix tree_mix=create:1,link:1,unlink:2,move:1,rename:1,write:1,chmod:1 tree_files=12",
};

struct finished_job {
	struct config config;
	uint64_t marked;
	struct fault refusal;
};

static bool is_never_wanted(void *context)
{
	(void)context;
	return false;
}

/* `text` is a workload and its options. It takes as many passes as `steps` needs. */
static struct finished_job try_job(const char *text, uint64_t steps)
{
	const struct words words = words_split(text, " "),
			   options = { words.item + 1, words.count - 1 };
	const struct workload *workload = workload_find(words.item[0]);
	struct finished_job job;
	struct fault fault = { 0 };
	struct task task = { .config = &job.config,
			     .directory = open(".", O_RDONLY | O_DIRECTORY),
			     .tree_name = "tree",
			     .fault = &fault,
			     .interruption = { is_never_wanted } };

	cr_assert_eq(config_parse(&job.config, workload, &options, &fault), 0, "%s", fault.text);
	job.config.directory = ".";
	task_open(&task, workload);
	job.refusal = fault;
	for (uint64_t done = 0; !fault.code && (steps ? done < steps : workload->more(&task));
	     done++) {
		if (!workload->more(&task))
			cr_assert_eq(workload->restart(&task), 0);
		cr_assert_geq(workload->perform(&task), 0, "%s: %s", text, fault.text);
	}
	job.marked = task.marked;
	task_close(&task, workload);
	close(task.directory);
	return job;
}

static struct finished_job run_job(const char *text, uint64_t steps)
{
	const struct finished_job job = try_job(text, steps);

	cr_assert_eq(job.refusal.code, 0, "%s: %s", text, job.refusal.text);
	return job;
}

static void make_tree(const char *source)
{
	struct fault fault = { 0 };

	cr_assert_eq(tree_create(".", "tree", source, &fault), 0, "%s", fault.text);
}

/* What the runner's two checks say; "" if the tree is right. */
static const char *objection(const char *source, const struct finished_job *job)
{
	const struct expected_tree expected = { .source = source, .altered = true };
	struct fault fault = { 0 };

	if (verify_tree("tree", &expected, &fault) ||
	    job->config.workload->verify(&job->config, "tree", job->marked, &fault))
		cr_assert_str_not_empty(fault.text);
	return pool_printf("%s", fault.text);
}

static void run_random_jobs(const char *source, uint64_t seed, int count)
{
	struct fault fault = { 0 };

	make_tree(source);
	for (int i = 0; i < count; i++) {
		const char *text = all_jobs[random_below(&seed, COUNT_OF(all_jobs))];
		const uint64_t steps =
			random_below(&seed, 3) ? random_below(&seed, 400) : WHOLE_PASS;
		const struct finished_job job = run_job(text, steps);
		const char *said = objection(source, &job);

		cr_assert_str_empty(said, "job %d, %s, %d steps: %s", i, text, (int)steps, said);
	}
	cr_assert_eq(tree_remove(".", "tree", &fault), 0, "%s", fault.text);
}

Test(changes, any_sequence_of_jobs_leaves_a_tree_that_verifies)
{
	run_random_jobs("gen:source,entries=120,size=0-5k", 1, 60);
	run_random_jobs("gen:deep,entries=60,depth=15", 2, 40);
}

Test(changes, so_does_one_on_links_fifos_and_odd_names)
{
	sh_ok("mkdir -p s/tmp s/a/b s/empty; cd s; echo 1 >a/one; ln a/one a/b/two; ln -s a link;"
	      "ln -s /nowhere a/dangling; mkfifo a/fifo; echo 2 >'a/b/with space'; : >tmp/new;"
	      "echo 3 >$(printf %%0255d 0); echo 4 >a/fixed; chmod 444 a/fixed;"
	      "mkdir fiotree-mix my-fiotree-mix.0; echo 5 >fiotree-mix/1,S=9; echo 6 >my-fiotree-mix.0/x;"
	      "echo 7 >a.fiotree-linked; echo 8 >fiotree-status; echo 9 >.fiotree-new;"
	      "touch -d @1100000000 a/one a/fixed; tar cf ../s.tar .");
	run_random_jobs("s.tar", 3, 120);
}

Test(changes, so_does_one_with_more_folders_than_descriptors)
{
	cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 100, 100 }), 0);
	run_random_jobs("gen:pkgsrc,entries=500", 4, 30);
	run_random_jobs("gen:deep,entries=300,depth=150", 5, 12);
}

#define LISTING "find tree -printf '%%p %%y %%s %%m %%T@\\n' | sort"

Test(changes, a_source_with_a_reserved_name_is_refused_before_any_change)
{
	static const char *const names[] = { "a.fiotree-renamed",     "d/a.fiotree-link",
					     "a.fiotree-new",	      "d/A.FIOTREE-OLD",
					     "d/fiotree-moved",	      "fiotree-mix.0",
					     "d/fiotree-mix.maildir", "fiotree-status.0" };
	static const char *const jobs[] = { "meta tree_op=rename",  "meta tree_op=move",
					    "meta tree_op=link",    "mix tree_mix=package",
					    "mix tree_mix=maildir", "mix tree_mix=stat:1" };

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		struct finished_job job;
		const char *before;

		sh_ok("rm -rf s tree; mkdir -p s/d; echo 1 >s/a; echo 2 >s/%s; tar cf s.tar -C s .",
		      names[i]);
		make_tree("s.tar");
		before = sh_ok(LISTING);
		for (size_t j = 0; j < COUNT_OF(jobs); j++)
			assert_contains(try_job(jobs[j], WHOLE_PASS).refusal.text,
					pool_printf("its entry %s has a name", names[i]));
		cr_assert_str_eq(sh_ok(LISTING), before);
		job = run_job("meta tree_op=chmod", WHOLE_PASS);
		cr_assert_str_empty(objection("s.tar", &job));
	}
}

#ifdef TEST_OS_linux
Test(changes, so_is_one_with_the_reserved_attribute)
{
	make_tree("gen:flat,entries=3");
	run_job("meta tree_op=rename", WHOLE_PASS);
	sh_ok("setfattr -n user.fiotree -v mine tree/*");
	assert_contains(try_job("meta tree_op=setxattr", WHOLE_PASS).refusal.text, "user.fiotree");
	assert_contains(try_job("meta tree_op=getxattr", WHOLE_PASS).refusal.text, "user.fiotree");
	cr_assert_eq(sh_number("getfattr -d tree/* | grep -c mine"), 3);
}
#endif

Test(changes, damage_and_lost_changes_are_found)
{
	static const char source[] = "gen:spool,entries=4,per_folder=4,size=3000";
	static const struct {
		const char *job, *damage, *said;
	} cases[] = {
		{ "meta tree_op=rename", "mv $file ${file%.*}", "has 4 entries that show" },
		{ "meta tree_op=rename", "cp $file ${file%.*}", "should not be there" },
		{ "meta tree_op=rename", "rm $file", "is missing" },
		{ "meta tree_op=move", "mv $file ${file%/*/*}", "but the job left 5" },
		{ "meta tree_op=chmod", "chmod g-x $file", "but the job left 4" },
		{ "meta tree_op=chmod", "chmod o+x $file", "has mode" },
		{ "meta tree_op=utime", "touch $file", "but the job left 5" },
#ifdef TEST_OS_linux
		{ "meta tree_op=setxattr", "setfattr -x user.fiotree $file", "but the job left 5" },
#endif
		{ "meta tree_op=link", "rm ${file%.fiotree-link}.fiotree-link",
		  "but the job left 4" },
		{ "meta tree_op=link", "ln $file outside", "outside the tree" },
		{ "mix tree_mix=package", "printf torn | dd of=$file bs=1 seek=2000 conv=notrunc",
		  "other content" },
		{ "mix tree_mix=package", ": >$file", "has 0 bytes" },
		{ "mix tree_mix=package", "touch $file", "has 3 upgraded files" },
		{ "mix tree_mix=maildir tree_files=3", "rm $(ls tree/*/cur/* | head -1)",
		  "has 2 files" },
		{ "mix tree_mix=maildir tree_files=3", "truncate -s -1 tree/*/cur/*",
		  "does not hold" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct finished_job job;

		make_tree(source);
		job = run_job(cases[i].job, WHOLE_PASS);
		cr_assert_str_empty(objection(source, &job));
		sh_ok("file=$(find tree -type f " NO_TOKEN " | head -1); %s", cases[i].damage);
		assert_contains(objection(source, &job), cases[i].said);
		sh_ok("rm -rf tree outside");
	}
}

Test(changes, weights_that_make_no_sense_are_refused_by_name)
{
	static const char *const cases[][2] = {
		{ "tree_mix=maildri", "'maildri' is not maildir, package" },
		{ "tree_mix=stat", "as in stat:3" },
		{ "tree_mix=stat:", "as in stat:3" },
		{ "tree_mix=stat:-1", "'stat:-1' needs a weight" },
		{ "tree_mix=stat:1.5", "'stat:1.5' needs a weight" },
		{ "tree_mix=stat:99999999999999999999", "needs a weight" },
		{ "tree_mix=stat:1,stat:2", "stat has two weights" },
		{ "tree_mix=stat:0", "a weight above 0" },
		{ "tree_mix=", "a weight above 0" },
		{ "tree_mix=create:2,unlink:1|time_based|runtime=1", "must equal" },
		{ "tree_mix=unlink:1|number_ios=2g", "would unlink more" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct words options = words_split(cases[i][0], "|");
		struct fault fault = { 0 };
		struct config config;

		cr_assert_eq(config_parse(&config, &workload_mix, &options, &fault), -1);
		assert_contains(fault.text, cases[i][1]);
	}
}
