/* Latency beyond three percentiles: as histograms, and by kind of operation. */
#include <math.h>

#include "results/html/graph.h"
#include "results/html/sections.h"

static double histogram_total(const struct histogram *histogram)
{
	double total = 0;

	for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
		total += histogram->counts[i];
	return total;
}

static bool has_histogram(const struct series *series)
{
	return series->histogram && histogram_total(series->histogram) > 0;
}

/* Both scales are logarithmic, so that a tail of a few slow I/Os shows. */
static struct graph graph_of(const struct panel *panel)
{
	struct graph graph = { .x = scale_new(UNIT_NS, true),
			       .y = scale_new(UNIT_SHARE, true),
			       .x_title = "latency",
			       .y_title = "share of the I/Os" };

	for (size_t i = 0; i < panel->count; i++) {
		const struct histogram *histogram = panel->cells[i]->series->histogram;
		double total = histogram_total(histogram);

		for (size_t j = 0; j < HISTOGRAM_BUCKETS; j++) {
			if (!(histogram->counts[j] > 0))
				continue;
			scale_include(&graph.x, histogram_edge_ns(j));
			scale_include(&graph.x, histogram_edge_ns(j + 1));
			scale_include(&graph.y, histogram->counts[j] / total);
			/* Room below the smallest share, which would else have no height. */
			scale_include(&graph.y, histogram->counts[j] / total / 2);
		}
	}
	return graph;
}

static void put_histogram(struct page *page, const struct panel *panel, const struct cell *cell)
{
	const struct histogram *histogram = cell->series->histogram;
	double total = histogram_total(histogram);
	struct graph graph = graph_of(panel);

	open_graph(page, &graph, marked_name(page, panel, cell),
		   arena_printf(page->arena, "%s I/Os", format_value(total, UNIT_COUNT).text));
	for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
		if (histogram->counts[i] > 0)
			put_column(page, &graph, "first", histogram_edge_ns(i),
				   histogram_edge_ns(i + 1), histogram->counts[i] / total);
	open_graph_legend(page);
	close_graph(page);
}

void put_histograms(struct page *page)
{
	if (!any_series(page, has_histogram))
		return;
	put(page, "<p class='lead'>The share of all repeats' I/Os at each latency. Both scales are "
		  "logarithmic, so that a few slow ones show.</p>\n");
	for (size_t i = 0; i < page->panel_count; i++) {
		struct panel drawn =
			open_pictures(page, &page->panels[i], "share by latency", has_histogram);

		for (size_t j = 0; j < drawn.count; j++)
			put_histogram(page, &drawn, drawn.cells[j]);
		close_pictures(page, &drawn);
	}
}

static bool has_operations(const struct series *series)
{
	return series->operation_count > 0;
}

static const char *const operation_titles[] = { "count", "mean", "p50", "p99", "slowest" };

static void put_operation(struct page *page, const char *name, const struct operation *operation)
{
	const double values[COUNT_OF(operation_titles)] = { operation->count, operation->mean_ns,
							    operation->p50_ns, operation->p99_ns,
							    operation->max_ns };

	put_text(page, "<tr><th scope='row' class='name'>", name, "</th>");
	put_text(page, "<th scope='row' class='name'>", operation->name, "</th>");
	for (size_t i = 0; i < COUNT_OF(values); i++) {
		open_value(page, NULL, operation_titles[i], values[i]);
		put_figure(page, values[i], i ? UNIT_NS : UNIT_COUNT);
		put(page, "</td>");
	}
	put(page, "</tr>\n");
}

static void put_operation_table(struct page *page, const struct panel *panel)
{
	size_t rows = 0;

	for (size_t i = 0; i < panel->count; i++)
		rows += panel->cells[i]->series->operation_count;
	if (!rows)
		return;
	open_panel(page, panel->title, NULL, rows);
	put(page, "<div class='scroll'><table class='reflow'><thead><tr>");
	put_heading(page, "name", SORT_TEXT, names_heading(page, panel));
	put_heading(page, "name", SORT_TEXT, "operation");
	for (size_t i = 0; i < COUNT_OF(operation_titles); i++)
		put_heading(page, "figure", SORT_NUMBER, operation_titles[i]);
	put(page, "</tr></thead><tbody>\n");
	for (size_t i = 0; i < panel->count; i++)
		for (size_t j = 0; j < panel->cells[i]->series->operation_count; j++)
			put_operation(page, marked_name(page, panel, panel->cells[i]),
				      &panel->cells[i]->series->operations[j]);
	put(page, "</tbody></table></div>");
	close_panel(page);
}

void put_operations(struct page *page)
{
	if (!any_series(page, has_operations))
		return;
	put(page, "<p class='lead'>The latency of each kind of operation, in one repeat.</p>\n");
	for (size_t i = 0; i < page->panel_count; i++)
		put_operation_table(page, &page->panels[i]);
}
