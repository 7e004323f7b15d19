/* Rate and latency while a job ran: the repeat with the deepest stall, in front of the others. */
#include <math.h>

#include "results/html/graph.h"
#include "results/html/sections.h"

/* With more configurations, only the worst repeats are drawn, which keeps the file small. */
enum {
	CELLS_WITH_EVERY_REPEAT = 12
};

/* On a shared scale that is this much higher than a line, a dip in the line would not show. */
#define TOO_FLAT 3

static bool has_activity(const struct timeline *line)
{
	for (size_t i = 0; line->count > 1 && i < line->count; i++)
		if (line->points[i].value > 0)
			return true;
	return false;
}

static bool has_timelines(const struct series *series)
{
	for (size_t i = 0; i < series->timeline_count; i++)
		if (has_activity(&series->timelines[i]))
			return true;
	return false;
}

/* Those of one metric, the worst first; none if they are all flat at 0. */
static const struct timeline **timelines_of(struct page *page, const struct series *series,
					    enum metric_id metric, size_t *count)
{
	const struct timeline **lines = NULL;
	bool any = false;

	for (size_t i = 0; i < series->timeline_count; i++) {
		const struct timeline *line = &series->timelines[i];

		if (line->metric != metric || line->count < 2)
			continue;
		any |= has_activity(line);
		ARENA_PUSH(page->arena, lines, *count, line);
		if (line->stall > lines[0]->stall) {
			lines[*count - 1] = lines[0];
			lines[0] = line;
		}
	}
	return any ? lines : NULL;
}

static void include_heights(struct scale *scale, const struct series *series, enum metric_id metric)
{
	for (const struct timeline *line = series->timelines;
	     line < series->timelines + series->timeline_count; line++) {
		for (size_t i = 0; line->metric == metric && i < line->count; i++) {
			scale_include(scale, line->points[i].value);
			scale_include(scale, line->points[i].max);
		}
	}
}

/* The cells of a panel share the scale where they can, so that their heights compare. */
static struct scale heights_of(const struct panel *panel, const struct cell *cell,
			       enum metric_id metric)
{
	struct scale own = scale_new(metrics[metric].unit, metric == METRIC_LATENCY), shared = own;

	include_heights(&own, cell->series, metric);
	for (size_t i = 0; i < panel->count; i++)
		include_heights(&shared, panel->cells[i]->series, metric);
	return !own.logarithmic && shared.high > TOO_FLAT * own.high ? own : shared;
}

/* Returns whether the line has any value. */
static bool put_values(struct page *page, const struct graph *graph, const struct timeline *line,
		       const char *class, bool slowest)
{
	struct position places[MAX_TIMELINE_POINTS];
	bool any = false;

	for (size_t i = 0; i < line->count; i++) {
		places[i] =
			(struct position){ ((double)i + 0.5) * line->interval_ns,
					   slowest ? line->points[i].max : line->points[i].value };
		any |= places[i].y > 0;
	}
	if (any)
		put_curve(page, graph, class, places, line->count);
	return any;
}

static const char *repeat_name(struct page *page, const struct series *series,
			       const struct timeline *line, size_t count)
{
	size_t number = line->repeat ? line->repeat->round : 0;

	for (size_t i = 0; !number && i < series->count; i++)
		number = series->observations[i] == line->repeat ? i + 1 : 0;
	if (count == 1)
		return arena_printf(page->arena, "repeat %zu of %zu", number, series->count);
	return arena_printf(page->arena, "repeat %zu, the worst of %zu", number,
			    count < MAX_DRAWN_REPEATS ? count : series->count);
}

static void put_timelines(struct page *page, const struct panel *panel, const struct cell *cell,
			  enum metric_id metric)
{
	struct graph graph = { .x = scale_new(UNIT_NS, false),
			       .y = heights_of(panel, cell, metric),
			       .x_title = "time from the start",
			       .y_title = metric == METRIC_IOPS	     ? "operations per second"
					  : metric == METRIC_LATENCY ? "latency"
								     : metrics[metric].title };
	size_t count = 0, drawn;
	const struct timeline **lines = timelines_of(page, cell->series, metric, &count);
	bool has_slowest;

	if (!lines)
		return;
	drawn = panel->count <= CELLS_WITH_EVERY_REPEAT ? count : 1;
	for (size_t i = 0; i < drawn; i++)
		scale_include(&graph.x, (double)lines[i]->count * lines[i]->interval_ns);
	scale_include(&graph.x, lines[0]->settle_end_ns);
	open_graph(page, &graph, marked_name(page, panel, cell),
		   lines[0]->maybe_maxima ? "as logged: means or maxima" : NULL);
	put_column(page, &graph, "second settling", lines[0]->settle_start_ns,
		   lines[0]->settle_end_ns, INFINITY);
	for (size_t i = 1; i < drawn; i++)
		put_values(page, &graph, lines[i], "other", false);
	has_slowest = put_values(page, &graph, lines[0], "slowest", true);
	put_values(page, &graph, lines[0], "mean", false);
	open_graph_legend(page);
	put_curve_key(page, "mean", repeat_name(page, cell->series, lines[0], count));
	if (has_slowest)
		put_curve_key(page, "slowest", "its slowest operation");
	if (lines[0]->settle_end_ns > lines[0]->settle_start_ns)
		put_key(page, MARK_SECOND, "its settle step");
	if (drawn > 1)
		put_curve_key(
			page, "other",
			arena_printf(page->arena, "%zu other%s", drawn - 1, plural(drawn - 1)));
	close_graph(page);
}

void put_over_time(struct page *page)
{
	static const enum metric_id order[] = { METRIC_IOPS, METRIC_BANDWIDTH, METRIC_LATENCY };

	if (!any_series(page, has_timelines))
		return;
	put(page,
	    "<p class='lead'>The mean of each interval. The worst repeat is the one with the "
	    "deepest dip in the rate, or the highest peak of latency. A much lower rate has a "
	    "scale of its own.</p>\n");
	for (size_t i = 0; i < page->panel_count; i++) {
		struct panel drawn =
			open_pictures(page, &page->panels[i], "over time", has_timelines);

		for (size_t j = 0; j < drawn.count; j++) {
			put(page, "<div class='pictures row'>");
			for (size_t k = 0; k < COUNT_OF(order); k++)
				put_timelines(page, &drawn, drawn.cells[j], order[k]);
			put(page, "</div>");
		}
		close_pictures(page, &drawn);
	}
}
