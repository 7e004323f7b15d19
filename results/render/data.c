/* JSON and CSV: every figure of every cell, in base units, for programs and spreadsheets. */
#include <math.h>

#include "results/compare/answer.h"
#include "results/render/captions.h"
#include "results/render/escape.h"
#include "results/render/render.h"
#include "results/render/stopping.h"

static void set_number(struct json_object *object, const char *key, double value)
{
	json_put(object, key, json_from_number(value));
}

static void set_flag(struct json_object *object, const char *key, bool value)
{
	json_put(object, key, must(json_object_new_boolean(value)));
}

static void set_figures(struct json_object *object, const struct comparison *table,
			const struct cell *cell)
{
	struct json_object *values = json_new_array();

	json_put_text(object, "status", status_name(cell->status));
	json_put_text(object, "reason", cell->reason);
	set_number(object, "n", (double)cell->summary.count);
	set_number(object, "failed", (double)cell->series->failed);
	set_number(object, "median", cell->summary.median);
	set_number(object, "low", cell->summary.low);
	set_number(object, "high", cell->summary.high);
	set_number(object, "work_ns", cell_summary(table, cell, METRIC_WORK).median);
	set_number(object, "settle_ns", cell_summary(table, cell, METRIC_SETTLE).median);
	set_number(object, "ratio", cell->ratio);
	set_number(object, "p", cell->p);
	set_number(object, "adjusted_p", cell->adjusted_p);
	json_put_nonempty(object, "verdict", cell_verdict_name(cell));
	set_flag(object, "noisy", cell->noisy);
	set_flag(object, "too_short", cell->too_short);
	set_number(object, "outliers", (double)cell->outliers);
	json_put_nonempty(object, "gate", gate_name(cell->gate));
	json_put_text(object, "gate_reason", cell->gate_reason);
	for (size_t i = 0; i < cell->summary.count; i++)
		json_append(values, json_from_number(cell->summary.values[i]));
	json_put(object, "values", values);
}

/* After the others, so that a CSV column keeps its place. */
static void set_judgement(struct json_object *object, const struct cell *cell, const double *dates)
{
	uint32_t label = cell->series->point.at[AXIS_LABEL];

	set_number(object, "ratio_low", cell->ratio_low);
	set_number(object, "ratio_high", cell->ratio_high);
	set_flag(object, "paired", cell->paired);
	set_number(object, "drift", cell->drift.most);
	json_put_text(object, "doubt", cell->doubt);
	json_put_text(object, "cause", cell->cause);
	json_put_nonempty(object, "date", format_date(dates[label]).text);
	json_put_text(object, "modelled_drive", cell->series->drive);
	set_flag(object, "emulated", cell->series->emulated);
	set_flag(object, "control", cell->series->control);
}

static void set_crash(struct json_object *object, const struct crash *crash)
{
	const struct {
		const char *key;
		double count;
	} counts[] = {
		{ "crashes", crash->checks },
		{ "crash_consistent", crash->consistent },
		{ "crash_inconsistent", crash->inconsistent },
		{ "crash_finished", crash->entries.finished },
		{ "crash_whole", crash->entries.whole },
		{ "crash_empty", crash->entries.empty },
		{ "crash_partial", crash->entries.partial },
		{ "crash_missing", crash->entries.missing },
		{ "crash_fsynced_lost", crash->fsynced_lost },
		{ "crash_fsynced", crash->fsynced },
		{ "crash_files_finished", crash->files.finished },
		{ "crash_files_whole", crash->files.whole },
		{ "crash_folders_finished", crash->folders.finished },
		{ "crash_folders_whole", crash->folders.whole },
		{ "crash_cuts", crash->cuts },
		{ "crash_inconsistent_cuts", crash->inconsistent_cuts },
	};

	for (size_t i = 0; i < COUNT_OF(counts); i++)
		set_number(object, counts[i].key, crash->checks ? counts[i].count : NAN);
}

/* The released crash figures stand in every phase of a configuration, so they name their own. */
static const struct crash *crash_of(const struct comparison *table, const struct cell *cell)
{
	const struct crash *own = crash_beside(table, cell);

	return own ? own : &cell->series->crash;
}

static void set_cuts(struct json_object *object, const struct crash *crash)
{
	const struct {
		const char *key;
		double figure;
	} figures[] = {
		{ "crash_checked_cuts", crash->checked_cuts },
		{ "crash_unchecked_cuts", crash->unchecked_cuts },
		{ "crash_unsafe_cuts", crash->unsafe_cuts },
		{ "crash_consistent_cuts", crash->consistent_cuts },
		{ "crash_failure_bound", failure_bound(crash) },
		{ "crash_whole_share", crash->at_equal_progress ? whole_share(crash) : NAN },
	};

	json_put_text(object, "crash_phase", crash->phase);
	for (size_t i = 0; i < COUNT_OF(figures); i++)
		set_number(object, figures[i].key, crash->checks ? figures[i].figure : NAN);
}

/* Damage in any phase rules the configuration out, but one phase's safety is not another's. */
static const char *safety_of(const struct comparison *table, const struct cell *cell)
{
	const struct crash *own = crash_beside(table, cell);

	if (cell_safety(cell) == SAFETY_UNSAFE)
		return cell_safety_name(cell);
	return own ? safety_name(own) : "";
}

static void set_choice(struct json_object *object, const struct comparison *table,
		       const struct cell *cell, const char *choice)
{
	set_number(object, "estimate", cell->estimate);
	json_put_nonempty(object, "safety", safety_of(table, cell));
	json_put_text(object, "answer", choice);
}

/* The rival cannot be told from the best only because no test could have told it. */
static bool is_untested(const struct standing *standing)
{
	return standing->tied && (standing->against_best.verdict == VERDICT_TOO_FEW ||
				  standing->against_best.verdict == VERDICT_UNSURE);
}

/* For each cell of the table: "best", "tied" or "untested" if its configuration is; else NULL. */
static const char **list_choices(const struct comparison *table)
{
	const struct standings *standings = &table->standings;
	const char **choices = arena_alloc(table->arena, cell_count(table), sizeof(*choices));

	for (const struct standing *standing = standings->items;
	     standing < standings->items + standings->count; standing++)
		for (size_t i = 0; i < standings->phase_count; i++)
			if (standing->tied || standing == standings->best)
				choices[standing->phases[i] - standings->table->cells] =
					is_untested(standing) ? "untested"
					: standing->tied      ? "tied"
							      : "best";
	return choices;
}

static bool has_crashes(const struct comparison *table)
{
	for (size_t i = 0; i < cell_count(table); i++)
		if (table->cells[i].series->crash.checks)
			return true;
	return false;
}

/* An axis may have the name of a figure, which keeps it. */
static void set_axes(struct json_object *object, const struct comparison *table,
		     const struct cell *cell, struct json_object *taken)
{
	for (size_t i = 0; i <= table->row_axis_count; i++) {
		size_t axis = i < table->row_axis_count ? table->row_axes[i] : table->column_axis;
		const char *name = table->data->axes[axis].name;

		if (json_object_object_get_ex(taken, name, NULL))
			name = arena_printf(table->arena, "axis.%s", name);
		json_put(object, name,
			 json_from_text(point_value(table->data, &cell->point, axis)));
	}
}

static void set_metric(struct json_object *object, enum metric_id metric)
{
	json_put_text(object, "metric", metrics[metric].name);
	json_put_text(object, "unit", unit_name(metrics[metric].unit));
}

static void put_csv_cells(FILE *out, const struct comparison *table, const double *dates)
{
	bool crashes = has_crashes(table), first = table == table->first;
	const char **choices = list_choices(table);

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		struct json_object *figures, *line;

		if (cell->status == CELL_ABSENT)
			continue;
		figures = json_new_object();
		line = json_new_object();
		set_metric(figures, table->metric);
		set_figures(figures, table, cell);
		if (crashes)
			set_crash(figures, crash_of(table, cell));
		set_judgement(figures, cell, dates);
		set_choice(figures, table, cell, choices[cell - table->cells]);
		if (crashes)
			set_cuts(figures, crash_of(table, cell));
		set_axes(line, table, cell, figures);
		json_object_object_foreach(figures, key, value)
			json_put(line, key, json_object_get(value));
		if (first)
			put_csv_line(out, line, true);
		first = false;
		put_csv_line(out, line, false);
		json_object_put(figures);
		json_object_put(line);
	}
}

void render_csv(FILE *out, const struct comparison *table)
{
	for (const double *dates = label_dates(table); table; table = table->next)
		put_csv_cells(out, table, dates);
}

static struct json_object *with_sentences(struct json_object *array, const struct sentences *list)
{
	for (size_t i = 0; i < list->count; i++)
		json_append(array, json_from_text(list->items[i]));
	return array;
}

static struct json_object *new_sentences(const struct sentences *list)
{
	return with_sentences(json_new_array(), list);
}

static struct json_object *new_headings(const struct heading *headings, size_t count)
{
	struct json_object *array = json_new_array();

	for (size_t i = 0; i < count; i++) {
		struct json_object *heading = json_new_object();

		json_put_text(heading, "title", headings[i].title);
		set_number(heading, "geomean", headings[i].geomean);
		set_number(heading, "geomean_ratio", headings[i].geomean_ratio);
		json_append(array, heading);
	}
	return array;
}

static struct json_object *new_cells(const struct comparison *table, const double *dates)
{
	struct json_object *cells = json_new_array();
	const char **choices = list_choices(table);

	for (size_t i = 0; i < cell_count(table); i++) {
		const struct cell *cell = &table->cells[i];
		struct json_object *object, *axes;

		if (cell->status == CELL_ABSENT)
			continue;
		object = json_new_object();
		axes = json_new_object();
		json_put_text(object, "row", table->rows[i / table->column_count].title);
		json_put_text(object, "column", table->columns[i % table->column_count].title);
		set_axes(axes, table, cell, NULL);
		json_put(object, "axes", axes);
		set_figures(object, table, cell);
		set_choice(object, table, cell, choices[i]);
		if (cell->series->crash.checks) {
			set_crash(object, crash_of(table, cell));
			set_cuts(object, crash_of(table, cell));
		}
		set_judgement(object, cell, dates);
		json_append(cells, object);
	}
	return cells;
}

static struct json_object *new_answer(const struct comparison *table)
{
	const struct standings *standings = &table->standings;
	struct json_object *answer = json_new_object(), *tied = json_new_array();
	struct json_object *untested = json_new_array();

	for (size_t i = 0; i < standings->count; i++)
		if (standings->items[i].tied)
			json_append(is_untested(&standings->items[i]) ? untested : tied,
				    json_from_text(standings->items[i].title));
	json_put_text(answer, "text", answer_text(table));
	json_put_text(answer, "best", standings->best ? standings->best->title : NULL);
	json_put(answer, "tied", tied);
	json_put(answer, "untested", untested);
	set_flag(answer, "sure", standings->sure);
	if (table == table->first) {
		json_put_text(answer, "proof", table->answer->proof);
		json_put(answer, "failed_cuts", new_sentences(&table->answer->failed_cuts));
	}
	return answer;
}

static struct json_object *new_standing(const struct standing *standing)
{
	struct json_object *object = json_new_object();
	const struct cell *cell = &standing->against_best;

	json_put_text(object, "title", standing->title);
	set_number(object, "estimate", cell->estimate);
	json_put_nonempty(object, "safety", cell_safety_name(cell));
	set_flag(object, "eligible", standing->eligible);
	set_number(object, "ratio", cell->ratio);
	set_number(object, "ratio_low", cell->ratio_low);
	set_number(object, "ratio_high", cell->ratio_high);
	json_put_nonempty(object, "verdict", cell_verdict_name(cell));
	json_put_text(object, "reason", standing->unranked);
	json_put_text(object, "dropped", cell->series->dropped);
	set_number(object, "dropped_round",
		   cell->series->dropped ? (double)cell->series->dropped_round : NAN);
	return object;
}

static struct json_object *new_ranking(const struct standings *standings)
{
	static const char *const overalls[] = { [OVERALL_ONE] = "one phase",
						[OVERALL_SUM] = "sum",
						[OVERALL_RATE] = "overall rate",
						[OVERALL_MEAN] = "geomean" };
	struct json_object *ranking = json_new_object(), *items = json_new_array();

	for (size_t i = 0; i < standings->count; i++)
		json_append(items, new_standing(&standings->items[i]));
	set_metric(ranking, standings->table->metric);
	json_put_text(ranking, "overall", overalls[standings->overall]);
	json_put(ranking, "configurations", items);
	return ranking;
}

static struct json_object *with_table(struct json_object *object, const struct comparison *table,
				      const double *dates)
{
	if (table != table->first)
		json_put(object, "answer", new_answer(table));
	set_metric(object, table->metric);
	set_flag(object, "higher_is_better", metrics[table->metric].higher_is_better);
	json_put_text(object, "baseline", table->baseline);
	set_number(object, "comparisons", (double)table->test_count);
	set_number(object, "repeats_needed",
		   table->test_count ? (double)repeats_wanted(table) : NAN);
	json_put(object, "findings", new_sentences(&table->findings));
	json_put(object, "notes", new_sentences(&table->notes));
	json_put(object, "ranking", new_ranking(&table->standings));
	json_put(object, "rows", new_headings(table->rows, table->row_count));
	json_put(object, "columns", new_headings(table->columns, table->column_count));
	json_put(object, "cells", new_cells(table, dates));
	return object;
}

static struct json_object *new_checks(const struct comparison *table)
{
	struct json_object *array = json_new_array();

	for (size_t i = 0; i < table->check_count; i++) {
		const struct limit_check *check = &table->checks[i];
		struct json_object *object = json_new_object();

		json_put_text(object, "requirement", check->requirement);
		json_put_text(object, "cell", check->cell_name);
		if (check->metric == METRIC_COUNT) {
			json_put(object, "metric", NULL);
			json_put(object, "unit", NULL);
		} else {
			set_metric(object, check->metric);
		}
		set_number(object, "limit", check->limit);
		set_number(object, "median", check->median);
		set_number(object, "low", check->low);
		set_number(object, "high", check->high);
		json_put_text(object, "outcome", outcome_name(check->outcome));
		json_put_text(object, "reason", check->reason);
		json_append(array, object);
	}
	return array;
}

void render_json(FILE *out, const struct comparison *table)
{
	struct json_object *top = json_new_object(), *more = json_new_array();
	const double *dates = label_dates(table);

	set_number(top, "format", 1);
	json_put(top, "answer", new_answer(table));
	json_put_text(top, "title", table->request.title);
	json_put_nonempty(top, "gate", gate_name(table->gate));
	json_put(top, "gate_reasons", new_sentences(&table->gate_reasons));
	json_put(top, "alerts", new_sentences(&table->alerts));
	json_put(top, "warnings", with_sentences(new_sentences(&table->alerts), &table->warnings));
	json_put(top, "limits", new_checks(table));
	put_stopping(top, table);
	with_table(top, table, dates);
	for (const struct comparison *next = table->next; next; next = next->next)
		json_append(more, with_table(json_new_object(), next, dates));
	json_put(top, "more_metrics", more);
	put_json(out, top, true);
	fputc('\n', out);
	json_object_put(top);
}
