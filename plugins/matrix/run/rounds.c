/* Runs the missing samples round by round, and says how far it has come. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/secrets.h"
#include "base/values.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/reference.h"
#include "plugins/matrix/run/results.h"
#include "plugins/matrix/run/stopping.h"
#include "plugins/matrix/sample/in_guest.h"

/* Cells differ a hundredfold in speed, so the time left is added up cell by cell. */
struct cell_progress {
	unsigned int done; /* by any invocation */
	unsigned int timed;
	double seconds;
};

struct rounds {
	struct run *run;
	struct cell_progress *cells;
	struct cell_progress all;
	unsigned int failed;
	unsigned int last_stored; /* the highest round that has a sample */
	struct stopping stopping;
};

/* What the cell's next sample is likely to take; 0 before the first one of this invocation. */
static double pace_of(const struct rounds *rounds, size_t index)
{
	const struct cell_progress *own = &rounds->cells[index],
				   *pace = own->timed ? own : &rounds->all;

	return pace->timed && !*rounds->run->plan.cells[index].skipped ? pace->seconds / pace->timed
								       : 0;
}

static double seconds_left(const struct rounds *rounds)
{
	const struct plan *plan = &rounds->run->plan;
	double seconds = 0;

	for (size_t i = 0; i < plan->cell_count; i++)
		seconds += (rounds->run->rounds - rounds->cells[i].done) * pace_of(rounds, i);
	return fmax(0, fmin(seconds, rounds->stopping.deadline - seconds_now()));
}

static void count_sample(struct cell_progress *tally, double seconds)
{
	tally->done++;
	tally->timed++;
	tally->seconds += seconds;
}

static void report_sample(struct rounds *rounds, const struct planned_cell *cell,
			  struct json_object *record, double seconds)
{
	const struct plan *plan = &rounds->run->plan;
	struct cell_progress *own = &rounds->cells[cell - plan->cells];
	const size_t total = plan_runnable_cells(plan) * rounds->run->rounds;
	const char *reason = string_at(record, "reason");
	struct json_object *warnings = member(record, "warnings");

	count_sample(own, seconds);
	count_sample(&rounds->all, seconds);
	rounds->failed += reason != NULL;
	fprintf(stderr, "[%u/%zu] %s, repeat %" PRId64 ": %s %.1f s%s\n", rounds->all.done, total,
		cell->label, integer_at(record, "repeat"), reason ? "FAILED after" : "ok in",
		seconds,
		plan->until > 0
			? ""
			: pool_printf(", about %s left", format_seconds(seconds_left(rounds))));
	if (reason)
		fprintf(stderr, "  %s\n", reason);
	for (size_t i = 0; i < json_length(warnings) && own->timed == 1; i++)
		fprintf(stderr, "  warning: %s\n", as_string(item_at(warnings, i)));
}

static int skip_cell(struct run *run, struct planned_cell *cell, const char *reason,
		     struct fault *fault)
{
	snprintf(cell->skipped, sizeof(cell->skipped), "%s", reason);
	fprintf(stderr, "skipped %s: %s\n", cell->label, secrets_hidden(cell->skipped));
	manifest_note_skipped(run, cell);
	return results_save_manifest(run, fault);
}

static struct sample_spec specify(const struct run *run, const struct planned_cell *cell,
				  unsigned int repeat)
{
	struct sample_spec spec = spec_of_cell(&run->plan, cell);

	spec.round = repeat;
	spec.seed = run->seed;
	spec.fio = run->fio;
	spec.target.own_name = pool_printf(RUN_FOLDER_FORMAT, run->id);
	return spec;
}

/* Runs the sample into `folder`, and returns its record, or NULL. */
static struct json_object *measure(struct run *run, const struct planned_cell *cell,
				   unsigned int repeat, const char *folder, struct fault *fault)
{
	const struct sample_spec spec = specify(run, cell, repeat);
	struct json_object *reference =
		reference_measure(cell->target.image_count ? cell->target.place : NULL);
	struct json_object *record = NULL;

	if (cell->guest.kernel
		    ? !sample_run_in_guest(&cell->guest, &spec, &run->guard, folder, fault)
		    : !sample_run(&spec, &run->guard, folder, fault))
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
	if ((member(record, "reason") && results_check_room(run, fault)) ||
	    (manifest_note_volume(run, cell, member(record, "volume")) &&
	     results_save_manifest(run, fault)) ||
	    file_write_json(path_from(folder, SAMPLE_FILE), record, fault))
		return -1;
	return results_commit_sample(run, results_sample_path(run, cell, repeat), fault);
}

static int run_sample(struct rounds *rounds, struct planned_cell *cell, unsigned int repeat,
		      struct fault *fault)
{
	struct run *run = rounds->run;
	const uint64_t start = now_ns();
	const char *folder = results_begin_sample(run, fault);
	struct json_object *record = folder ? measure(run, cell, repeat, folder, fault) : NULL;

	if (member(record, "cannot_make") && !rounds->cells[cell - run->plan.cells].done) {
		manifest_note_volume(run, cell, member(record, "volume"));
		skip_cell(run, cell, string_copy_at(record, "reason"), fault);
	} else if (record && !store(run, cell, repeat, folder, record, fault)) {
		report_sample(rounds, cell, record, (double)(now_ns() - start) / 1e9);
	}
	json_object_put(record);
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
	record = file_read_json(path_from(path, SAMPLE_FILE), fault);
	rounds->failed += strcmp(string_copy_at(record, "status"), "ok") != 0;
	if (repeat > rounds->last_stored)
		rounds->last_stored = repeat;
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

static bool is_missing(const struct run *run, const struct planned_cell *cell, unsigned int round)
{
	return !*cell->skipped && access(results_sample_path(run, cell, round), F_OK);
}

/* Returns 1 if the round was run, or needed no sample; 0 if the run ends before it; or -1. */
static int run_round(struct rounds *rounds, unsigned int round, struct fault *fault)
{
	struct run *run = rounds->run;
	struct plan *plan = &run->plan;
	size_t *order = pool_alloc(plan->cell_count * sizeof(*order));
	double seconds = 0;
	int go_on;

	for (size_t i = 0; i < plan->cell_count; i++)
		if (is_missing(run, &plan->cells[i], round))
			seconds += pace_of(rounds, i);
	go_on = stopping_allows(&rounds->stopping, run, round, seconds, fault);
	if (go_on <= 0)
		return go_on;
	if (round > run->rounds) {
		manifest_set_rounds(run, round);
		if (results_save_manifest(run, fault))
			return -1;
	}
	plan_order(plan, run->seed, round, order);
	for (size_t i = 0; i < plan->cell_count; i++) {
		struct planned_cell *cell = &plan->cells[order[i]];
		void *mark = pool_mark();

		if (interrupted)
			return fault_set(fault, EINTR, "interrupted");
		if (is_missing(run, cell, round) && run_sample(rounds, cell, round, fault))
			return -1;
		pool_release(mark);
	}
	return 1;
}

/* The rounds that a budget cut off are not missing: the run ended as it was told to. */
static int drop_rounds_after(struct rounds *rounds, unsigned int last, struct fault *fault)
{
	last = last > rounds->last_stored ? last : rounds->last_stored;
	if (last >= rounds->run->rounds)
		return 0;
	manifest_set_rounds(rounds->run, last);
	return results_save_manifest(rounds->run, fault);
}

int rounds_run(struct run *run, struct fault *fault)
{
	struct plan *plan = &run->plan;
	struct rounds rounds = {
		.run = run, .cells = pool_alloc(plan->cell_count * sizeof(struct cell_progress))
	};
	void *mark = pool_mark();
	unsigned int done = 0;

	run->guard.is_patient = true;
	for (size_t i = 0; i < plan->cell_count * run->rounds && run->is_resumed; i++) {
		if (count_stored(&rounds, i / run->rounds, (unsigned int)(i % run->rounds) + 1,
				 fault))
			return -1;
		pool_release(mark);
	}
	if (precondition(run, fault))
		return -1;
	rounds.stopping = stopping_start(plan);
	/* More rounds decide nothing where no sample has succeeded. */
	while ((done < run->rounds || rounds.failed < rounds.all.done) &&
	       run_round(&rounds, done + 1, fault) > 0) {
		done++;
		pool_release(mark);
	}
	if (fault->code || drop_rounds_after(&rounds, done, fault))
		return -1;
	return (int)rounds.failed;
}
