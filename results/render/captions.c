#include "results/render/captions.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

const char *metric_heading(struct arena *arena, enum metric_id metric)
{
	char *heading = arena_printf(arena, "%s%s", metric_is_call(metric) ? "time in " : "",
				     metrics[metric].title);

	if (!isdigit((unsigned char)heading[1]))
		heading[0] = (char)toupper((unsigned char)heading[0]);
	return heading;
}

const char *repeat_counts(const struct comparison *table)
{
	size_t fewest = SIZE_MAX, most = 0;

	for (size_t i = 0; i < cell_count(table); i++) {
		size_t count = table->cells[i].summary.count;

		fewest = count && count < fewest ? count : fewest;
		most = count > most ? count : most;
	}
	if (!most)
		return NULL;
	return fewest == most ? arena_printf(table->arena, "%zu", most)
			      : arena_printf(table->arena, "%zu to %zu", fewest, most);
}

const char *table_caption(const struct comparison *table, bool with_parts)
{
	struct arena *arena = table->arena;
	const char *repeats = repeat_counts(table);
	const char *caption =
		arena_printf(arena, "%s%s, %s is better", metric_heading(arena, table->metric),
			     with_parts ? " = work + settle" : "",
			     metrics[table->metric].higher_is_better ? "higher" : "lower");

	if (repeats)
		caption =
			join(arena, caption, "; ",
			     strcmp(repeats, "1") != 0 ? arena_printf(arena, "%s repeats", repeats)
						       : "one run each");
	return join(arena, caption, "; ", table_simulation(table));
}

static const char *without_x(struct arena *arena, double ratio)
{
	struct figure figure = format_ratio(ratio);

	return isinf(ratio) ? "inf" : arena_copy(arena, figure.text, strcspn(figure.text, "x"));
}

const char *ratio_interval(struct arena *arena, const struct cell *cell)
{
	if (cell->verdict <= VERDICT_BASELINE || isnan(cell->ratio_low) || isnan(cell->ratio_high))
		return NULL;
	return arena_printf(arena, "%s-%s", without_x(arena, cell->ratio_low),
			    without_x(arena, cell->ratio_high));
}

const char *legend_of_verdicts(const struct comparison *table, const bool *verdicts)
{
	const char *doubt = NULL, *legend;

	if (verdicts[VERDICT_UNSURE])
		doubt = "? cannot tell";
	else if (verdicts[VERDICT_TOO_FEW])
		doubt = "? too few repeats to tell";
	legend = join(table->arena, verdicts[VERDICT_SAME] ? "~ no significant difference" : NULL,
		      "; ", doubt);
	return join(table->arena, legend, "; ",
		    is_partly_simulated(table) ? "* not on real hardware" : NULL);
}

const char *verdict_legend(const struct comparison *table)
{
	bool verdicts[VERDICT_WORSE + 1] = { false };

	for (size_t i = 0; i < cell_count(table); i++)
		verdicts[table->cells[i].verdict] = true;
	return legend_of_verdicts(table, verdicts);
}

const char *column_title(enum metric_id metric)
{
	return metric == METRIC_BANDWIDTH ? metrics[metric].title : metrics[metric].name;
}

static const char *simulation(struct arena *arena, const char *drives, bool emulated)
{
	return join(arena, drives ? arena_printf(arena, "modelled drive: %s", drives) : NULL, "; ",
		    emulated ? "emulated guest" : NULL);
}

const char *series_simulation(struct arena *arena, const struct series *series)
{
	return simulation(arena, series->drive, series->emulated);
}

bool is_partly_simulated(const struct comparison *table)
{
	bool seen[2] = { false, false };

	for (size_t i = 0; i < cell_count(table); i++)
		if (table->cells[i].series->count)
			seen[is_simulated(table->cells[i].series)] = true;
	return seen[false] && seen[true];
}

const char *table_simulation(const struct comparison *table)
{
	struct arena *arena = table->arena;
	struct index said = { 0 };
	const char *drives = NULL;
	bool emulated = false;

	for (size_t i = 0; i < cell_count(table); i++) {
		const struct series *series = table->cells[i].series;

		emulated |= series->emulated;
		if (series->drive &&
		    index_is_new(arena, &said, series->drive, strlen(series->drive)))
			drives = join(arena, drives, " and ", series->drive);
	}
	if (drives && is_partly_modelled(table) && !is_partly_simulated(table))
		drives = join(arena, drives, " ", "(some cells)");
	return join(arena, simulation(arena, drives, emulated), " ",
		    is_partly_simulated(table) ? "(some cells)" : NULL);
}

const char *unit_name(enum unit unit)
{
	static const char *const unit_names[] = {
		[UNIT_NS] = "ns",	[UNIT_COUNT] = "count",		 [UNIT_PER_SECOND] = "1/s",
		[UNIT_BYTES] = "B",	[UNIT_BYTES_PER_SECOND] = "B/s", [UNIT_FACTOR] = "ratio",
		[UNIT_SHARE] = "share",
	};

	return unit_names[unit];
}
