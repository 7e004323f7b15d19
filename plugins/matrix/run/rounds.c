/* Runs the missing samples round by round. */
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/secrets.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/forecast.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/order.h"
#include "plugins/matrix/run/reference.h"
#include "plugins/matrix/run/results.h"
#include "plugins/matrix/run/stopping.h"
#include "plugins/matrix/sample/in_guest.h"

struct rounds {
	struct run *run;
	struct progress progress;
	struct stopping stopping;
	size_t *order; /* room for one round's cells */
};

static int skip_cell(struct run *run, struct planned_cell *cell, const char *reason,
		     struct fault *fault)
{
	snprintf(cell->skipped, sizeof(cell->skipped), "%s", reason);
	fprintf(stderr, "skipped %s: %s\n", cell->label, secrets_hidden(cell->skipped));
	manifest_note_skipped(run, cell);
	return results_save_manifest(run, fault);
}

static struct sample_spec specify(const struct run *run, const struct planned_cell *cell,
				  unsigned int repeat, bool has_cuts)
{
	struct sample_spec spec = spec_of_cell(&run->plan, cell);

	spec.round = repeat;
	spec.seed = run->seed;
	spec.fio = run->fio;
	if (!has_cuts)
		spec.crash_step = NULL;
	spec.target.own_name = pool_printf(RUN_FOLDER_FORMAT, run->id);
	return spec;
}

/* Runs the sample into `folder`, and returns its record, or NULL. */
static struct json_object *measure(struct run *run, const struct planned_cell *cell,
				   const struct sample_spec *spec, const char *folder,
				   struct fault *fault)
{
	struct json_object *reference =
		reference_measure(cell->target.image_count ? cell->target.place : NULL);
	struct json_object *record = NULL;

	if (cell->guest.kernel
		    ? !sample_run_in_guest(&cell->guest, spec, &run->guard, folder, fault)
		    : !sample_run(spec, &run->guard, folder, fault))
		record = file_read_json(path_from(folder, SAMPLE_FILE), fault);
	if (record)
		json_put(record, "reference", reference);
	else
		json_object_put(reference);
	return record;
}

/* A failure that a full result folder caused says nothing of the cell, and is not kept. */
static int store(struct run *run, const struct planned_cell *cell, unsigned int repeat,
		 const char *folder, struct json_object *record, struct fault *fault)
{
	if (manifest_check_sample(run, cell, record, fault) ||
	    (member(record, "reason") && results_check_room(run, fault)) ||
	    (manifest_note_volume(run, cell, member(record, "volume")) &&
	     results_save_manifest(run, fault)) ||
	    file_write_json(path_from(folder, SAMPLE_FILE), record, fault))
		return -1;
	return results_commit_sample(run, results_sample_path(run, cell, repeat), fault);
}

static int run_sample(struct rounds *rounds, size_t index, unsigned int repeat, struct fault *fault)
{
	struct run *run = rounds->run;
	struct planned_cell *cell = &run->plan.cells[index];
	struct cell_progress *own = &rounds->progress.cells[index];
	const struct sample_spec spec =
		specify(run, cell, repeat, stopping_wants_cuts(&rounds->stopping, index));
	const double start = seconds_now();
	const char *folder = results_begin_sample(run, fault);
	struct json_object *record = folder ? measure(run, cell, &spec, folder, fault) : NULL;

	if (member(record, "cannot_make") && !own->done) {
		manifest_note_volume(run, cell, member(record, "volume"));
		skip_cell(run, cell, string_copy_at(record, "reason"), fault);
	} else if (record && !store(run, cell, repeat, folder, record, fault)) {
		own->due--;
		/* A crash pass that gave no record must not be asked for without end. */
		own->cut += spec.crash_step && !member(record, "crash");
		progress_count(&rounds->progress, index, repeat, record);
		progress_show(&rounds->progress, index, record, seconds_now() - start);
	}
	json_object_put(record);
	results_discard_sample(run, fault);
	return fault->code ? -1 : 0;
}

static const char *path_of(const struct rounds *rounds, size_t index, unsigned int round)
{
	return results_sample_path(rounds->run, &rounds->run->plan.cells[index], round);
}

static bool is_missing(const struct rounds *rounds, size_t index, unsigned int round)
{
	return access(path_of(rounds, index, round), F_OK);
}

static int count_stored(struct rounds *rounds, unsigned int round, struct fault *fault)
{
	const size_t count = order_of_round(rounds->run, round, rounds->order);

	for (const size_t *cell = rounds->order; cell < rounds->order + count && !fault->code;
	     cell++) {
		struct json_object *record;

		if (is_missing(rounds, *cell, round))
			continue;
		record = file_read_json(path_from(path_of(rounds, *cell, round), SAMPLE_FILE),
					fault);
		progress_count(&rounds->progress, *cell, round, record);
		json_object_put(record);
	}
	return fault->code ? -1 : 0;
}

/* Leaves the round's missing samples in `order`, and returns their number. */
static size_t list_missing(struct rounds *rounds, unsigned int round)
{
	const size_t count = order_of_round(rounds->run, round, rounds->order);
	size_t missing = 0;

	for (size_t i = 0; i < count; i++)
		if (is_missing(rounds, rounds->order[i], round))
			rounds->order[missing++] = rounds->order[i];
	return missing;
}

static void count_due(struct rounds *rounds, unsigned int round)
{
	for (size_t i = list_missing(rounds, round); i-- > 0;)
		rounds->progress.cells[rounds->order[i]].due++;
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

	if (!passes || member_at(run->manifest, "preconditioned"))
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

/* Returns 1 if the round was run, or needed no sample; 0 if the run ends before it; or -1. */
static int run_round(struct rounds *rounds, unsigned int round, struct fault *fault)
{
	struct run *run = rounds->run;
	size_t count;
	int go_on;

	if (round <= run->rounds && !list_missing(rounds, round))
		return 1;
	go_on = stopping_allows(&rounds->stopping, round, fault);
	if (go_on <= 0)
		return go_on;
	if (round > run->rounds) {
		manifest_set_rounds(run, round);
		count_due(rounds, round);
		if (results_save_manifest(run, fault))
			return -1;
	}
	count = list_missing(rounds, round);
	for (size_t i = 0; i < count; i++) {
		void *mark = pool_mark();

		if (interrupted)
			return fault_set(fault, EINTR, "interrupted");
		if (run_sample(rounds, rounds->order[i], round, fault))
			return -1;
		pool_release(mark);
	}
	return 1;
}

/* A race plans one round at a time. Without one, the cells that it once dropped run again. */
static int take_stock(struct rounds *rounds, struct fault *fault)
{
	struct run *run = rounds->run;
	const unsigned int *last = &rounds->progress.all.last_round;
	void *mark = pool_mark();

	for (unsigned int round = 1; round <= run->rounds && run->is_resumed; round++) {
		if (count_stored(rounds, round, fault))
			return -1;
		pool_release(mark);
	}
	if (run->plan.best > 0)
		manifest_set_rounds(run, *last ? *last : 1);
	for (size_t i = 0; i < run->plan.cell_count && run->plan.best <= 0 && *last < run->rounds;
	     i++)
		manifest_note_dropped(run, &run->plan.cells[i], 0, NULL);
	for (unsigned int round = 1; round <= run->rounds; round++) {
		count_due(rounds, round);
		pool_release(mark);
	}
	return results_save_manifest(run, fault);
}

/* More rounds would only repeat the user's mistake, or decide nothing. */
static bool is_hopeless(struct rounds *rounds, unsigned int done, struct fault *fault)
{
	const struct cell_progress *all = &rounds->progress.all;
	struct run *run = rounds->run;

	if (done >= run->rounds || !all->timed || all->failed_commands < all->done)
		return done >= run->rounds && all->failed == all->done;
	tell("stopped: the command failed in every cell of round %u", done);
	manifest_set_rounds(run, all->last_round);
	results_save_manifest(run, fault);
	return true;
}

int rounds_run(struct run *run, struct fault *fault)
{
	const struct plan *plan = &run->plan;
	struct rounds rounds = {
		.run = run,
		.progress = { run, pool_alloc(plan->cell_count * sizeof(struct cell_progress)) },
		.stopping = { run, &rounds.progress },
		.order = pool_alloc(plan->cell_count * sizeof(size_t)),
	};
	const char *warning = budget_warning(run);
	void *mark = pool_mark();
	unsigned int done = 0;

	run->guard.is_patient = true;
	if (take_stock(&rounds, fault) || precondition(run, fault))
		return -1;
	if (warning)
		tell("warning: %s", warning);
	rounds.progress.deadline = plan->budget > 0 ? seconds_now() + plan->budget : INFINITY;
	while (run_round(&rounds, done + 1, fault) > 0 && !is_hopeless(&rounds, ++done, fault))
		pool_release(mark);
	return fault->code ? -1 : (int)rounds.progress.all.failed;
}
