/* What a crash left of each configuration, beside its speed in the phase that was cut off. */
#include <math.h>
#include <string.h>

#include "results/html/chart.h"
#include "results/html/sections.h"

static struct drawing draw_fates(const struct page *page, const struct chart *chart,
				 const struct cell *cell)
{
	const struct crash *crash = &cell->series->crash;
	double whole = crash->whole / crash->finished;
	double damaged = (crash->empty + crash->partial) / crash->finished;

	(void)page;
	(void)chart;
	return (struct drawing){ { { MARK_FIRST, 0, whole },
				   { MARK_SECOND, whole, whole + damaged },
				   { MARK_TRACK, whole + damaged, 1 } },
				 3 };
}

#define COUNT_COLUMN(field)                                                        \
	static double field##_of(const struct page *page, const struct cell *cell) \
	{                                                                          \
		(void)page;                                                        \
		return cell->series->crash.field;                                  \
	}

COUNT_COLUMN(whole)
COUNT_COLUMN(empty)
COUNT_COLUMN(partial)
COUNT_COLUMN(missing)
COUNT_COLUMN(fsynced_lost)

static void show_fsynced_lost(struct page *page, const struct cell *cell)
{
	double lost = cell->series->crash.fsynced_lost;

	put(page, "<span%s>", lost > 0 ? " class='worse'" : "");
	put_count(page, lost);
	put(page, "</span>");
}

static double consistent_share(const struct page *page, const struct cell *cell)
{
	const struct crash *crash = &cell->series->crash;

	(void)page;
	return (double)crash->consistent / (crash->consistent + crash->inconsistent);
}

static void show_consistency(struct page *page, const struct cell *cell)
{
	const struct crash *crash = &cell->series->crash;
	unsigned int checked = crash->consistent + crash->inconsistent;

	if (checked)
		put(page, "<span%s>%s%u of %u</span>", crash->inconsistent ? " class='worse'" : "",
		    crash->inconsistent ? "✗ " : "", crash->consistent, checked);
	else
		put_count(page, NAN);
}

/* The crash belongs to the configuration, so each of its phases carries it. */
static bool stands_for_crash(const struct page *page, const struct cell *cell)
{
	const struct axis *phases = &page->table->data->axes[AXIS_PHASE];
	const struct crash *crash = &cell->series->crash;
	uint32_t cut = 1;

	for (uint32_t i = 1; crash->phase && i < phases->value_count; i++)
		if (!strcmp(phases->values[i], crash->phase))
			cut = i;
	return crash->checks && cell->point.at[AXIS_PHASE] == cut;
}

/* A phase that is not timed has no speed of its own, so the first one's is shown. */
static const char *remark_on(struct page *page, const struct cell *cell)
{
	const char *cut = cell->series->crash.phase;

	if (!cut || !strcmp(cut, point_value(page->table->data, &cell->point, AXIS_PHASE)))
		return NULL;
	return arena_printf(page->arena, "its time, and a crash in %s", cut);
}

static void put_lead(struct page *page)
{
	put(page,
	    "<p class='lead'>The filesystem was cut off in mid-phase, recovered and checked. Counts "
	    "are of the entries that were finished by then, summed over the repeats. Only fsynced "
	    "entries are promised to survive. The cut does not test a drive's own cache, or a real "
	    "loss of power.</p>\n<p class='legend'>");
	put_key(page, MARK_FIRST, "whole");
	put_key(page, MARK_SECOND, "empty or partial");
	put_key(page, MARK_TRACK, "missing");
	put(page, "</p>\n");
}

void put_crashes(struct page *page)
{
	static const struct column columns[] = {
		{ .title = "total time", .metric = METRIC_TOTAL, .class = "main" },
		{ "consistent", 0, "kept", consistent_share, show_consistency },
		{ .title = "whole", .value = whole_of },
		{ .title = "empty", .value = empty_of },
		{ .title = "partial", .value = partial_of },
		{ .title = "missing", .value = missing_of },
		{ .title = "fsynced but lost",
		  .value = fsynced_lost_of,
		  .show = show_fsynced_lost },
	};
	static const struct chart chart = { .columns = columns,
					    .column_count = COUNT_OF(columns),
					    .of_shares = true,
					    .shows_failures = true,
					    .draw = draw_fates };

	for (const struct panel *panel = page->panels; panel < page->panels + page->panel_count;
	     panel++) {
		struct panel crashed = { .title = panel->title, .mixed = panel->mixed };

		for (size_t i = 0; i < panel->count; i++)
			if (stands_for_crash(page, panel->cells[i]))
				ARENA_PUSH(page->arena, crashed.cells, crashed.count,
					   panel->cells[i]);
		if (crashed.count && !ftell(page->out))
			put_lead(page);
		if (crashed.count)
			put_chart(page, &chart, &crashed, remark_on(page, crashed.cells[0]));
	}
}
