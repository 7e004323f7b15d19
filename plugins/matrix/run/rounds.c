/* Runs the missing samples round by round, and says how far it has come. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/values.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/reference.h"
#include "plugins/matrix/run/results.h"
#include "plugins/matrix/sample/sample.h"

/* Cells differ a hundredfold in speed, so the time left is added up cell by cell. */
struct tally {
	unsigned int done; /* by any invocation */
	unsigned int timed;
	double seconds;
};

struct rounds {
	struct run *run;
	struct tally *cells;
	struct tally all;
	int failed;
};

static double seconds_left(const struct rounds *rounds)
{
	const struct plan *plan = &rounds->run->plan;
	double seconds = 0;

	for (size_t i = 0; i < plan->cell_count; i++) {
		const struct tally *own = &rounds->cells[i],
				   *pace = own->timed ? own : &rounds->all;

		if (!*plan->cells[i].skipped)
			seconds += (plan->repeats - own->done) * pace->seconds / pace->timed;
	}
	return seconds;
}

static void count_sample(struct tally *tally, double seconds)
{
	tally->done++;
	tally->timed++;
	tally->seconds += seconds;
}

static void report_sample(struct rounds *rounds, const struct sample *sample, double seconds,
			  const struct fault *failure)
{
	const struct plan *plan = &rounds->run->plan;
	struct tally *own = &rounds->cells[sample->cell - plan->cells];
	const size_t total = plan_runnable_cells(plan) * plan->repeats;

	count_sample(own, seconds);
	count_sample(&rounds->all, seconds);
	rounds->failed += failure->code != 0;
	fprintf(stderr, "[%u/%zu] %s, repeat %u: %s %.1f s, about %s left\n", rounds->all.done,
		total, sample->cell->label, sample->repeat,
		failure->code ? "FAILED after" : "ok in", seconds,
		format_seconds(seconds_left(rounds)));
	if (failure->code)
		fprintf(stderr, "  %s\n", failure->text);
	for (size_t i = 0; i < sample->warnings.count && own->timed == 1; i++)
		fprintf(stderr, "  warning: %s\n", sample->warnings.item[i]);
}

static int skip_cell(struct run *run, struct cell *cell, const struct fault *reason,
		     struct fault *fault)
{
	snprintf(cell->skipped, sizeof(cell->skipped), "%s", reason->text);
	fprintf(stderr, "skipped %s: %s\n", cell->label, cell->skipped);
	manifest_note_skipped(run, cell);
	return results_save_manifest(run, fault);
}

/* A failure that the run's own surroundings caused says nothing of the cell, and is not kept. */
static int store(const struct sample *sample, const struct fault *failure, struct fault *fault)
{
	const struct run *run = sample->run;

	if (failure->code && interrupted)
		return fault_set(fault, EINTR, "interrupted");
	if (sample->has_filled_image_dir)
		return fault_set(fault, ENOSPC, "no space left in %s, where the images are",
				 sample->cell->place);
	if ((failure->code && results_check_room(run, fault)) ||
	    (sample->has_changed_manifest && results_save_manifest(run, fault)) ||
	    file_write_json(path_from(sample->files, "sample.json"), sample->record, fault))
		return -1;
	return results_commit_sample(run, results_sample_path(run, sample->cell, sample->repeat),
				     fault);
}

static int run_sample(struct rounds *rounds, struct cell *cell, unsigned int repeat,
		      struct fault *fault)
{
	struct run *run = rounds->run;
	struct sample sample = { .run = run, .cell = cell, .repeat = repeat };
	const uint64_t start = now_ns();
	struct fault failure = { 0 };

	sample.files = results_begin_sample(run, fault);
	if (sample.files) {
		struct json_object *reference =
			reference_measure(cell->target == TARGET_IMAGE ? cell->place : NULL);
		const int status = sample_run(&sample, &failure);

		json_put(sample.record, "reference", reference);
		if (status == CANNOT_MAKE && !rounds->cells[cell - run->plan.cells].done &&
		    !sample.has_filled_image_dir)
			skip_cell(run, cell, &failure, fault);
		else if (!store(&sample, &failure, fault))
			report_sample(rounds, &sample, (double)(now_ns() - start) / 1e9, &failure);
	}
	json_object_put(sample.record);
	results_discard_sample(run, fault);
	return fault->code ? -1 : 0;
}

static int count_stored(struct rounds *rounds, size_t index, unsigned int repeat,
			struct fault *fault)
{
	const char *path =
		results_sample_path(rounds->run, &rounds->run->plan.cells[index], repeat);
	struct json_object *record;

	if (access(path, F_OK))
		return 0;
	record = file_read_json(path_from(path, "sample.json"), fault);
	rounds->failed += strcmp(json_text(record, "/status"), "ok") != 0;
	rounds->cells[index].done++;
	rounds->all.done++;
	json_object_put(record);
	return fault->code ? -1 : 0;
}

static bool show_preconditioning(uint64_t done, uint64_t total, void *context)
{
	uint64_t *tenths_shown = context;

	if (done * 10 / total > *tenths_shown) {
		*tenths_shown = done * 10 / total;
		fprintf(stderr, "  %u0%%\n", (unsigned int)*tenths_shown);
	}
	return !interrupted;
}

/* Once for a result folder, and again if it was cut short. */
static int precondition(struct run *run, struct fault *fault)
{
	const unsigned int passes = run->plan.precondition_passes;

	if (!passes || json_find(run->manifest, "/preconditioned"))
		return 0;
	for (size_t i = 0; i < run->guard.locked_count; i++) {
		const struct block_device *device = &run->guard.locked[i];
		uint64_t tenths_shown = 0;

		fprintf(stderr, "preconditioning %s (passes: %u)\n", device->path, passes);
		if (guard_admit(&run->guard, device, fault) ||
		    device_precondition(device, passes, show_preconditioning, &tenths_shown, fault))
			return -1;
	}
	json_put_number(run->manifest, "preconditioned", passes);
	return results_save_manifest(run, fault);
}

int rounds_run(struct run *run, struct fault *fault)
{
	struct plan *plan = &run->plan;
	struct rounds rounds = { .run = run,
				 .cells = pool_alloc(plan->cell_count * sizeof(struct tally)) };
	size_t *order = pool_alloc(plan->cell_count * sizeof(*order));
	void *mark = pool_mark();

	run->guard.is_patient = true;
	for (size_t i = 0; i < plan->cell_count * plan->repeats && run->is_resumed; i++) {
		if (count_stored(&rounds, i / plan->repeats, (unsigned int)(i % plan->repeats) + 1,
				 fault))
			return -1;
		pool_release(mark);
	}
	if (precondition(run, fault))
		return -1;
	for (unsigned int repeat = 1; repeat <= plan->repeats; repeat++) {
		plan_order(plan, run->seed, repeat, order);
		for (size_t i = 0; i < plan->cell_count; i++) {
			struct cell *cell = &plan->cells[order[i]];

			if (interrupted)
				return fault_set(fault, EINTR, "interrupted");
			if (!*cell->skipped &&
			    access(results_sample_path(run, cell, repeat), F_OK) &&
			    run_sample(&rounds, cell, repeat, fault))
				return -1;
			pool_release(mark);
		}
	}
	return rounds.failed;
}
