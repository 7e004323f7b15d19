/* What the cuts left of each configuration, under the name of the phase that was cut. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/html/chart.h"
#include "results/html/sections.h"

/* Each phase of a configuration carries all its crashes. NULL if the panel's phase was not cut. */
static const struct crash *crash_of(const struct page *page, const struct cell *cell)
{
	for (const struct crash *crash = &cell->series->crash; crash; crash = crash->next)
		if (crash->checks && !strcmp(crash->phase, page->cut_phase))
			return crash;
	return NULL;
}

static struct survival left_of(const struct page *page, const struct cell *cell)
{
	return survival_of(crash_of(page, cell), &page->crashes);
}

#define SHARE_COLUMN(name, part, all)                                             \
	static double name##_of(const struct page *page, const struct cell *cell) \
	{                                                                         \
		return left_of(page, cell).part / left_of(page, cell).all;        \
	}

SHARE_COLUMN(whole, counted.whole, counted.finished)
SHARE_COLUMN(empty, counted.empty, counted.finished)
SHARE_COLUMN(partial, counted.partial, counted.finished)
SHARE_COLUMN(missing, counted.missing, counted.finished)
SHARE_COLUMN(folders, folders_kept, folders)

static double passed_of(const struct page *page, const struct cell *cell)
{
	return passed_share(page, crash_of(page, cell));
}

static struct drawing draw_fates(const struct page *page, const struct chart *chart,
				 const struct cell *cell)
{
	double whole = whole_of(page, cell), lost = missing_of(page, cell);

	(void)chart;
	return (struct drawing){ { { MARK_FIRST, 0, whole },
				   { MARK_SECOND, whole, 1 - lost },
				   { MARK_LOST, 1 - lost, 1 } },
				 .count = 3 };
}

static struct drawing draw_cuts(const struct page *page, const struct chart *chart,
				const struct cell *cell)
{
	double passed = passed_of(page, cell);

	(void)chart;
	return (struct drawing){ { { MARK_FIRST, 0, passed }, { MARK_LOST, passed, 1 } },
				 .count = 2,
				 .instead = "no cut could be checked" };
}

static double safety_of(const struct page *page, const struct cell *cell)
{
	return crash_safety(crash_of(page, cell));
}

static void show_safety(struct page *page, const struct cell *cell)
{
	const struct crash *crash = crash_of(page, cell);
	enum safety safety = crash_safety(crash);

	put(page, "<span%s", safety == SAFETY_UNSAFE ? " class='worse'" : "");
	put_text(page, " title=\"", loss_in_words(page->table, crash), "\">");
	put(page, "%s</span>", safety ? safety_name(crash) : "unchecked");
	if (safety == SAFETY_UNSAFE)
		put(page, " <span class='soft'>(%s)</span>", damage_name(crash));
}

static double failed_of(const struct page *page, const struct cell *cell)
{
	return 1 - passed_of(page, cell);
}

static void show_failed(struct page *page, const struct cell *cell)
{
	const struct crash *crash = crash_of(page, cell);

	put(page, "%.0f%s of %.0f", crash->unsafe_cuts, crash->is_minimum ? "+" : "",
	    crash->checked_cuts);
}

static double fsynced_lost_of(const struct page *page, const struct cell *cell)
{
	return left_of(page, cell).fsynced_lost;
}

static void show_fsynced_lost(struct page *page, const struct cell *cell)
{
	struct survival left = left_of(page, cell);

	if (left.nothing_fsynced)
		put(page, "<span class='soft'>no fsync</span>");
	else if (isnan(left.fsynced_lost))
		put_figure(page, NAN, UNIT_COUNT);
	else
		put(page, "<span%s>%s</span>", left.fsynced_lost > 0 ? " class='worse'" : "",
		    format_count(left.fsynced_lost).text);
}

static void put_lead(struct page *page)
{
	const struct crash_terms *terms = &page->crashes;

	put(page, "<p class='lead'>%s%sThe filesystem was then recovered and checked. ",
	    terms->power_cuts ? "The modelled drive lost its power, and with it part of what had "
				"not been flushed. "
			      : "",
	    terms->shutdowns ? "A crash stops the filesystem in mid-phase; it does not test a "
			       "drive's own cache. "
			     : "");
	put_text(page, "", crash_definitions(page->arena, terms), "</p>\n");
}

/* One cell for each configuration that was cut in the panel's phase. */
static struct panel cut_cells(struct page *page)
{
	struct panel cut = { .title = arena_printf(page->arena, "%s in %s",
						   page->crashes.shutdowns ? "Crashes"
									   : "Power cuts",
						   page->cut_phase),
			     .of_cuts = true };
	struct index seen = { 0 };

	for (size_t i = 0; i < page->panel_count; i++) {
		for (size_t j = 0; j < page->panels[i].count; j++) {
			const struct cell *cell = page->panels[i].cells[j];
			struct point point = cell->point;

			point.at[AXIS_PHASE] = point.at[AXIS_DIRECTION] = 0;
			if (crash_of(page, cell) &&
			    index_is_new(page->arena, &seen, &point, sizeof(point)))
				ARENA_PUSH(page->arena, cut.cells, cut.count, cell);
		}
	}
	return cut;
}

static void put_phase(struct page *page)
{
	static const struct column columns[] = {
		{ "safety", .class = "kept wide", .value = safety_of, .show = show_safety },
		{ "failed", .class = "main", .value = failed_of, .show = show_failed },
		{ "whole", .value = whole_of },
		{ "empty", .value = empty_of },
		{ "partial", .value = partial_of },
		{ "lost", .value = missing_of },
		{ "folders kept", .value = folders_of },
		{ "fsynced but lost", .value = fsynced_lost_of, .show = show_fsynced_lost },
	};
	struct chart chart = { columns,
			       COUNT_OF(columns),
			       .of_shares = true,
			       .shows_failures = true,
			       .draw = draw_cuts,
			       .axis = "share of the checked cuts",
			       .keys = { [MARK_FIRST] = "passed", [MARK_LOST] = "failed" } };
	struct panel cut = cut_cells(page);
	bool has_shares = !page->crashes.in_unmount;

	for (size_t i = 0; i < cut.count; i++)
		has_shares &= !isnan(whole_of(page, cut.cells[i]));
	if (has_shares) {
		chart.draw = draw_fates;
		chart.axis = page->crashes.files_apart
				     ? "share of the finished files, at equal progress"
				     : "share of the finished entries, at equal progress";
		chart.keys[MARK_FIRST] = "whole";
		chart.keys[MARK_SECOND] = "empty or partial";
		chart.keys[MARK_LOST] = "lost";
	}
	sort_panel(page, &cut, has_shares ? whole_of : passed_of, true);
	put_chart(page, &chart, &cut, NULL);
}

void put_crashes(struct page *page)
{
	const struct comparison *table = page->table;
	struct index phases = { 0 };

	if (!page->crashes.any)
		return;
	put_lead(page);
	for (size_t i = 0; i < cell_count(table); i++) {
		for (const struct crash *crash = &table->cells[i].series->crash;
		     crash && crash->checks; crash = crash->next) {
			page->cut_phase = crash->phase;
			if (index_is_new(page->arena, &phases, crash->phase, strlen(crash->phase)))
				put_phase(page);
		}
	}
	if (!table->answer->failed_cuts.count)
		return;
	put(page, "<h3 class='input'>Failed cuts</h3>");
	put_list(page, &table->answer->failed_cuts);
}
