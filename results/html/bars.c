/* The compared metric as bars with intervals: for each configuration, and for each host. */
#include <math.h>
#include <string.h>

#include "results/html/chart.h"
#include "results/html/sections.h"

static struct drawing draw_result(const struct page *page, const struct chart *chart,
				  const struct cell *cell)
{
	struct drawing drawing = draw_bar(page, chart, cell);
	double work = figure_of(page, cell, METRIC_WORK);

	if (shows_parts(page->table) && figure_of(page, cell, METRIC_SETTLE) > 0 && work >= 0) {
		drawing.spans[0].to = work;
		drawing.spans[drawing.count++] = (struct span){ MARK_SECOND, work, cell->estimate };
	}
	drawing.spans[drawing.count++] = spread_span(cell);
	return drawing;
}

static double spread_of(const struct page *page, const struct cell *cell)
{
	(void)page;
	return summary_spread(&cell->summary);
}

static void show_spread(struct page *page, const struct cell *cell)
{
	const struct summary *summary = &cell->summary;
	enum unit unit = metrics[page->table->metric].unit;

	if (!isnan(summary_spread(summary)))
		put(page, "<span class='soft' title='%s to %s, from %zu repeats'>±%.0f%%</span>",
		    format_value(summary->low, unit).text, format_value(summary->high, unit).text,
		    summary->count, 100 * summary_spread(summary));
}

static double ratio_of(const struct page *page, const struct cell *cell)
{
	(void)page;
	if (cell->verdict == VERDICT_NONE)
		return NAN;
	if (cell->verdict == VERDICT_BASELINE)
		return 1;
	return isnan(cell->ratio) ? INFINITY : cell->ratio;
}

static double interval_width(const struct page *page, const struct cell *cell)
{
	return interval_entry(page->table, cell) ? cell->ratio_high - cell->ratio_low : NAN;
}

static void show_ratio_interval(struct page *page, const struct cell *cell)
{
	const char *interval = interval_entry(page->table, cell);

	if (interval)
		put(page, "<span class='soft'>%s</span>", interval);
}

/* NULL unless all that ran agree. */
static const char *cache_of(struct page *page, const struct panel *panel)
{
	const char *cache = NULL;

	for (size_t i = 0; i < panel->count; i++) {
		const char *own = panel->cells[i]->series->cache;

		if (cache && own && strcmp(cache, own) != 0)
			return NULL;
		cache = own ? own : cache;
	}
	return cache ? arena_printf(page->arena, "%s cache", cache) : NULL;
}

static void put_panel(struct page *page, const struct panel *panel, bool hosts)
{
	enum metric_id metric = page->table->metric;
	struct column columns[8];
	struct chart chart = {
		.columns = columns,
		.metric = metric,
		.shows_failures = true,
		.draw = draw_result,
		.keys = { [MARK_INTERVAL] = INTERVAL_KEY, [MARK_RANGE] = RANGE_KEY },
	};
	size_t count = 0;

	if (hosts && metric != METRIC_ENTRIES)
		columns[count++] = (struct column){ .title = "entries", .metric = METRIC_ENTRIES };
	if (hosts && metric != METRIC_ENTRY_RATE)
		columns[count++] = (struct column){ .title = "rate", .metric = METRIC_ENTRY_RATE };
	if (shows_parts(page->table)) {
		chart.keys[MARK_FIRST] = "work";
		chart.keys[MARK_SECOND] =
			"settle: the unmount or sync that writes what was put off";
		columns[count++] = (struct column){ .title = "work", .metric = METRIC_WORK };
		columns[count++] = (struct column){ .title = "settle", .metric = METRIC_SETTLE };
	}
	columns[count++] =
		(struct column){ .title = column_title(metric), .metric = metric, .class = "main" };
	columns[count++] =
		(struct column){ .title = "spread", .value = spread_of, .show = show_spread };
	if (!hosts) {
		columns[count++] = (struct column){
			.title = "change", .class = "wide", .value = ratio_of, .show = put_verdict
		};
		columns[count++] = (struct column){ .title = "95% interval",
						    .class = "detail wide",
						    .value = interval_width,
						    .show = show_ratio_interval };
	}
	chart.column_count = count;
	put_chart(page, &chart, panel, cache_of(page, panel));
}

void put_bars(struct page *page)
{
	const struct comparison *table = page->table;

	put(page, "<p class='lead'>%s is better.",
	    metrics[table->metric].higher_is_better ? "Higher" : "Lower");
	if (table->baseline)
		put_text(page, " Changes are against <b>", table->baseline, "</b>");
	if (table->baseline)
		put(page, "%s%s.", *verdict_legend(table) ? "; " : "", verdict_legend(table));
	put(page, "%s</p>\n", page->panel_count > 1 ? " Each chart has its own scale." : "");
	/* The first chart is open, however long it is. */
	if (page->panel_count && page->room < page->panels[0].count)
		page->room = page->panels[0].count;
	for (size_t i = 0; i < page->panel_count; i++)
		put_panel(page, &page->panels[i], false);
}

static bool is_part_of(const struct cell *part, const struct cell *whole)
{
	struct point point = part->point;

	point.at[AXIS_HOST] = whole->point.at[AXIS_HOST];
	return !memcmp(&point, &whole->point, sizeof(point));
}

/* Each total that has hosts, followed by them. */
static struct panel hosts_of(struct page *page, const struct panel *panel,
			     const struct panel *parts)
{
	struct panel hosts = { .title = panel->title, .mixed = panel->mixed };

	for (size_t i = 0; i < panel->count; i++) {
		size_t before = hosts.count;

		for (size_t j = 0; j < parts->count; j++) {
			if (!is_part_of(parts->cells[j], panel->cells[i]))
				continue;
			if (hosts.count == before)
				ARENA_PUSH(page->arena, hosts.cells, hosts.count, panel->cells[i]);
			ARENA_PUSH(page->arena, hosts.cells, hosts.count, parts->cells[j]);
		}
	}
	return hosts;
}

void put_hosts(struct page *page)
{
	const struct comparison *table = page->table;
	struct panel parts = { 0 };

	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++)
		if (cell->status != CELL_ABSENT && is_host_part(table, cell))
			ARENA_PUSH(page->arena, parts.cells, parts.count, cell);
	if (!parts.count)
		return;
	put(page,
	    "<p class='lead'>Each host below the total. The hosts run at once, so their entries "
	    "add up, and a phase lasts as long as its slowest host.</p>\n");
	for (size_t i = 0; i < page->panel_count; i++) {
		struct panel hosts = hosts_of(page, &page->panels[i], &parts);

		if (hosts.count)
			put_panel(page, &hosts, true);
	}
}
