/* Rate and latency while a job ran, with the settle step marked. */
#include <math.h>

#include "results/html/graph.h"
#include "results/html/sections.h"

static const struct timeline *timeline_of(const struct series *series, enum metric_id metric)
{
	for (size_t i = 0; i < series->timeline_count; i++)
		if (series->timelines[i].metric == metric && series->timelines[i].count > 1)
			return &series->timelines[i];
	return NULL;
}

static bool has_timelines(const struct series *series)
{
	for (size_t i = 0; i < series->timeline_count; i++)
		if (timeline_of(series, series->timelines[i].metric))
			return true;
	return false;
}

/* The cells of a panel share it, so that their heights can be compared. */
static struct scale heights_of(const struct panel *panel, enum metric_id metric)
{
	struct scale scale = scale_new(metrics[metric].unit, metric == METRIC_LATENCY);

	for (size_t i = 0; i < panel->count; i++) {
		const struct timeline *line = timeline_of(panel->cells[i]->series, metric);

		for (size_t j = 0; line && j < line->count; j++) {
			scale_include(&scale, line->points[j].value);
			scale_include(&scale, line->points[j].max);
		}
	}
	return scale;
}

static void put_values(struct page *page, const struct graph *graph, const struct timeline *line,
		       bool slowest)
{
	struct position *places = arena_alloc(page->arena, line->count, sizeof(*places));

	for (size_t i = 0; i < line->count; i++)
		places[i] =
			(struct position){ ((double)i + 0.5) * line->interval_ns,
					   slowest ? line->points[i].max : line->points[i].value };
	put_curve(page, graph, slowest ? "slowest" : "mean", places, line->count);
}

static void put_timeline(struct page *page, const struct panel *panel, const struct cell *cell,
			 const struct timeline *line)
{
	struct graph graph = { .x = scale_new(UNIT_NS, false),
			       .y = heights_of(panel, line->metric) };
	const char *subject = line->metric == METRIC_IOPS      ? "operations per second"
			      : line->metric == METRIC_LATENCY ? "latency"
							       : metrics[line->metric].title;

	if (line->maybe_maxima)
		subject = "latency as logged: means or maxima";
	scale_include(&graph.x, (double)line->count * line->interval_ns);
	scale_include(&graph.x, line->settle_end_ns);
	open_graph(page, &graph, marked_name(page, panel, cell), subject);
	put_column(page, &graph, "second settling", line->settle_start_ns, line->settle_end_ns,
		   INFINITY);
	if (line->metric == METRIC_LATENCY)
		put_values(page, &graph, line, true);
	put_values(page, &graph, line, false);
	close_graph(page);
}

static void put_lead(struct page *page)
{
	put(page,
	    "<p class='lead'>One repeat from start to end. A stall shows as a dip in the rate "
	    "and a peak in the slowest operation. Latency has a logarithmic scale.</p>\n"
	    "<p class='legend'>");
	put_curve_key(page, "mean", "mean of each interval");
	put_curve_key(page, "slowest", "its slowest operation");
	if (dataset_measures(page->table->data, METRIC_SETTLE))
		put_key(page, MARK_SECOND, "the settle step");
	put(page, "</p>\n");
}

void put_over_time(struct page *page)
{
	static const enum metric_id order[] = { METRIC_IOPS, METRIC_BANDWIDTH, METRIC_LATENCY };

	if (!any_series(page, has_timelines))
		return;
	put_lead(page);
	for (size_t i = 0; i < page->panel_count; i++) {
		struct panel drawn =
			open_pictures(page, &page->panels[i], "over time", has_timelines);

		for (size_t j = 0; j < drawn.count; j++) {
			put(page, "<div class='pictures row'>");
			for (size_t k = 0; k < COUNT_OF(order); k++) {
				const struct timeline *line =
					timeline_of(drawn.cells[j]->series, order[k]);

				if (line)
					put_timeline(page, &drawn, drawn.cells[j], line);
			}
			put(page, "</div>");
		}
		close_pictures(page, &drawn);
	}
}
