/* Measures that explain a result: latency, the device's writes, and space. */
#include <math.h>

#include "results/html/chart.h"
#include "results/html/sections.h"

static bool any_above_zero(const struct page *page, enum metric_id metric)
{
	return largest_on_page(page, metric) > 0;
}

static void put_charts(struct page *page, const struct chart *chart)
{
	for (size_t i = 0; i < page->panel_count; i++)
		if (largest_figure(page, &page->panels[i], chart->metric) > 0)
			put_chart(page, chart, &page->panels[i], NULL);
}

static struct drawing draw_latency(const struct page *page, const struct chart *chart,
				   const struct cell *cell)
{
	double p50 = figure_of(page, cell, METRIC_P50), p99 = figure_of(page, cell, METRIC_P99);
	double p999 = figure_of(page, cell, METRIC_P999);

	(void)chart;
	return (struct drawing){ { { MARK_RANGE, fmin(p50, p99), fmax(p99, p999) },
				   { MARK_RING, p999, p999 },
				   { MARK_DIAMOND, p99, p99 },
				   { MARK_DOT, p50, p50 } },
				 .count = 4 };
}

void put_latency(struct page *page)
{
	static const struct column columns[] = {
		{ .title = "mean", .metric = METRIC_LATENCY },
		{ .title = "p50", .metric = METRIC_P50 },
		{ .title = "p99", .metric = METRIC_P99, .class = "main" },
		{ .title = "p99.9", .metric = METRIC_P999 },
	};
	struct chart chart = {
		columns,
		COUNT_OF(columns),
		METRIC_P50,
		.logarithmic = true,
		.draw = draw_latency,
		.axis = "Latency",
		.keys = { [MARK_DOT] = "p50", [MARK_DIAMOND] = "p99", [MARK_RING] = "p99.9" }
	};
	bool worst = false;

	/* A job's own percentile_list may have any one of the three. */
	for (size_t i = 1; i < COUNT_OF(columns) && !any_above_zero(page, chart.metric); i++)
		chart.metric = columns[i].metric;
	if (!any_above_zero(page, chart.metric))
		return;
	for (size_t i = 0; i < cell_count(page->table); i++)
		worst |= page->table->cells[i].series->worst_percentiles;
	put(page,
	    "<p class='lead'>The time of one %s, on a logarithmic scale. Each figure is the median "
	    "of the repeats.%s</p>\n",
	    page->table->data->has_other_jobs ? "I/O" : "entry (a file, folder or link)",
	    worst ? " Where jobs ran together, a percentile is an upper bound." : "");
	put_charts(page, &chart);
}

static struct drawing draw_writes(const struct page *page, const struct chart *chart,
				  const struct cell *cell)
{
	double sync = figure_of(page, cell, METRIC_SYNC_WRITES);
	double async = figure_of(page, cell, METRIC_ASYNC_WRITES);
	struct drawing drawing = draw_bar(page, chart, cell);

	drawing.spans[0].mark = MARK_WHOLE;
	if (isnan(sync + async))
		return drawing;
	return (struct drawing){ { { MARK_FIRST, 0, sync },
				   { MARK_SECOND, sync, sync + async },
				   { MARK_THIN, 0,
				     figure_of(page, cell, METRIC_METADATA_WRITES) } },
				 .count = 3 };
}

void put_writes(struct page *page)
{
	static const struct column columns[] = {
		{ .title = "writes", .metric = METRIC_WRITES, .class = "main" },
		{ .title = "sync", .metric = METRIC_SYNC_WRITES },
		{ .title = "async", .metric = METRIC_ASYNC_WRITES },
		{ .title = "metadata", .metric = METRIC_METADATA_WRITES },
		{ .title = "flushes", .metric = METRIC_FLUSHES },
		{ .title = "bytes", .metric = METRIC_WRITE_BYTES },
		{ .title = "bytes per payload", .metric = METRIC_AMPLIFICATION },
	};
	static const struct chart chart = { columns, COUNT_OF(columns), METRIC_WRITES,
					    .draw = draw_writes,
					    .keys = { [MARK_FIRST] = "sync: something waits for it",
						      [MARK_SECOND] = "async",
						      [MARK_THIN] = "metadata, of either kind" } };
	const struct dataset *data = page->table->data;

	if (!any_above_zero(page, METRIC_WRITES))
		return;
	put(page,
	    "<p class='lead'>Write requests that reached the device, during work and settle.");
	if (!isnan(largest_on_page(page, METRIC_SYNC_WRITES))) {
		put(page, " The kernel also counts a bare flush as a write, so sync and async "
			  "can add up to less.");
	} else if (data->unmeasured[METRIC_SYNC_WRITES]) {
		put_text(page, " They were not split into sync and async: ",
			 data->unmeasured[METRIC_SYNC_WRITES], ".");
	}
	put(page, "</p>\n");
	put_charts(page, &chart);
}

static bool came_back_late(const struct series *series)
{
	return series->reclaim_at_unmount;
}

/* What came back only at the unmount sorts last. */
static double reclaim_of(const struct page *page, const struct cell *cell)
{
	return came_back_late(cell->series) ? INFINITY : figure_of(page, cell, METRIC_RECLAIM);
}

static void show_reclaim(struct page *page, const struct cell *cell)
{
	if (came_back_late(cell->series))
		put(page, "the unmount");
	else
		put_figure(page, reclaim_of(page, cell), UNIT_NS);
}

static struct drawing draw_reclaim(const struct page *page, const struct chart *chart,
				   const struct cell *cell)
{
	if (came_back_late(cell->series))
		return (struct drawing){ .instead = "came back only at the unmount" };
	return draw_bar(page, chart, cell);
}

static bool has_reclaim(const struct page *page, const struct panel *panel)
{
	for (size_t i = 0; i < panel->count; i++)
		if (!isnan(reclaim_of(page, panel->cells[i])))
			return true;
	return false;
}

void put_space(struct page *page)
{
	static const struct column used_columns[] = {
		{ .title = "payload", .metric = METRIC_BYTES },
		{ .title = "space used", .metric = METRIC_SPACE_USED },
		{ .title = "per payload byte",
		  .metric = METRIC_SPACE_PER_BYTE,
		  .class = "main wide" },
	};
	static const struct column back_columns[] = {
		{ .title = "change in used space", .metric = METRIC_SPACE_USED },
		{ .title = "back after",
		  .class = "main wide",
		  .value = reclaim_of,
		  .show = show_reclaim },
	};
	static const struct chart used = { used_columns, COUNT_OF(used_columns),
					   METRIC_SPACE_PER_BYTE, .draw = draw_bar };
	static const struct chart back = { back_columns, COUNT_OF(back_columns), METRIC_RECLAIM,
					   .draw = draw_reclaim };

	if (!any_above_zero(page, used.metric) && isnan(largest_on_page(page, back.metric)) &&
	    !any_series(page, came_back_late))
		return;
	put(page,
	    "<p class='lead'>What a tree takes on the filesystem, and how long after a delete "
	    "that space is free again.</p>\n");
	for (const struct panel *panel = page->panels; panel < page->panels + page->panel_count;
	     panel++) {
		if (largest_figure(page, panel, used.metric) > 0)
			put_chart(page, &used, panel, metrics[used.metric].title);
		if (has_reclaim(page, panel))
			put_chart(page, &back, panel, metrics[back.metric].title);
	}
}
