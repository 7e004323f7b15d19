/*
 * Replays stretches of recorded runs through the report's own comparison, and counts its verdicts.
 * Each recording is a result folder of two identical cells. See precision.sh.
 *
 * Usage: replay SECONDS_PER_ROUND QUIET_FOLDER LOADED_FOLDER...
 */
#include <string.h>

#include "bench/replaying.h"
#include "results/read/file.h"

enum {
	TRIALS = 1000,
	UNTIL_TRIALS = 200,
	REPEATS = 10, /* the runner's default */
	SIDES = 2
};

struct recording {
	const struct dataset *data;
	size_t phases, rounds;
	const struct observation **samples; /* by round, then side, then phase */
	const size_t *firsts;		    /* the side that ran first in each round */
};

/* A run made of a recording's rounds, from `start` on. */
struct replay {
	const struct recording *from;
	size_t start;
	const char *label;
	uint32_t run;
	double slowness[SIDES];
	bool keeps_sides;
	size_t first; /* the side that ran first in the last round */
};

static struct arena arena;
static uint64_t seed = 1;

static const struct observation **sample_at(const struct recording *recording, size_t round,
					    size_t side, size_t phase)
{
	return &recording->samples[(round * SIDES + side) * recording->phases + phase];
}

static size_t *read_order(const char *path, size_t rounds)
{
	const char *error;
	struct json_object *manifest =
		load_object(&arena, arena_printf(&arena, "%s/manifest.json", path), &error);
	const char *side_a = string_at(item_at(member(manifest, "cells"), 0), "id");
	size_t *firsts = arena_alloc(&arena, rounds, sizeof(*firsts));

	for (size_t i = 0; i < rounds; i++) {
		const char *first = as_string(item_at(item_at(member(manifest, "order"), i), 0));

		if (!first || !side_a)
			refuse(path, "its manifest has no order");
		firsts[i] = strcmp(first, side_a) != 0;
	}
	json_object_put(manifest);
	return firsts;
}

static struct recording load(char *path)
{
	const struct dataset *data = read_recording(path);
	struct recording recording = { data, .rounds = SIZE_MAX };

	recording.phases = data->axes[AXIS_PHASE].value_count - 1;
	if (data->series_count != SIDES * recording.phases)
		refuse(path, "it must have two cells");
	for (size_t i = 0; i < data->series_count; i++)
		if (data->series[i]->count < recording.rounds)
			recording.rounds = data->series[i]->count;
	if (recording.rounds < (size_t)2 * REPEATS)
		refuse(path, "it has fewer than 20 rounds");
	recording.firsts = read_order(path, recording.rounds);
	recording.samples =
		arena_alloc(&arena, recording.rounds * data->series_count, sizeof(void *));
	for (size_t i = 0; i < data->series_count; i++) {
		const struct series *series = data->series[i];

		for (size_t j = 0; j < series->count; j++)
			if (series->observations[j]->round <= recording.rounds)
				*sample_at(&recording, series->observations[j]->round - 1,
					   series->point.at[FIRST_USER_AXIS] - 1,
					   series->point.at[AXIS_PHASE] - 1) =
					series->observations[j];
	}
	return recording;
}

static struct replay replay_of(const struct recording *from, size_t rounds, const char *label)
{
	return (struct replay){ from, random_below(&seed, from->rounds - rounds + 1), label,
				.slowness = { 1, 1 } };
}

static struct dataset *new_dataset(void)
{
	struct dataset *data = dataset_new();

	data->has_folders = data->has_tree_jobs = true;
	dataset_add_axis(data, "side");
	return data;
}

/*
 * The cells are identical, so either could have got the first sample of a round. As in the runner,
 * each comes first once in two rounds. Noise that lingers in one cell shows only with
 * `keeps_sides`.
 */
static void add_round(struct dataset *data, struct replay *replay, size_t round)
{
	const struct recording *from = replay->from;
	size_t swap;

	replay->first = round % 2 ? !replay->first : random_below(&seed, SIDES);
	swap = replay->keeps_sides ? 0 : replay->first ^ from->firsts[replay->start + round];
	for (size_t i = 0; i < SIDES * from->phases; i++) {
		size_t side = i / from->phases, phase = i % from->phases;
		struct observation sample =
			**sample_at(from, replay->start + round, side ^ swap, phase);
		struct point point = { 0 };

		point.at[AXIS_LABEL] = dataset_value(data, AXIS_LABEL, replay->label);
		point.at[AXIS_PHASE] = dataset_value(
			data, AXIS_PHASE, from->data->axes[AXIS_PHASE].values[phase + 1]);
		point.at[FIRST_USER_AXIS] = dataset_value(data, FIRST_USER_AXIS, side ? "b" : "a");
		sample.run = replay->run;
		sample.values[METRIC_TOTAL] *= replay->slowness[side];
		series_add(data, dataset_series(data, &point), &sample);
	}
}

struct counts {
	double trials, different, slower, gates[GATE_FAIL + 1];
	double ratios, covered;
};

static void tally(struct counts *counts, const struct comparison *table, double truth)
{
	bool different = false, slower = false;

	for (size_t i = 0; i < cell_count(table); i++) {
		const struct cell *cell = &table->cells[i];

		different |= cell->verdict >= VERDICT_BETTER;
		slower |= cell->verdict == VERDICT_WORSE;
		counts->ratios += cell->verdict > VERDICT_BASELINE;
		counts->covered += cell->ratio_low <= truth && truth <= cell->ratio_high;
	}
	counts->trials++;
	counts->different += different;
	counts->slower += slower;
	counts->gates[table->gate]++;
}

/* With `until`, looks after every round and stops once nothing is open or its budget ends. */
static struct counts one_run(const struct recording *from, size_t rounds, double slowness,
			     double until, bool keeps_sides)
{
	struct counts counts = { 0 };

	while (counts.trials < (until > 0 ? UNTIL_TRIALS : TRIALS)) {
		struct replay replay = replay_of(from, rounds, "run");
		struct dataset *data = new_dataset();
		struct comparison *table = NULL;

		replay.slowness[1] = slowness;
		replay.keeps_sides = keeps_sides;
		for (size_t round = 0; round < rounds && (!table || table->open.count); round++) {
			add_round(data, &replay, round);
			if (round + 1 < (until > 0 ? REPEATS : rounds))
				continue;
			comparison_free(table);
			table = compare(data,
					(struct request){ .until = until,
							  .is_last_look = round + 1 == rounds });
		}
		if (table)
			tally(&counts, table, slowness);
		comparison_free(table);
		dataset_free(data);
	}
	return counts;
}

static void two_runs(struct counts *counts, const struct recording *first,
		     const struct recording *second, double slowness)
{
	for (size_t trials = 0; trials < TRIALS;) {
		struct replay before = replay_of(first, REPEATS, "before"),
			      after = replay_of(second, REPEATS, "after");
		struct dataset *data;
		struct comparison *table;

		if (first == second && labs((long)before.start - (long)after.start) < REPEATS)
			continue;
		trials++;
		data = new_dataset();
		after.run = 1;
		after.slowness[0] = after.slowness[1] = slowness;
		for (size_t i = 0; i < (size_t)2 * REPEATS; i++)
			add_round(data, i < REPEATS ? &before : &after, i % REPEATS);
		table = compare(data, (struct request){ .gate = true, .fail_slower = 10 });
		tally(counts, table, slowness);
		comparison_free(table);
		dataset_free(data);
	}
}

static size_t rounds_in(const struct recording *quiet, double minutes, double round_seconds)
{
	return (size_t)fmax(REPEATS, fmin((double)quiet->rounds, 60 * minutes / round_seconds));
}

/* Of the first phase's times, side b over side a. */
static double log_ratio(const struct recording *from, size_t round)
{
	return log((*sample_at(from, round, 1, 0))->values[METRIC_TOTAL] /
		   (*sample_at(from, round, 0, 0))->values[METRIC_TOTAL]);
}

/* Does a sample's place in its round matter, and does a cell stay slow from round to round? */
static void show_patterns(const struct recording *from)
{
	double *seconds = arena_alloc(&arena, from->rounds, sizeof(*seconds));
	double products = 0, squares = 0;
	struct centre place;

	for (size_t i = 0; i < from->rounds; i++) {
		seconds[i] = from->firsts[i] ? -log_ratio(from, i) : log_ratio(from, i);
		squares += pow(log_ratio(from, i), 2);
		products += i ? log_ratio(from, i) * log_ratio(from, i - 1) : 0;
	}
	place = trimmed_mean(summarize(seconds, from->rounds).values, from->rounds,
			     from->rounds / 5);
	printf("  the second sample of a round is slower by %.1f%% +-%.1f%%\n", 100 * place.mean,
	       200 * place.error);
	printf("  a round's ratio and the next one's correlate by %.2f +-%.2f\n",
	       products / squares, 2 / sqrt((double)from->rounds));
}

static void show_false_alarms(const struct recording *from, const char *state, size_t most_rounds)
{
	struct counts fixed = one_run(from, REPEATS, 1, 0, false);
	struct counts looks = one_run(from, most_rounds, 1, 0.01, false);
	struct counts kept = one_run(from, REPEATS, 1, 0, true);

	show(arena_printf(&arena, "%s, against itself, 10 rounds: called different", state),
	     fixed.different, fixed.trials, 5);
	show("  its interval holds the true ratio", fixed.covered, fixed.ratios, 93);
	/* The stretches overlap, so a short recording leaves this figure very uncertain. */
	show(arena_printf(&arena, "  called different, cells as recorded (%zu separate stretches)",
			  from->rounds / REPEATS),
	     kept.different, kept.trials, NAN);
	show(arena_printf(&arena, "  until=1%%, up to %zu rounds: called different", most_rounds),
	     looks.different, looks.trials, 5);
	show("  its interval holds the true ratio", looks.covered, looks.ratios, 93);
	show_patterns(from);
}

static void show_power(const struct recording *quiet, double round_seconds)
{
	static const double goals[][2] = { { 10, 1 }, { 5, 4 }, { 3, 12 } }; /* percent, minutes */

	for (size_t i = 0; i < COUNT_OF(goals); i++) {
		double share = goals[i][0] / 100;
		size_t rounds = rounds_in(quiet, goals[i][1], round_seconds);
		struct counts fixed = one_run(quiet, rounds, 1 + share, 0, false);
		struct counts looks = one_run(quiet, rounds, 1 + share, share / 2, false);

		show(arena_printf(&arena, "%g%% slower, %zu rounds (%.1f min): caught", goals[i][0],
				  rounds, (double)rounds * round_seconds / 60),
		     fixed.slower, fixed.trials, 90);
		show(arena_printf(&arena, "  until=%g%%, with that budget", goals[i][0] / 2),
		     looks.slower, looks.trials, 90);
	}
}

static void show_gate(const struct recording *quiet, const struct recording *loaded, size_t count)
{
	struct counts same = { 0 }, slower = { 0 }, mixed = { 0 };

	two_runs(&same, quiet, quiet, 1);
	two_runs(&slower, quiet, quiet, 1.3);
	show("two identical quiet runs, --fail-slower 10: exit 1", same.gates[GATE_FAIL],
	     same.trials, 5);
	show("  exit 0", same.gates[GATE_PASS], same.trials, 70);
	show("  the interval holds the true ratio", same.covered, same.ratios, 93);
	for (size_t i = 0; i < count; i++) {
		struct counts later = { 0 };

		two_runs(&later, quiet, &loaded[i], 1);
		show(arena_printf(&arena, "a quiet run, then one under load (%s): exit 1",
				  loaded[i].data->inputs[0]->label),
		     later.gates[GATE_FAIL], later.trials, 5);
		show("  exit 3", later.gates[GATE_UNDECIDED], later.trials, NAN);
		two_runs(&mixed, &loaded[i], quiet, 1);
		two_runs(&mixed, &loaded[i], &loaded[i], 1);
	}
	show("a run under load, then a quiet one or another under load: exit 1",
	     mixed.gates[GATE_FAIL], mixed.trials, 5);
	show("two quiet runs, the second 30% slower: exit 1", slower.gates[GATE_FAIL],
	     slower.trials, 80);
	show("  exit 0", slower.gates[GATE_PASS], slower.trials, NAN);
}

int main(int argc, char **argv)
{
	struct recording *recordings = arena_alloc(&arena, argc, sizeof(*recordings));
	size_t count = argc > 2 ? argc - 2 : 0;
	double round_seconds;

	if (count < 2 || !parse_decimal(argv[1], &round_seconds) || !(round_seconds > 0))
		refuse("usage", "replay SECONDS_PER_ROUND QUIET_FOLDER LOADED_FOLDER...");
	for (size_t i = 0; i < count; i++)
		recordings[i] = load(argv[i + 2]);
	show_false_alarms(recordings, "quiet", rounds_in(recordings, 4, round_seconds));
	for (size_t i = 1; i < count; i++)
		show_false_alarms(&recordings[i], recordings[i].data->inputs[0]->label,
				  recordings[i].rounds);
	show_gate(recordings, recordings + 1, count - 1);
	show_power(recordings, round_seconds);
	return fclose(stdout) ? 2 : 0;
}
