/*
 * Replays the race of `best` on the noise of a recorded run of many cells, raced or not. A cell's
 * true time in the replay is the recorded one of all cells that share its first axis. The rest is
 * the noise, which is replayed in the order in which it came. See race.sh.
 *
 * Usage: replay-race TRIALS SECONDS_PER_SAMPLE FOLDER [METRIC]
 */
#include "bench/replaying.h"
#include "results/compare/steps.h"

#define MARGIN 0.05
#define BUDGET_SECONDS 600

enum {
	MOST_ROUNDS = 1000,
	SHORT_LIST = 5
};

struct timed_sample {
	uint64_t when;
	size_t group;
	double log;
};

/* Logarithms. */
struct recorded_race {
	double *times;
	size_t cells;
	struct timed_sample *noise;
	size_t samples;
};

static struct arena arena;
static uint64_t seed = 1;

static int by_time(const void *left, const void *right)
{
	const struct timed_sample *a = left, *b = right;

	return (a->when > b->when) - (a->when < b->when);
}

/* Takes the group's typical lag behind its rounds out of its samples, and returns it. */
static double separate_group(struct recorded_race *race, const double *speeds, size_t group)
{
	double *lags = arena_alloc(&arena, race->samples, sizeof(*lags)), lag;
	size_t count = 0;

	for (size_t i = 0; i < race->samples; i++)
		if (race->noise[i].group == group)
			lags[count++] =
				race->noise[i].log - speeds[(race->noise[i].when >> 32) - 1];
	lag = typical(lags, count);
	for (size_t i = 0; i < race->samples; i++)
		if (race->noise[i].group == group)
			race->noise[i].log -= lag;
	return lag;
}

static struct recorded_race load(char *path, const char *metric)
{
	const struct comparison *table =
		compare(read_recording(path), (struct request){ .metric = metric });
	const struct standings *standings = &table->standings;
	const struct cell **cells = arena_alloc(&arena, standings->count, sizeof(void *));
	double *lags = arena_alloc(&arena, standings->count + 1, sizeof(*lags));
	double *speeds = arena_alloc(&arena, MOST_ROUNDS, sizeof(*speeds));
	struct recorded_race race = { .times = arena_alloc(&arena, standings->count,
							   sizeof(double)) };
	struct round_table rounds;

	for (size_t i = 0; i < standings->count && !standings->items[i].unranked; i++) {
		const struct series *series = standings->items[i].overall.series;

		cells[race.cells++] = &standings->items[i].overall;
		for (size_t j = 0; j < series->count; j++) {
			const struct observation *repeat = series->observations[j];
			struct timed_sample sample = { (uint64_t)repeat->round << 32 |
							       repeat->place,
						       series->point.at[FIRST_USER_AXIS],
						       log(repeat->values[table->metric]) };

			ARENA_PUSH(&arena, race.noise, race.samples, sample);
		}
	}
	if (!race.noise || race.cells <= SHORT_LIST)
		refuse(path, "it has too few cells");
	qsort(race.noise, race.samples, sizeof(*race.noise), by_time);
	rounds = tabulate_rounds(&arena, table, cells, race.cells);
	fit_rounds(&rounds, race.times, speeds);
	for (size_t group = 1; group < table->data->axes[FIRST_USER_AXIS].value_count; group++)
		lags[group] = separate_group(&race, speeds, group);
	for (size_t i = 0; i < race.cells; i++)
		race.times[i] = lags[cells[i]->point.at[FIRST_USER_AXIS]];
	return race;
}

/* Lays the cells that are left, in a random order, over a random stretch of the noise. */
static size_t draw_round(const struct recorded_race *race, struct round_table *table, size_t round,
			 const struct racer *racers, size_t *order)
{
	size_t count = 0, start;

	for (size_t i = 0; i < race->cells; i++) {
		size_t other = random_below(&seed, count + 1);

		if (racers[i].out_after)
			continue;
		order[count++] = order[other];
		order[other] = i;
	}
	start = random_below(&seed, race->samples - count + 1);
	for (size_t i = 0; i < count; i++)
		table->logs[order[i] * table->rounds + round] =
			race->times[order[i]] + race->noise[start + i].log;
	return count;
}

static void clear(struct round_table *table, struct racer *racers)
{
	for (size_t i = 0; i < table->cells * table->rounds; i++)
		table->logs[i] = NAN;
	for (size_t i = 0; i < table->cells; i++)
		racers[i].out_after = 0;
}

/* Once few cells are left, it matters little who ran beside whom, so all rounds are drawn at once.
 */
static void replay_one(const struct recorded_race *race, struct round_table *table,
		       struct racer *racers, size_t *order)
{
	clear(table, racers);
	for (size_t round = 0; round < MOST_ROUNDS; round++) {
		size_t count = draw_round(race, table, round, racers, order);

		correct_by_neighbours(table, round, order, count);
		if (count >= CELLS_FOR_NEIGHBOURS || round + 1 == MOST_ROUNDS)
			run_race(table, log1p(MARGIN), SIZE_MAX, racers);
	}
}

struct race_counts {
	double right, samples, short_lists;
};

static size_t left_after(const struct racer *racers, size_t cells, size_t round)
{
	size_t left = 0;

	for (size_t i = 0; i < cells; i++)
		left += !racers[i].out_after || racers[i].out_after > round;
	return left;
}

static void count_race(struct race_counts *counts, const struct recorded_race *race,
		       const struct racer *racers, double budget)
{
	size_t left = race->cells, short_list = left, round = 0;
	double best = INFINITY, samples = 0;

	for (; left > 1 && round < MOST_ROUNDS; round++) {
		samples += (double)left;
		left = left_after(racers, race->cells, round + 1);
		short_list = samples <= budget ? left : short_list;
	}
	for (size_t i = 0; i < race->cells; i++)
		best = fmin(best, race->times[i]);
	for (size_t i = 0; i < race->cells && left == 1; i++)
		counts->right += !racers[i].out_after && race->times[i] <= best + log1p(MARGIN);
	counts->samples += samples;
	counts->short_lists += short_list <= SHORT_LIST;
}

struct replay_room {
	struct round_table table;
	struct racer *racers;
	size_t *order;
	uint64_t trials;
};

static struct race_counts replay(const struct recorded_race *race, struct replay_room *room,
				 double budget)
{
	struct race_counts counts = { 0 };

	for (uint64_t trial = 0; trial < room->trials; trial++) {
		replay_one(race, &room->table, room->racers, room->order);
		count_race(&counts, race, room->racers, budget);
	}
	return counts;
}

static bool first_cell_leads(const struct recorded_race *race, struct replay_room *room,
			     size_t rounds)
{
	struct round_table table = { race->cells, rounds, room->table.logs };
	double *estimates = arena_alloc(&arena, race->cells + rounds, sizeof(*estimates));

	clear(&table, room->racers);
	for (size_t round = 0; round < rounds; round++)
		draw_round(race, &table, round, room->racers, room->order);
	fit_rounds(&table, estimates, estimates + race->cells);
	for (size_t i = 1; i < race->cells; i++)
		if (estimates[i] < estimates[0])
			return false;
	return true;
}

/* Even rounds are as certain as the race once they find the first cell 95 times in 100. */
static size_t even_rounds(const struct recorded_race *race, struct replay_room *room)
{
	size_t rounds = 2;

	for (; rounds < MOST_ROUNDS; rounds += 1 + rounds / 10) {
		uint64_t misses = 0;

		for (uint64_t trial = 0; trial < room->trials && 20 * misses <= room->trials;
		     trial++)
			misses += !first_cell_leads(race, room, rounds);
		if (20 * misses <= room->trials)
			break;
	}
	return rounds;
}

int main(int argc, char **argv)
{
	struct race_counts recorded, hardest;
	struct recorded_race race;
	struct replay_room room;
	double seconds, trials;
	size_t even;

	if (argc < 4 || !parse_whole(argv[1], &room.trials) || !room.trials ||
	    !parse_decimal(argv[2], &seconds) || !(seconds > 0))
		refuse("usage", "replay-race TRIALS SECONDS_PER_SAMPLE FOLDER [METRIC]");
	race = load(argv[3], argv[4]);
	trials = (double)room.trials;
	room.table = (struct round_table){ race.cells, MOST_ROUNDS,
					   arena_alloc(&arena, race.cells * MOST_ROUNDS,
						       sizeof(double)) };
	room.racers = arena_alloc(&arena, race.cells, sizeof(*room.racers));
	room.order = arena_alloc(&arena, race.cells, sizeof(*room.order));
	recorded = replay(&race, &room, BUDGET_SECONDS / seconds);
	for (size_t i = 0; i < race.cells; i++)
		race.times[i] = i ? log1p(1.01 * MARGIN) : 0;
	hardest = replay(&race, &room, 0);
	even = even_rounds(&race, &room) * race.cells;
	show(arena_printf(&arena, "%zu cells: the answer is within 5%% of the best", race.cells),
	     recorded.right, trials, 95);
	show("  the same in the hardest case: one is just 5% ahead of equals", hardest.right,
	     trials, 95);
	show(arena_printf(&arena, "  its %.0f samples, against %zu in even rounds as certain",
			  recorded.samples / trials, even),
	     recorded.samples, trials * (double)even, 33.3);
	show(arena_printf(&arena, "  5 at most are left after 10 minutes, at %.2f s a sample",
			  seconds),
	     recorded.short_lists, trials, NAN);
	return fclose(stdout) ? 2 : 0;
}
