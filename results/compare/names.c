/* Cells, verdicts and changes in words. */
#include <math.h>
#include <string.h>

#include "results/compare/answer_parts.h"

static const char *add_value(const struct comparison *table, const char *name,
			     const struct cell *cell, size_t axis)
{
	if (!cell->point.at[axis] || !shows_axis(table, axis))
		return name;
	return join(table->arena, name, " ",
		    point_word(table->arena, table->data, &cell->point, axis));
}

bool names_its_axes(const struct comparison *table)
{
	return table->data->has_folders && table->data->axis_count >= FIRST_USER_AXIS + 3;
}

const char *axis_setting(const struct comparison *table, const struct cell *cell, size_t axis)
{
	return join(table->arena, table->data->axes[axis].name, "=",
		    point_value(table->data, &cell->point, axis));
}

const char *setting_name(const struct comparison *table, const struct cell *cell)
{
	const char *name = "";

	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++) {
		if (names_its_axes(table) && cell->point.at[axis] && shows_axis(table, axis))
			name = join(table->arena, name, " ", axis_setting(table, cell, axis));
		else
			name = add_value(table, name, cell, axis);
	}
	return name;
}

const char *configuration_name(const struct comparison *table, const struct cell *cell)
{
	const char *name = setting_name(table, cell);
	bool has_one_label = table->data->axes[AXIS_LABEL].value_count == 2;

	if (!*name || !has_one_label)
		name = add_value(table, name, cell, AXIS_LABEL);
	return add_value(table, name, cell, AXIS_HOST);
}

const char *workload_name(const struct comparison *table, const struct cell *cell)
{
	return add_value(table, add_value(table, "", cell, AXIS_PHASE), cell, AXIS_DIRECTION);
}

const char *cell_name(const struct comparison *table, const struct cell *cell)
{
	return join(table->arena, configuration_name(table, cell), ", ",
		    workload_name(table, cell));
}

const char *status_name(enum cell_status status)
{
	static const char *const names[] = { "absent",	"ok",	   "unmeasured",
					     "missing", "skipped", "failed" };

	return names[status];
}

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {
		"", "baseline", "too few repeats", "cannot tell", "same", "better", "worse"
	};

	return names[verdict];
}

const char *gate_name(enum gate gate)
{
	static const char *const names[] = { "", "pass", "undecided", "fail" };

	return names[gate];
}

const char *outcome_name(enum gate outcome)
{
	static const char *const names[] = { "", "met", "cannot tell", "broken" };

	return names[outcome];
}

const char *metric_title(const struct comparison *table, enum metric_id metric)
{
	return join(table->arena, metric_is_call(metric) ? "time in" : NULL, " ",
		    metrics[metric].title);
}

bool measures_speed(const struct comparison *table)
{
	switch (table->metric) {
	case METRIC_USER:
	case METRIC_SYSTEM:
	case METRIC_ON_CPU:
	case METRIC_DAEMON_CPU:
		return false;
	default:
		return metric_is_timed(table->metric) || table->metric == METRIC_DRIVE_TIME;
	}
}

const char *direction_word(const struct comparison *table, bool higher)
{
	if (measures_speed(table))
		return higher == metrics[table->metric].higher_is_better ? "faster" : "slower";
	return higher ? "higher" : "lower";
}

const char *factor_in_words(const struct comparison *table, double factor)
{
	double percent = 100 * (factor - 1);

	if (isinf(factor))
		return "inf";
	/* "1.00x slower" would contradict itself. */
	if (!table->request.in_percent && percent >= 0.05 && percent < 0.5)
		return arena_printf(table->arena, "%.3fx", factor);
	if (table->request.in_percent)
		return arena_printf(table->arena, "%.*f%%", fabs(percent) < 99.95, percent);
	return arena_printf(table->arena, "%s", format_ratio(factor).text);
}

/* A ratio that is below 1 is turned round. In percent, that makes a fall of 10% from 0.9. */
static const char *size_of(const struct comparison *table, double ratio, bool is_fall)
{
	if (is_fall)
		ratio = table->request.in_percent ? 2 - ratio : 1 / ratio;
	return factor_in_words(table, ratio);
}

static struct change change_by(const struct comparison *table, double ratio, double low,
			       double high)
{
	struct change change = { "", .direction = "" };
	bool is_fall = ratio < 1;

	if (ratio > 1 || is_fall)
		change.direction = direction_word(table, !is_fall);
	if (!(ratio > 0 && isfinite(ratio)))
		return change;
	change.size = size_of(table, ratio, is_fall);
	if (!isnan(low + high)) {
		change.low = size_of(table, is_fall ? high : low, is_fall);
		change.high = size_of(table, is_fall ? low : high, is_fall);
	}
	return change;
}

struct change change_of(const struct comparison *table, const struct cell *cell)
{
	/* A baseline of 0 gives no ratio, but there is still a direction. */
	if (isnan(cell->ratio) && cell->baseline && cell->estimate != cell->baseline->estimate &&
	    !isnan(cell->estimate + cell->baseline->estimate))
		return change_by(table, cell->estimate > cell->baseline->estimate ? INFINITY : 0,
				 NAN, NAN);
	return change_by(table, cell->ratio, cell->ratio_low, cell->ratio_high);
}

const char *change_in_words(const struct comparison *table, double ratio)
{
	struct change change = change_by(table, ratio, NAN, NAN);

	return join(table->arena, change.size, " ", change.direction);
}

const char *cell_change(const struct comparison *table, const struct cell *cell)
{
	struct change change = change_of(table, cell);

	return join(table->arena, change.size, " ", change.direction);
}

const char *interval_in_words(const struct comparison *table, const struct cell *cell)
{
	struct change change = change_of(table, cell);

	return change.low ? join(table->arena, change.low, " to ", change.high) : NULL;
}

double cell_figure(const struct comparison *table, const struct cell *cell, enum metric_id metric)
{
	double median = cell_summary(table, cell, metric).median;

	if (metric == table->metric)
		return cell->estimate;
	if (table->metric != METRIC_TOTAL || !(cell->summary.median > 0))
		return median;
	if (metric == METRIC_WORK || metric == METRIC_SETTLE)
		return cell->estimate * median /
		       (fmax(0, cell_summary(table, cell, METRIC_WORK).median) +
			fmax(0, cell_summary(table, cell, METRIC_SETTLE).median));
	return metric_is_timed(metric) && metric_grows_with_work(metric)
		       ? median * cell->estimate / cell->summary.median
		       : median;
}

const char *value_in_words(const struct comparison *table, double value)
{
	enum unit unit = metrics[table->metric].unit;

	return arena_printf(table->arena, "%s", format_value(value, unit).text);
}

const char *both_figures(const struct comparison *table, const struct cell *cell)
{
	const char *values = join(table->arena, value_in_words(table, cell->estimate), " against ",
				  value_in_words(table, cell->baseline->estimate));

	return join(table->arena, values, "; 95% interval ", interval_in_words(table, cell));
}

bool is_partly_modelled(const struct comparison *table)
{
	bool seen[2] = { false, false };

	for (size_t i = 0; i < table->data->series_count; i++)
		if (table->data->series[i]->count)
			seen[table->data->series[i]->drive != NULL] = true;
	return seen[false] && seen[true];
}

const char *figure_title(const struct comparison *table)
{
	const char *origin = table->metric == METRIC_DRIVE_TIME ? NULL : times_origin(table);

	for (size_t i = 0; origin && i < table->data->series_count; i++) {
		const struct series *series = table->data->series[i];

		if (series->count && !series->drive &&
		    (!series->emulated || is_partly_modelled(table)))
			return arena_printf(table->arena, "%s, %s in some cells",
					    metric_title(table, table->metric), origin);
	}
	return join(table->arena, origin, " ", metric_title(table, table->metric));
}

const char *overall_title(const struct standings *standings)
{
	const struct comparison *table = standings->table;

	if (standings->overall == OVERALL_ONE)
		return figure_title(table);
	return arena_printf(table->arena, "%s %s %zu %s", figure_title(table),
			    standings->overall == OVERALL_MEAN ? "as a geometric mean of" : "over",
			    standings->phase_count, table->data->has_folders ? "phases" : "jobs");
}

const char *cell_verdict_name(const struct cell *cell)
{
	return cell->verdict == VERDICT_BETTER && cell_safety(cell) == SAFETY_UNSAFE
		       ? "unsafe"
		       : verdict_name(cell->verdict);
}

void add_name(const struct comparison *table, struct name_list *list, const char *name)
{
	if (list->count++ < NAMES_IN_A_LIST)
		list->text = join(table->arena, list->text, "; ", name);
}

const char *names_in_words(const struct comparison *table, const struct name_list *list)
{
	if (list->count <= NAMES_IN_A_LIST)
		return list->text;
	return arena_printf(table->arena, "%s; and %zu more", list->text,
			    list->count - NAMES_IN_A_LIST);
}

const char *times_origin(const struct comparison *table)
{
	static const char *const words[2][2] = { { NULL, "emulated" },
						 { "modelled", "modelled and emulated" } };
	bool modelled = table->metric == METRIC_DRIVE_TIME, emulated = false;

	for (size_t i = 0; metric_is_timed(table->metric) && i < table->data->series_count; i++) {
		modelled |= table->data->series[i]->drive != NULL;
		emulated |= table->data->series[i]->emulated;
	}
	return words[modelled][emulated];
}

const char *cell_and_metric(const struct comparison *table, const struct cell *cell)
{
	return join(table->arena, cell_name(table, cell), ", ",
		    table->first->next ? metric_title(table, table->metric) : NULL);
}
