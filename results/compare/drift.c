/*
 * How the machine itself changed between two runs. The witnesses are the parts of the reference
 * that the runner times before each sample, and the matrix's control cells.
 */
#include <math.h>

#include "results/compare/steps.h"

#define BY_REFERENCE "the reference measurement"

void find_controls(struct comparison *first)
{
	const struct dataset *data = first->data;

	for (size_t i = 0; i < data->series_count; i++)
		if (data->series[i]->control && !data->series[i]->point.at[AXIS_HOST])
			ARENA_PUSH(first->arena, first->controls, first->control_count,
				   data->series[i]);
}

static double median_reference(struct arena *arena, const struct series *series,
			       enum reference part)
{
	double *times = arena_alloc(arena, series->count, sizeof(*times));
	size_t count = 0;

	for (size_t i = 0; i < series->count; i++)
		if (series->observations[i]->reference[part] > 0)
			times[count++] = series->observations[i]->reference[part];
	return summarize(times, count).median;
}

/* The geometric mean over the control cells of the same phases; NAN if there is none. */
static double drift_of_controls(struct arena *arena, const struct comparison *table,
				const struct cell *cell)
{
	double sum = 0, count = 0;

	for (size_t i = 0; i < table->first->control_count; i++) {
		const struct series *control = table->first->controls[i], *base;
		struct point point = control->point;
		double change;

		if (point.at[AXIS_LABEL] != cell->point.at[AXIS_LABEL] ||
		    (cell->phase_count <= 1 &&
		     point.at[AXIS_PHASE] != cell->series->point.at[AXIS_PHASE]))
			continue;
		point.at[AXIS_LABEL] = cell->baseline->point.at[AXIS_LABEL];
		base = dataset_find_series(table->data, &point);
		if (!base || base == control)
			continue;
		change = log(series_summary(arena, control, table->metric).median /
			     series_summary(arena, base, table->metric).median);
		if (isfinite(change)) {
			sum += metrics[table->metric].higher_is_better ? -change : change;
			count++;
		}
	}
	return count > 0 ? exp(sum / count) : NAN;
}

static void add_witness(struct drift *drift, double factor, const char *witness)
{
	if (isnan(factor))
		return;
	if (!(factor >= drift->least)) {
		drift->least = factor;
		drift->least_by = witness;
	}
	if (!(factor <= drift->most)) {
		drift->most = factor;
		drift->most_by = witness;
	}
}

/* Of the cell's time. For other metrics it is not known, so all of the reference counts. */
static double waiting_share(struct arena *arena, const struct comparison *table,
			    const struct series *series)
{
	double share = series_summary(arena, series, METRIC_WAITING).median /
		       series_summary(arena, series, METRIC_TOTAL).median;

	return time_behind(table->metric) == METRIC_TOTAL ? fmax(0, fmin(1, share)) : 1;
}

/*
 * Time on the CPU follows the CPU or the memory, and waiting may follow any part. `pick` is fmax
 * for the most that the reference can explain, and fmin for the least.
 */
static double blend(const double *factors, double waiting, double (*pick)(double, double))
{
	double on_cpu = pick(factors[REFERENCE_CPU], factors[REFERENCE_MEMORY]);
	double off_cpu = pick(on_cpu, pick(factors[REFERENCE_WAKE], factors[REFERENCE_DISK]));

	return 1 / ((1 - waiting) / on_cpu + waiting / off_cpu);
}

bool may_drift(const struct comparison *table, const struct cell *cell)
{
	return metric_is_timed(table->metric) && !share_a_run(cell->series, cell->baseline->series);
}

struct drift drift_of(const struct comparison *table, const struct cell *cell)
{
	struct drift drift = { .least = NAN, .most = NAN, .of_controls = NAN };
	struct arena scratch = { 0 };
	double factors[REFERENCE_COUNT], waiting;

	if (!table->data->has_folders || !may_drift(table, cell))
		return drift;
	drift.of_controls = drift_of_controls(&scratch, table, cell);
	add_witness(&drift, drift.of_controls, BY_CONTROLS);
	for (enum reference part = 0; part < REFERENCE_COUNT; part++)
		factors[part] = median_reference(&scratch, cell->series, part) /
				median_reference(&scratch, cell->baseline->series, part);
	waiting = waiting_share(&scratch, table, cell->series);
	add_witness(&drift, blend(factors, waiting, fmin), BY_REFERENCE);
	add_witness(&drift, blend(factors, waiting, fmax), BY_REFERENCE);
	arena_free(&scratch);
	return drift;
}

double without_drift(const struct comparison *table, double ratio, double factor)
{
	return metrics[table->metric].higher_is_better ? ratio * factor : ratio / factor;
}

const char *drift_in_words(const struct comparison *table, double factor, const char *witness)
{
	return arena_printf(table->arena, "the machine itself was %s %s, by %s",
			    format_ratio(fmax(factor, 1 / factor)).text,
			    factor > 1 ? "slower" : "faster", witness);
}
