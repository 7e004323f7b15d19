/* Cells, verdicts and changes in words. */
#include <math.h>
#include <string.h>

#include "results/compare/answer.h"
#include "results/compare/steps.h"

static const char *add_value(const struct comparison *table, const char *name,
			     const struct cell *cell, size_t axis)
{
	if (!cell->point.at[axis] || !shows_axis(table, axis))
		return name;
	return join(table->arena, name, " ",
		    point_word(table->arena, table->data, &cell->point, axis));
}

const char *setting_name(const struct comparison *table, const struct cell *cell)
{
	const char *name = "";

	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		name = add_value(table, name, cell, axis);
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

const char *size_in_words(const struct comparison *table, double ratio)
{
	double percent = 100 * fabs(ratio - 1);

	if (ratio >= 1.995 || ratio <= 0.5)
		return arena_printf(table->arena, "%s", format_ratio(fmax(ratio, 1 / ratio)).text);
	return arena_printf(table->arena, "%.*f%%", percent < 0.095 ? 2 : percent < 9.5, percent);
}

const char *direction_word(const struct comparison *table, bool higher)
{
	if (metric_is_timed(table->metric) || table->metric == METRIC_DRIVE_TIME)
		return higher == metrics[table->metric].higher_is_better ? "faster" : "slower";
	return higher ? "higher" : "lower";
}

static const char *factor_in_words(const struct comparison *table, double factor)
{
	if (isinf(factor))
		return "inf";
	return arena_printf(table->arena, "%s", format_ratio(factor).text);
}

static struct change change_by(const struct comparison *table, double ratio, double low,
			       double high)
{
	bool is_inverted = ratio < 1;
	struct change change = { "", .direction = "" };

	if (ratio > 1 || ratio < 1)
		change.direction = direction_word(table, ratio > 1);
	if (!(ratio > 0 && isfinite(ratio)))
		return change;
	change.size = factor_in_words(table, is_inverted ? 1 / ratio : ratio);
	if (!isnan(low + high)) {
		change.low = factor_in_words(table, is_inverted ? 1 / high : low);
		change.high = factor_in_words(table, is_inverted ? 1 / low : high);
	}
	return change;
}

struct change change_of(const struct comparison *table, const struct cell *cell)
{
	return change_by(table, cell->ratio, cell->ratio_low, cell->ratio_high);
}

const char *change_in_words(const struct comparison *table, double ratio)
{
	struct change change = change_by(table, ratio, NAN, NAN);

	return join(table->arena, change.size, " ", change.direction);
}

const char *interval_in_words(const struct comparison *table, const struct cell *cell)
{
	if (isnan(cell->ratio_low))
		return NULL;
	return arena_printf(table->arena, "%s to %s", format_ratio(cell->ratio_low).text,
			    format_ratio(cell->ratio_high).text);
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
