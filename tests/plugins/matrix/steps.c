/* The plan reads the table of workloads: options, trees and room. */
#include <stdlib.h>

#include "tests/plugins/matrix/planning.h"

#define HUNDRED "[matrix]\ntype = ext4\nsource = gen:flat,entries=100\n"

SCRATCH_SUITE(steps);

/* With own.fio, a job of fio's own engine, and c.fio, a command in the tree of extract. */
static struct plan *plan_with_own_jobs(const char *phases, const char *more)
{
	const char *here = sh_ok("pwd");

	write_file("own.fio", "[own]\ndirectory=${FIOTREE_DIR}\nrw=write\nsize=1m\n");
	write_file("c.fio", "[c]\nioengine=libfiotree-command.so\ntree_command=rm 1*\n");
	return plan_of(pool_printf(HUNDRED "phases = %s\n[phase own]\njob = %s/own.fio\n"
					   "[phase c]\njob = %s/c.fio\n%s",
				   phases, here, here, more),
		       NULL);
}

static uint64_t inodes_for(const char *phases, const char *more)
{
	const struct plan *plan = plan_with_own_jobs(phases, more);

	return cell_need(plan, plan->cells).inodes;
}

Test(steps, room_is_for_the_trees_that_exist_together)
{
	const char *second = "[phase second]\njob = extract\nfio = tree_name=second\n";

	cr_assert_eq(inodes_for("extract copy delete", "[matrix]\nfio = numjobs=3\n"), 600);
	cr_assert_eq(inodes_for("extract delete tool-tar", ""), 100);
	cr_assert_eq(inodes_for("extract own copy", ""), 200);
	cr_assert_eq(inodes_for("extract c copy", ""), 200);
	cr_assert_eq(inodes_for("extract own second", second), 200);
	cr_assert_eq(inodes_for("extract read second", second), 200);
	cr_assert_eq(inodes_for("extract delete second", second), 100);
	/* A command may have emptied it, and a cell is skipped only if it certainly cannot fit. */
	cr_assert_eq(inodes_for("extract tool-rm second", second), 100);
}

static bool last_step_rechecks(const char *phases)
{
	const struct plan *plan = plan_with_own_jobs(phases, "");

	return plan->cells->steps[plan->phase_count - 1].rechecks_origin;
}

Test(steps, a_tree_is_compared_again_after_a_job_that_may_have_changed_it)
{
	cr_assert(last_step_rechecks("extract c read"));
	cr_assert(last_step_rechecks("extract c copy"));
	cr_assert(last_step_rechecks("extract own read"));
	cr_assert(last_step_rechecks("extract tool-cp read"));
	cr_assert(!last_step_rechecks("extract copy read"));
	cr_assert(!last_step_rechecks("own extract read"));
	cr_assert(!last_step_rechecks("extract tool-rm tool-tar read"));
}

Test(steps, a_phase_prepares_the_matrixs_source_unless_its_tree_is_there)
{
	static const struct {
		const char *phases;
		bool prepares;
	} cases[] = { { "stat", true },
		      { "own stat", true },
		      { "extract delete stat", true },
		      { "extract stat", false },
		      { "rename stat", false },
		      { "c stat", false },
		      { "extract maildir stat", false } };

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct plan *plan = plan_with_own_jobs(cases[i].phases, "");
		const struct step *last = &plan->cells->steps[plan->phase_count - 1];

		cr_assert_eq(last->prepares, cases[i].prepares, "%s", cases[i].phases);
		cr_assert(last->prepares ? last->tree->summary.entries == 100 : !last->tree);
	}
	cr_assert_str_eq(plan_with_own_jobs("build", "")->cells->steps->tree->name, "gen:cproject");
	assert_contains(
		refusal_of(HUNDRED "phases = extract stat\n[phase stat]\nsource = gen:deep\n"),
		"it works on the tree of phase extract");
}

Test(steps, an_upgrade_can_be_cut_and_needs_no_second_tree)
{
	const struct plan *plan =
		plan_of(HUNDRED "phases = extract package\ncrash = package\n", NULL);

	cr_assert_eq(plan->cells->crash_step->tree->summary.entries, 100);
	cr_assert_lt(inodes_for("extract package", ""), 200);
}

Test(steps, a_file_of_several_jobs_leaves_what_its_last_one_does)
{
	const char *two =
		"[a]\nioengine=libfiotree-extract.so\n[b]\nstonewall\nioengine=libfiotree-%s.so\n";
	const char *text =
		pool_printf("[matrix]\ntype = ext4\nphases = %s/two.fio stat\n", sh_ok("pwd"));

	sh_ok("printf '%s' read >two.fio", two);
	cr_assert(!plan_of(text, NULL)->cells->steps[1].prepares);
	sh_ok("printf '%s' delete >two.fio", two);
	cr_assert(plan_of(text, NULL)->cells->steps[1].prepares);
}

Test(steps, sizes_mean_what_they_mean_to_the_engine)
{
	static const struct {
		const char *size;
		uint64_t bytes;
	} cases[] = {
		{ "4k", 40960 }, { "4KiB", 40000 }, { "0x100", 2560 }, { "4k kb_base=1000", 40000 }
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const struct plan *plan = plan_of(
			pool_printf(HUNDRED
				    "phases = spool\nfio = tree_files=10 tree_file_size=%s\n",
				    cases[i].size),
			NULL);

		cr_assert_eq(plan->cells->steps->tree->summary.bytes, cases[i].bytes, "%s",
			     cases[i].size);
	}
}

Test(steps, what_an_engine_would_refuse_is_refused_with_its_line)
{
	const char *shared = refusal_of(HUNDRED "fio = numjobs=2 tree_shared=1\n");

	assert_contains(shared, "m.ini:4: phase extract: tree_shared");
	assert_contains(refusal_of(HUNDRED "[phase read]\nfio = tree_fsync=often\n"),
			"m.ini:5: phase read: tree_fsync=often");
	assert_contains(
		refusal_of(
			"[matrix]\ntype = ext4\nphases = cycle\nfio = numjobs=2 tree_shared=1\n"),
		"m.ini:4: phase cycle: tree_shared");
}

Test(steps, variables_are_replaced_as_fio_replaces_them)
{
	cr_assert(!setenv("JOBS", "3", 1));
	cr_assert_eq(plan_of(HUNDRED "fio = numjobs=${JOBS}\n", NULL)->cells->steps->config.jobs,
		     3);
}

Test(steps, a_phase_without_its_tree_gets_a_warning)
{
	const struct words notes =
		plan_idle_settings(plan_of(HUNDRED "phases = extract delete read\n", NULL));

	cr_assert_eq(notes.count, 1);
	assert_contains(notes.item[0], "phase read needs the tree fiotree");
}

Test(steps, memory_is_touched_for_what_each_reads_and_writes)
{
	const struct step *steps =
		plan_of(HUNDRED "phases = extract copy read stat delete\n", NULL)->cells->steps;
	const struct tree_summary *tree = &steps->tree->summary;

	cr_assert_gt(steps[0].memory_bytes, tree->bytes_in_4k_blocks);
	cr_assert_eq(steps[1].memory_bytes, 2 * steps[0].memory_bytes);
	cr_assert_eq(steps[2].memory_bytes, steps[0].memory_bytes);
	cr_assert_eq(steps[3].memory_bytes, steps[0].memory_bytes - tree->bytes_in_4k_blocks);
	cr_assert_eq(steps[4].memory_bytes, steps[3].memory_bytes);
}
