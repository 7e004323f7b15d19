/* Joins the phases of each configuration into one cell, which is tested like any other. */
#include <math.h>

#include "results/compare/steps.h"

/* The cell that stands for a whole phase: of a job that reads and writes, the sum of the two. */
static void offer(const struct cell **place, const struct cell *cell)
{
	if (!*place || cell->series->sum_of_directions || (*place)->status == CELL_MISSING)
		*place = cell;
}

static bool stands_for_phase(const struct cell *cell)
{
	return cell->status != CELL_ABSENT && !is_part(cell) && !cell->series->job_in_phase;
}

/* For each value of the phase axis: its place among the phases that count, plus 1; or 0. */
static size_t *choose_phases(const struct comparison *table, size_t *count)
{
	size_t values = table->data->axes[AXIS_PHASE].value_count;
	size_t *places = arena_alloc(table->arena, values, sizeof(*places));

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		size_t *place = &places[cell->point.at[AXIS_PHASE]];

		if (!*place && stands_for_phase(cell) && cell->status == CELL_OK &&
		    !has_fixed_time(table->metric, cell))
			*place = ++*count;
	}
	return places;
}

static const char *title_of(const struct comparison *table, const struct point *point)
{
	const char *title = "";

	for (size_t i = 0; i <= table->row_axis_count; i++) {
		size_t axis = i < table->row_axis_count ? table->row_axes[i] : table->column_axis;

		title = join(table->arena, title, " ", point_value(table->data, point, axis));
	}
	return title;
}

static void list_configurations(const struct comparison *table, struct standings *standings)
{
	const size_t *places = choose_phases(table, &standings->phase_count);
	size_t key_size = table->data->axis_count * sizeof(uint32_t);
	struct arena scratch = { 0 };
	struct index index = { 0 };

	/* Jobs that only some files have make a list, in which nothing is ranked. */
	for (size_t i = 0; !is_sparse(table) && i < cell_count(table); i++) {
		const struct cell *cell = &table->cells[i];
		struct point point = configuration_of(cell->point);
		size_t phase = places[cell->point.at[AXIS_PHASE]], place;

		if (!stands_for_phase(cell))
			continue;
		place = index_add(&scratch, &index, &point, key_size);
		if (place == standings->count) {
			struct standing added = {
				.title = title_of(table, &point),
				.phases = arena_alloc(table->arena, standings->phase_count,
						      sizeof(void *)),
				.overall = empty_cell(point),
			};

			added.overall.series = cell->series;
			added.overall.status = cell->status;
			added.overall.reason = cell->reason;
			ARENA_PUSH(table->arena, standings->items, standings->count, added);
		}
		if (phase)
			offer(&standings->items[place].phases[phase - 1], cell);
	}
	arena_free(&scratch);
}

static enum overall choose_overall(const struct comparison *table, size_t phases)
{
	if (phases <= 1)
		return OVERALL_ONE;
	/* The jobs of plain fio output may be alternatives, or may have run side by side. */
	if (!table->data->has_folders)
		return OVERALL_MEAN;
	if (metric_grows_with_work(table->metric))
		return OVERALL_SUM;
	for (size_t i = 0; i < cell_count(table); i++)
		if (table->cells[i].series->fixed_time)
			return OVERALL_MEAN;
	return time_behind(table->metric) == METRIC_TOTAL ? OVERALL_RATE : OVERALL_MEAN;
}

/* A rate is weighted by the time that it lasted. */
static double join_values(enum overall overall, const double *values, const double *times,
			  size_t count)
{
	double sum = 0, weights = 0;

	for (size_t i = 0; i < count; i++) {
		double weight = overall == OVERALL_RATE ? times[i] : 1;

		sum += overall == OVERALL_MEAN ? log(values[i]) : weight * values[i];
		weights += weight;
	}
	return overall == OVERALL_MEAN	 ? exp(sum / weights)
	       : overall == OVERALL_RATE ? sum / weights
					 : sum;
}

/* The repeat of the same round; in plain fio output, which has none, of the same place. */
static const struct observation *counterpart(const struct series *series,
					     const struct observation *repeat, size_t place)
{
	for (size_t i = 0; i < series->count; i++) {
		const struct observation *other = series->observations[(place + i) % series->count];

		if (repeat->round ? other->run == repeat->run && other->round == repeat->round
				  : place < series->count)
			return other;
	}
	return NULL;
}

static void join_repeat(const struct standings *standings, const struct standing *standing,
			struct series *sum, size_t place, double *values)
{
	const struct comparison *table = standings->table;
	const struct observation *first = standing->phases[0]->series->observations[place];
	struct observation *joined = arena_alloc(table->arena, 1, sizeof(*joined));
	double *times = values + standings->phase_count;

	*joined = *first;
	for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
		joined->values[id] =
			table->data->has_folders && metric_grows_with_work(id) ? 0 : NAN;
	for (size_t i = 0; i < standings->phase_count; i++) {
		const struct observation *part =
			counterpart(standing->phases[i]->series, first, place);

		if (!part)
			return;
		for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
			joined->values[id] += part->values[id];
		values[i] = part->values[table->metric];
		times[i] = part->values[METRIC_TOTAL];
	}
	joined->values[table->metric] =
		join_values(standings->overall, values, times, standings->phase_count);
	sum->observations[sum->count++] = joined;
}

static void join_phases(const struct standings *standings, struct standing *standing)
{
	const struct comparison *table = standings->table;
	const struct series *first = standing->phases[0]->series;
	struct series *sum = arena_alloc(table->arena, 1, sizeof(*sum));
	double *values = arena_alloc(table->arena, 2 * standings->phase_count, sizeof(*values));
	double *times = values + standings->phase_count;
	struct cell *overall = &standing->overall;

	*sum = *first;
	sum->point = configuration_of(first->point);
	sum->observations = arena_alloc(table->arena, first->count, sizeof(void *));
	sum->count = 0;
	for (size_t i = 0; i < first->count; i++)
		join_repeat(standings, standing, sum, i, values);
	for (size_t i = 0; i < standings->phase_count; i++) {
		values[i] = standing->phases[i]->estimate;
		times[i] = cell_summary(table, standing->phases[i], METRIC_TOTAL).median;
	}
	overall->series = sum;
	overall->summary = cell_summary(table, overall, table->metric);
	overall->estimate = join_values(standings->overall, values, times, standings->phase_count);
}

/* A configuration without all its phases would win by the work that it left undone. */
static bool is_whole(const struct standings *standings, struct standing *standing)
{
	const struct comparison *table = standings->table;
	struct cell *overall = &standing->overall;

	for (size_t i = 0; i < standings->phase_count; i++) {
		const struct cell *cell = standing->phases[i];

		if (cell && is_evidence(table, cell))
			continue;
		overall->status = !cell			    ? CELL_MISSING
				  : cell->series->failed    ? CELL_FAILED
				  : cell->status == CELL_OK ? CELL_UNMEASURED
							    : cell->status;
		overall->reason = cell ? fault_of(table, cell) : "it lacks a phase";
		if (cell && !overall->reason)
			overall->reason =
				cell->status == CELL_OK
					? "it runs for a fixed time"
					: join(table->arena, metric_title(table, table->metric),
					       " ", "was not measured");
		standing->unranked =
			join(table->arena,
			     cell && standings->phase_count > 1 && cell->status != CELL_SKIPPED
				     ? workload_name(table, cell)
				     : NULL,
			     ": ", overall->reason);
		return false;
	}
	return true;
}

static void fill_overall(const struct standings *standings, struct standing *standing)
{
	struct cell *overall = &standing->overall;

	if (!is_whole(standings, standing))
		return;
	if (standings->phase_count == 1) {
		overall->series = standing->phases[0]->series;
		overall->summary = standing->phases[0]->summary;
		overall->estimate = standing->phases[0]->estimate;
	} else if (standings->phase_count) {
		join_phases(standings, standing);
	}
	if (overall->summary.count && isfinite(overall->estimate)) {
		overall->status = CELL_OK;
		overall->phases = standing->phases;
		overall->phase_count = standings->phase_count;
		return;
	}
	overall->estimate = NAN;
	overall->status = overall->status == CELL_OK ? CELL_UNMEASURED : overall->status;
	if (overall->reason)
		standing->unranked = overall->reason;
	else if (has_fixed_time(standings->table->metric, overall))
		standing->unranked = "it runs for a fixed time";
	else
		standing->unranked = "it has no figure to rank by";
}

void add_overall_cells(struct standings *standings)
{
	list_configurations(standings->table, standings);
	standings->overall = choose_overall(standings->table, standings->phase_count);
	for (size_t i = 0; i < standings->count; i++)
		fill_overall(standings, &standings->items[i]);
}
