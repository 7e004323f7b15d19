/*
 * Why a cell differs from its baseline. A figure is named only if it differs clearly, in the
 * direction that would explain the difference, and by enough to matter.
 */
#include <math.h>

#include "results/compare/answer_parts.h"
#include "results/model/identity.h"

/* A count must be this many times larger on the costly side. */
#define COUNT_FACTOR 1.2
/* A slow disk's flush, and its time for a byte: no counter explains more time than that. */
#define REQUEST_NS 30e6
#define BYTE_NS 100.0
/* Among more cells of one phase, the search for a neighbour takes too long. */
#define MAX_NEIGHBOURS 1000

static const struct counter {
	enum metric_id metric;
	const char *words;
} counters[] = {
	{ METRIC_FLUSHES, "flushes" },	       { METRIC_JOURNAL_COMMITS, "journal commits" },
	{ METRIC_LOG_FORCES, "log forces" },   { METRIC_WRITES, "device writes" },
	{ METRIC_READS, "device reads" },      { METRIC_DISCARDS, "discards" },
	{ METRIC_WRITE_BYTES, "written" },     { METRIC_READ_BYTES, "read" },
	{ METRIC_SYNC_WRITES, "sync writes" }, { METRIC_METADATA_WRITES, "metadata writes" },
};

struct inquiry {
	const struct comparison *table;
	const struct cell *cell;
	double sign;	     /* 1 if the cell is the costly side, -1 if its baseline is */
	enum metric_id time; /* that the table's metric stands for; METRIC_COUNT if none */
	double gap_ns;	     /* how much more of that time the costly side takes */
};

/* How much more of it the costly side has. */
static double gap_in(const struct inquiry *inquiry, enum metric_id metric)
{
	return inquiry->sign * (cell_figure(inquiry->table, inquiry->cell, metric) -
				cell_figure(inquiry->table, inquiry->cell->baseline, metric));
}

/* With four repeats nothing reaches CLEAR_P, so no overlap at all counts too. */
static bool is_clear(const struct inquiry *inquiry, enum metric_id metric)
{
	const struct series *own = inquiry->cell->series, *base = inquiry->cell->baseline->series;

	return compare_series(own, base, metric, ONE_LOOK).p <=
	       fmax(CLEAR_P, 1.000001 * smallest_p(own->count, base->count));
}

static bool could_explain(const struct inquiry *inquiry, enum metric_id metric)
{
	double own = cell_figure(inquiry->table, inquiry->cell, metric),
	       gap = gap_in(inquiry, metric);
	double smaller = inquiry->sign > 0 ? own - gap : own;
	double each_ns = metrics[metric].unit == UNIT_BYTES ? BYTE_NS : REQUEST_NS;

	return metric != inquiry->table->metric && gap > (COUNT_FACTOR - 1) * smaller &&
	       !(gap * each_ns < inquiry->gap_ns / 2) && is_clear(inquiry, metric);
}

static const char *amount_in_words(const struct inquiry *inquiry, const struct cell *cell,
				   enum metric_id metric)
{
	double median = cell_figure(inquiry->table, cell, metric);

	return arena_printf(inquiry->table->arena, "%s",
			    metrics[metric].unit == UNIT_COUNT
				    ? format_count(median).text
				    : format_value(median, metrics[metric].unit).text);
}

/* "3,100 flushes against 15, and 3,000 journal commits against 2" */
static const char *by_counters(const struct inquiry *inquiry, size_t most)
{
	struct arena *arena = inquiry->table->arena;
	const char *text = "";
	size_t named = 0;

	for (size_t i = 0; i < COUNT_OF(counters) && named < most; i++) {
		enum metric_id metric = counters[i].metric;

		if (!could_explain(inquiry, metric))
			continue;
		named++;
		text = join(
			arena, text, ", and ",
			arena_printf(arena, "%s %s against %s",
				     amount_in_words(inquiry, inquiry->cell, metric),
				     counters[i].words,
				     amount_in_words(inquiry, inquiry->cell->baseline, metric)));
	}
	return text;
}

/* Calls and CPU time are summed over jobs, so with several they are no part of the elapsed time. */
static bool ran_in_parallel(const struct inquiry *inquiry, const struct cell *cell)
{
	double calls = 0;

	for (enum metric_id id = METRIC_FIRST_CALL; id <= METRIC_LAST_CALL; id++)
		calls += fmax(0, cell_figure(inquiry->table, cell, id));
	return calls > 1.1 * cell_figure(inquiry->table, cell, METRIC_WORK);
}

static const char *part_name(enum metric_id part)
{
	return part == METRIC_SETTLE ? "the settle step" : metrics[part].title;
}

/* The part with the widest clear gap, other than this one; METRIC_COUNT if there is none. */
static enum metric_id largest_part(const struct inquiry *inquiry, enum metric_id except)
{
	enum metric_id largest = METRIC_COUNT;
	double widest = inquiry->gap_ns / 5;

	for (enum metric_id id = 0; id < METRIC_COUNT; id++) {
		bool counts = metric_is_call(id) ||
			      (id == METRIC_SETTLE && inquiry->time == METRIC_TOTAL);

		if (counts && id != except && gap_in(inquiry, id) > widest &&
		    is_clear(inquiry, id)) {
			widest = gap_in(inquiry, id);
			largest = id;
		}
	}
	return largest;
}

/* "2.90 s of the extra 3.10 s is in create" */
static const char *by_parts(const struct inquiry *inquiry)
{
	struct arena *arena = inquiry->table->arena;
	enum metric_id first = largest_part(inquiry, METRIC_COUNT), second;
	const char *whole = arena_printf(arena, inquiry->sign > 0 ? "the extra %s" : "the %s saved",
					 format_value(inquiry->gap_ns, UNIT_NS).text);
	const char *more = inquiry->sign > 0 ? "more" : "less", *text;
	double gap;

	if (first == METRIC_COUNT)
		return NULL;
	gap = gap_in(inquiry, first);
	if (first != METRIC_SETTLE && (ran_in_parallel(inquiry, inquiry->cell) ||
				       ran_in_parallel(inquiry, inquiry->cell->baseline)))
		return arena_printf(arena, "the jobs together spend %s %s in %s",
				    format_value(gap, UNIT_NS).text, more, part_name(first));
	/* Other parts may have moved the other way. */
	if (gap > inquiry->gap_ns)
		return arena_printf(arena, "%s takes %s %s, which covers %s", part_name(first),
				    format_value(gap, UNIT_NS).text, more, whole);
	text = arena_printf(arena, "%s of %s is in %s", format_value(gap, UNIT_NS).text, whole,
			    part_name(first));
	second = largest_part(inquiry, first);
	if (second == METRIC_COUNT || gap + gap_in(inquiry, second) > inquiry->gap_ns)
		return text;
	return arena_printf(arena, "%s, and %s in %s", text,
			    format_value(gap_in(inquiry, second), UNIT_NS).text, part_name(second));
}

static bool is_most_of_gap(const struct inquiry *inquiry, enum metric_id metric)
{
	return gap_in(inquiry, metric) > inquiry->gap_ns * 2 / 3 && is_clear(inquiry, metric);
}

static const char *by_cpu(const struct inquiry *inquiry)
{
	if (inquiry->time != METRIC_TOTAL)
		return NULL;
	if (is_most_of_gap(inquiry, METRIC_DAEMON_CPU))
		return "most of the difference is CPU time of the filesystem's daemon";
	if (is_most_of_gap(inquiry, METRIC_WAITING))
		return "most of the difference is waiting, off the CPU";
	return is_most_of_gap(inquiry, METRIC_ON_CPU) ? "most of the difference is time on the CPU"
						      : NULL;
}

/* "install takes 1.21 s against 606 ms", if one phase of a sum holds most of its gap. */
static const char *by_phase(const struct inquiry *inquiry)
{
	const struct comparison *table = inquiry->table;
	const struct cell *cell = inquiry->cell, *base = cell->baseline;

	for (size_t i = 0; table->standings.overall == OVERALL_SUM && i < cell->phase_count; i++) {
		double own = cell->phases[i]->estimate, other = base->phases[i]->estimate;

		if ((own - other) / (cell->estimate - base->estimate) > 2.0 / 3 &&
		    differs((struct cell[]){
			    cell_against(table, cell->phases[i], base->phases[i], 1) }))
			return arena_printf(
				table->arena, "%s %s %s against %s",
				workload_name(table, cell->phases[i]),
				metrics[table->metric].unit == UNIT_NS ? "takes" : "has",
				value_in_words(table, own), value_in_words(table, other));
	}
	return NULL;
}

/* Names at most so many of the things that explain the difference. */
static const char *cause_of(const struct comparison *table, const struct cell *cell, size_t most)
{
	struct inquiry inquiry = { table, cell, cell->verdict == VERDICT_WORSE ? 1 : -1,
				   time_behind(table->metric), NAN };
	const char *amounts = amount_difference(table->arena, cell->series, cell->baseline->series);
	const char *found[4] = { 0 }, *text = "";

	/* The counters of different amounts of work would only say that again. */
	if (amounts)
		return metric_grows_with_work(table->metric) && !cell->series->fixed_time
			       ? join(table->arena, "the work differs", ": ", amounts)
			       : NULL;
	if (inquiry.time != METRIC_COUNT)
		inquiry.gap_ns = gap_in(&inquiry, inquiry.time);
	else if (metrics[table->metric].unit == UNIT_NS)
		inquiry.gap_ns = gap_in(&inquiry, table->metric);
	found[0] = by_phase(&inquiry);
	found[1] = by_counters(&inquiry, most > 2 ? 2 : 1);
	if (inquiry.time != METRIC_COUNT && inquiry.gap_ns > 0) {
		found[2] = by_parts(&inquiry);
		found[3] = by_cpu(&inquiry);
	}
	for (size_t i = 0; i < COUNT_OF(found) && most; i++) {
		most -= found[i] && *found[i];
		text = join(table->arena, text, "; ", found[i]);
	}
	return *text ? text : NULL;
}

const char *main_cause(const struct comparison *table, const struct cell *cell)
{
	/* Other counts may move with a count, but they do not cause it. */
	if (!metric_is_timed(table->metric) && table->metric != METRIC_DRIVE_TIME)
		return by_phase(&(struct inquiry){ .table = table, .cell = cell });
	return cause_of(table, cell, 2);
}

size_t axes_between(const struct comparison *table, const struct cell *one,
		    const struct cell *other)
{
	size_t count = one->point.at[AXIS_LABEL] != other->point.at[AXIS_LABEL];

	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		count += one->point.at[axis] != other->point.at[axis];
	return count;
}

/*
 * A cell that differs from its baseline in several axes is explained by the one step towards the
 * baseline that holds most of the difference, if there is such a step.
 */
static const char *cause_by_one_axis(const struct comparison *table,
				     const struct compared_work *workload, const struct cell *cell)
{
	size_t steps = axes_between(table, cell, cell->baseline);

	for (size_t i = 0; steps > 1 && workload->count <= MAX_NEIGHBOURS && i < workload->count;
	     i++) {
		const struct cell *other = workload->cells[i];
		struct cell step;
		const char *cause;

		if (other->status != CELL_OK || axes_between(table, cell, other) != 1 ||
		    axes_between(table, other, cell->baseline) != steps - 1 ||
		    !(log(cell->estimate / other->estimate) / log(cell->ratio) > 2.0 / 3))
			continue;
		step = cell_against(table, cell, other, 1);
		cause = step.verdict == cell->verdict ? cause_of(table, &step, SIZE_MAX) : NULL;
		if (cause)
			return arena_printf(table->arena, "compared with %s, %s",
					    configuration_name(table, other), cause);
	}
	return NULL;
}

void add_causes(struct comparison *table)
{
	for (const struct compared_work *workload = table->workloads;
	     workload < table->workloads + table->workload_count; workload++) {
		for (size_t i = 0; i < workload->count; i++) {
			struct cell *cell = &table->cells[workload->cells[i] - table->cells];

			if (differs(cell) && table->data->has_folders)
				cell->cause = cause_by_one_axis(table, workload, cell);
			if (differs(cell) && !cell->cause)
				cell->cause = cause_of(table, cell, SIZE_MAX);
		}
	}
}
