/*
 * Random sequences of phases verify, and damage after them does not. Most run without fio, so that
 * many fit in a second. SEQUENCES=N in the environment tries more than 30.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/random.h"
#include "core/workloads/setup.h"
#include "plugins/matrix/sample/steps.h"
#include "tests/plugins/matrix/planning.h"

SCRATCH_SUITE(sequences);

#define MOST_JOBS 2
#define MOST_PHASES 16
#define PICK(state, ...) pick_text(state, (const char *const[]){ __VA_ARGS__, NULL })

struct phase_sequence {
	const char *matrix;
	/* Whether verification after that phase must notice damage to any file of its tree. */
	bool is_guarded[MOST_PHASES];
};

struct modelled_tree {
	const char *name;
	bool exists, is_predictable;
};

static const char *pick_text(uint64_t *state, const char *const *texts)
{
	size_t count = 1;

	while (texts[count])
		count++;
	return texts[random_below(state, count)];
}

static const char *pick_change(uint64_t *state, bool may_share)
{
	const char *job = PICK(
		state, "stat\nfio = tree_op=chmod", "stat\nfio = tree_op=utime",
		"rename\nfio =", "stat\nfio = tree_op=rename tree_order=random",
		"stat\nfio = tree_op=move", "stat\nfio = tree_op=link",
#ifdef TEST_OS_linux
		"stat\nfio = tree_op=setxattr", "stat\nfio = tree_op=getxattr",
#endif
		"package\nfio = tree_files=7", "package\nfio =", "maildir\nfio = tree_files=6",
		"maildir\nfio = tree_files=6 tree_mix=create:1,link:1,unlink:2,move:1,rename:1,write:1,chmod:1");
	const char *length =
		PICK(state, "", "", "loops=2", "number_ios=1", "number_ios=6", "number_ios=23");

	return pool_printf("%s %s %s", job, length,
			   may_share && !random_below(state, 4) ? "numjobs=2 tree_shared=1" : "");
}

static const char *pick_copy(uint64_t *state, struct modelled_tree *tree,
			     const struct modelled_tree *from)
{
	const bool is_plain = random_below(state, 4);

	tree->is_predictable = from->is_predictable && is_plain;
	return pool_printf("copy\nfio = tree_from=%s %s", from->name,
			   is_plain ? PICK(state, "", "", "tree_data=none", "tree_preserve=none")
				    : PICK(state, "tree_data=synthetic", "number_ios=20"));
}

/* The job and options of a phase that works on `tree`. */
static const char *pick_phase(uint64_t *state, struct modelled_tree *tree,
			      const struct modelled_tree *other, bool may_share, bool *is_guarded)
{
	const uint64_t kind = random_below(state, 8);
	const bool existed = tree->exists;

	tree->exists = true;
	tree->is_predictable |= !existed;
	*is_guarded = tree->is_predictable && !(existed && kind < 3);
	if (!existed && kind < 3 && other->exists)
		return pick_copy(state, tree, other);
	if (!existed && kind < 5)
		return PICK(state, "extract\nfio =", "extract\nfio = number_ios=20",
			    "extract\nfio = tree_data=none",
			    "extract\nfio = tree_data=synthetic tree_preserve=none",
			    "spool\nfio = tree_files=12");
	if (!existed || kind >= 3)
		return pick_change(state, may_share);
	if (kind == 2)
		return PICK(state, "read\nfio =", "stat\nfio =", "stat\nfio = tree_op=lookup");
	tree->exists = !random_below(state, 4);
	tree->is_predictable = false;
	return tree->exists ? "delete\nfio = number_ios=1" : "delete\nfio =";
}

/* `keys` are lines of [matrix]: the target and the source. */
static struct phase_sequence random_sequence(uint64_t seed, size_t length, const char *keys)
{
	struct modelled_tree trees[] = { { .name = "a" }, { .name = "b" } };
	const bool has_one_job = random_below(&seed, 4);
	struct words names = { 0 }, sections = { 0 };
	struct phase_sequence sequence = { 0 };

	for (size_t i = 0; i < length; i++) {
		const bool second = !random_below(&seed, 3);

		words_add(&names, pool_printf("p%zu", i));
		words_add(&sections, pool_printf("[phase p%zu]\njob = %s tree_name=%s\n", i,
						 pick_phase(&seed, &trees[second], &trees[!second],
							    has_one_job, &sequence.is_guarded[i]),
						 trees[second].name));
	}
	sequence.matrix = pool_printf("[matrix]\nrepeats = 1\n%s%sphases = %s\n%s", keys,
				      has_one_job ? "" : "fio = numjobs=2 tree_host=h\n",
				      words_join(&names, " "), words_join(&sections, ""));
	return sequence;
}

struct trial_job {
	struct config config;
	struct task task;
	uint64_t entries, passes;
};

static bool is_never_wanted(void *context)
{
	(void)context;
	return false;
}

static const char *name_for(const struct config *config, const char *base)
{
	return base && config->tree.host ? pool_printf("%s.h.%u", base, config->job_index) : base;
}

static bool has_more(struct trial_job *job)
{
	const struct workload *workload = job->config.workload;

	if (workload->more(&job->task) > 0)
		return true;
	return ++job->passes < job->config.loops && !workload->restart(&job->task);
}

/* False once the job has ended. */
static bool take_turn(struct trial_job *job)
{
	if (!has_more(job) || (job->config.entry_limit && job->entries == job->config.entry_limit))
		return false;
	job->entries++;
	return job->config.workload->perform(&job->task) >= 0;
}

static void report_job(struct attempt *attempt, struct trial_job *job)
{
	struct tree_report *report;

	if (!words_have(&attempt->trees, job->task.tree_name))
		words_add(&attempt->trees, job->task.tree_name);
	report = &attempt->reports[attempt->trees.count - 1];
	report->name = job->task.tree_name;
	report->entries += job->entries;
	report->marked += job->task.marked;
	report->stopped_early |= job->entries == job->config.entry_limit;
}

/* The jobs take turns, entry by entry. */
static void run_jobs(const char *folder, struct attempt *attempt, struct fault *fault)
{
	const struct config *config = &attempt->step->config;
	const int directory = open(folder, O_RDONLY | O_DIRECTORY);
	struct trial_job jobs[MOST_JOBS] = { 0 };

	attempt->reports = pool_alloc(MOST_JOBS * sizeof(*attempt->reports));
	for (unsigned i = 0; i < config->jobs && !fault->code; i++) {
		struct config *own = &jobs[i].config;

		*own = *config;
		own->job_index = i;
		own->directory = folder;
		own->tree.setup_from = attempt->setup_file;
		jobs[i].task = (struct task){ .config = own,
					      .directory = directory,
					      .tree_name = name_for(own, own->tree.name),
					      .from_name = name_for(own, own->tree.from),
					      .fault = fault,
					      .interruption = { is_never_wanted } };
		task_open(&jobs[i].task, config->workload);
	}
	for (unsigned running = (1U << config->jobs) - 1; running && !fault->code;)
		for (unsigned i = 0; i < config->jobs; i++)
			if ((running & 1U << i) && !take_turn(&jobs[i]))
				running ^= 1U << i;
	for (unsigned i = 0; i < config->jobs && jobs[i].task.state; i++) {
		report_job(attempt, &jobs[i]);
		task_close(&jobs[i].task, config->workload);
	}
	close(directory);
}

/* Spares the names that link and package add, since a job may stop with or without them. */
static bool damage(const char *tree, uint64_t *state)
{
	const struct words files = words_split(
		sh_ok("find t/%s -type f ! -name '*fiotree-[^r]*' " NO_TOKEN " | sort", tree),
		"\n");
	const char *file = files.count ? files.item[random_below(state, files.count)] : NULL;

	if (file)
		sh_ok(random_below(state, 2) ? "rm '%1$s'" : "chmod u+w '%1$s'; echo >>'%1$s'",
		      file);
	return file;
}

static void try_sequence(uint64_t seed, const char *source)
{
	const size_t length = 2 + seed % (MOST_PHASES - 1);
	const struct phase_sequence sequence =
		random_sequence(seed, length, pool_printf("type = ext4\nsource = %s\n", source));
	const struct step *steps = plan_of(sequence.matrix, NULL)->cells->steps;
	const char *folder = sh_ok("rm -rf t; mkdir t; realpath t");
	const struct sample_spec spec = { 0 };
	struct sample sample = {
		.spec = &spec,
		.volume = { .target = &spec.target, .folder = folder, .is_mounted = true },
		.trees.folder = folder
	};
	struct attempt attempt = { 0 };
	struct fault fault = { 0 };

	for (size_t i = 0; i < length; i++) {
		attempt = (struct attempt){ .step = &steps[i] };
		if (steps[i].effects.has_setup && random_below(&seed, 2)) {
			attempt.setup_file = "setup";
			setup_run(&steps[i].config, folder, attempt.setup_file, &fault);
		}
		run_jobs(folder, &attempt, &fault);
		/* A copy that stopped early may hold nothing but folders. */
		if (strstr(fault.text, "has too few"))
			return;
		history_add(&sample.trees, &steps[i], attempt.reports, attempt.trees.count);
		if (!fault.code)
			phase_verify(&sample, &attempt, &fault);
		cr_assert_eq(fault.code, 0, "p%zu: %s\n%s", i, fault.text, sequence.matrix);
	}
	if (sequence.is_guarded[length - 1] && damage(attempt.reports->name, &seed))
		cr_assert_eq(phase_verify(&sample, &attempt, &fault), -1, "%s", sequence.matrix);
}

static uint64_t sequence_count(void)
{
	const char *wanted = getenv("SEQUENCES");

	return wanted ? strtoull(wanted, NULL, 10) : 30;
}

static void try_sequences(uint64_t first_seed, const char *source)
{
	for (uint64_t i = 0; i < sequence_count(); i++)
		try_sequence(first_seed + i, source);
}

Test(sequences, all_verify_under_the_runner_and_fio)
{
	for (uint64_t seed = 0; seed < sequence_count() / 30; seed++) {
		write_file(
			"m.ini",
			random_sequence(seed, 8, "directory = .\nsource = gen:source,entries=40\n")
				.matrix);
		sh_ok("rm -rf out; fiotree-run m.ini -o out || { cat m.ini >&2; false; }");
		cr_assert_gt(sh_number("grep -c 'verified.*true' out/samples/*/sample.json"), 0);
	}
}

Test(sequences, all_verify_on_a_generated_tree)
{
	try_sequences(0, "gen:source,entries=40,size=0-3k");
}

Test(sequences, all_verify_on_an_archive_with_links_and_odd_names)
{
	sh_ok("mkdir -p s/a/b s/empty s/fiotree-mix; cd s; for i in 1 2 3 4 5 6; do seq $i >$i; seq 9$i >a/b/$i; done;"
	      "ln 1 a/b/same; ln -s a link; mkfifo a/fifo; : >a/none; echo >'a/with space'; echo >fiotree-mix/7,S=1;"
	      "echo >$(printf %%0250d 0); chmod 444 2; touch -d @1100000000 1 3; tar cf ../s.tar --sort=name .");
	try_sequences(1 << 20, sh_ok("realpath s.tar"));
}
