/* What a crash left of each configuration, beside its speed in the phase that was cut off. */
#include <math.h>
#include <string.h>

#include "results/html/chart.h"
#include "results/html/sections.h"

static struct survival left_of(const struct page *page, const struct cell *cell)
{
	return survival_of(&cell->series->crash, &page->crashes);
}

static struct drawing draw_fates(const struct page *page, const struct chart *chart,
				 const struct cell *cell)
{
	struct crash_counts counts = left_of(page, cell).counted;
	double whole = counts.whole / counts.finished;
	double damaged = (counts.empty + counts.partial) / counts.finished;

	(void)chart;
	return (struct drawing){ { { MARK_FIRST, 0, whole },
				   { MARK_SECOND, whole, whole + damaged },
				   { MARK_LOST, whole + damaged, 1 } },
				 .count = 3 };
}

#define COUNT_COLUMN(name, field)                                                 \
	static double name##_of(const struct page *page, const struct cell *cell) \
	{                                                                         \
		return left_of(page, cell).field;                                 \
	}

COUNT_COLUMN(whole, counted.whole)
COUNT_COLUMN(empty, counted.empty)
COUNT_COLUMN(partial, counted.partial)
COUNT_COLUMN(missing, counted.missing)
COUNT_COLUMN(fsynced_lost, fsynced_lost)

static void show_fsynced_lost(struct page *page, const struct cell *cell)
{
	struct survival left = left_of(page, cell);

	if (left.nothing_fsynced) {
		put(page, "<span class='soft'>no fsync</span>");
		return;
	}
	put(page, "<span%s>", left.fsynced_lost > 0 ? " class='worse'" : "");
	put_count(page, left.fsynced_lost);
	put(page, "</span>");
}

static double folder_share(const struct page *page, const struct cell *cell)
{
	struct survival left = left_of(page, cell);

	return left.folders_kept / left.folders;
}

static void show_folders(struct page *page, const struct cell *cell)
{
	put(page, "%s", format_share(folder_share(page, cell)).text);
}

static double consistent_share(const struct page *page, const struct cell *cell)
{
	struct survival left = left_of(page, cell);

	return left.consistent / left.checked;
}

static void show_consistency(struct page *page, const struct cell *cell)
{
	struct survival left = left_of(page, cell);
	bool damaged = left.consistent < left.checked;

	if (left.checked > 0)
		put(page, "<span%s>%s%.0f of %.0f</span>", damaged ? " class='worse'" : "",
		    damaged ? "✗ " : "", left.consistent, left.checked);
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
	const struct crash_terms *terms = &page->crashes;

	put(page, "<p class='lead'>%s%sThe filesystem was then recovered and checked. ",
	    terms->power_cuts ? "The modelled drive lost its power at random moments, and with it "
				"part of what had not been flushed. "
			      : "",
	    terms->shutdowns ? "A crash stops the filesystem in mid-phase; it does not test a "
			       "drive's own cache. "
			     : "");
	put_text(page, "", crash_definitions(page->arena, terms),
		 " Counts are sums over all tries.</p>\n<p class='legend'>");
	put_key(page, MARK_FIRST, terms->files_apart ? "whole files" : "whole entries");
	put_key(page, MARK_SECOND, "empty or partial");
	put_key(page, MARK_LOST, "lost");
	put(page, "</p>\n");
}

void put_crashes(struct page *page)
{
	static const struct column columns[] = {
		{ .title = "total time",
		  .metric = METRIC_TOTAL,
		  .class = "main metered",
		  .meter = true },
		{ .title = "consistent",
		  .class = "kept wide",
		  .value = consistent_share,
		  .show = show_consistency },
		{ .title = "whole", .value = whole_of },
		{ .title = "empty", .value = empty_of },
		{ .title = "partial", .value = partial_of },
		{ .title = "lost", .value = missing_of },
		{ .title = "folders kept", .value = folder_share, .show = show_folders },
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
