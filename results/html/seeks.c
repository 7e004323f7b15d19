/* How scattered the requests were: as shares, and as pictures of sector against time. */
#include <math.h>

#include "results/html/chart.h"
#include "results/html/graph.h"
#include "results/html/sections.h"

/* Points are rounded to this grid, which keeps the file small. */
enum {
	PICTURE_WIDTH = 200,
	PICTURE_HEIGHT = 120,
	SECTOR_BYTES = 512,
};

struct seek_limits {
	double microseconds, sector;
};

static struct seek_limits extent_of(const struct series *series)
{
	struct seek_limits extent = { 1, 1 };

	for (size_t i = 0; i < series->seek_point_count; i++) {
		extent.microseconds =
			fmax(extent.microseconds, series->seek_points[i].microseconds);
		extent.sector = fmax(extent.sector, series->seek_points[i].sector);
	}
	return extent;
}

/* Returns whether there is any point of that kind. */
static bool put_points(struct page *page, const struct series *series, struct seek_limits extent,
		       bool writes)
{
	bool taken[PICTURE_WIDTH + 1][PICTURE_HEIGHT + 1] = { 0 }, any = false;

	put(page, "<path class='%s' d='", writes ? "writes" : "reads");
	for (size_t i = 0; i < series->seek_point_count; i++) {
		const struct seek_point *point = &series->seek_points[i];
		long x = lround(PICTURE_WIDTH * (point->microseconds / extent.microseconds));
		long y = lround(PICTURE_HEIGHT * (1 - point->sector / extent.sector));

		if (point->write != writes || taken[x][y])
			continue;
		any = taken[x][y] = true;
		put(page, "M%ld %ldh0", x, y);
	}
	put(page, "'/>");
	return any;
}

static void put_points_key(struct page *page, const char *class)
{
	put(page,
	    "<span><svg aria-hidden='true'><path class='%1$s' d='M4 11h0M9 8h0M14 5h0'/></svg>%1$s</span>",
	    class);
}

static void put_picture(struct page *page, const char *name, const struct series *series,
			double last_sector)
{
	struct seek_limits extent = { extent_of(series).microseconds, last_sector };
	struct graph graph = { scale_new(UNIT_NS, false), scale_new(UNIT_BYTES, false),
			       .x_title = "time from the start", .y_title = "place on the device" };
	bool has_writes, has_reads;

	scale_include(&graph.x, extent.microseconds * 1000);
	scale_include(&graph.y, extent.sector * SECTOR_BYTES);
	open_graph(page, &graph, name, NULL);
	put(page, "<svg viewBox='0 0 %d %d' preserveAspectRatio='none'>", PICTURE_WIDTH,
	    PICTURE_HEIGHT);
	has_writes = put_points(page, series, extent, true);
	has_reads = put_points(page, series, extent, false);
	put(page, "</svg>");
	open_graph_legend(page);
	if (has_writes)
		put_points_key(page, "writes");
	if (has_reads)
		put_points_key(page, "reads");
	close_graph(page);
}

static bool has_seek_points(const struct series *series)
{
	return series->seek_point_count > 0;
}

static void put_pictures(struct page *page, const struct panel *panel)
{
	struct panel drawn = open_pictures(page, panel, "sector against time", has_seek_points);
	double last_sector = 0;

	for (size_t i = 0; i < drawn.count; i++)
		last_sector = fmax(last_sector, extent_of(drawn.cells[i]->series).sector);
	for (size_t i = 0; i < drawn.count; i++)
		put_picture(page, marked_name(page, panel, drawn.cells[i]), drawn.cells[i]->series,
			    last_sector);
	close_pictures(page, &drawn);
}

static struct drawing draw_shares(const struct page *page, const struct chart *chart,
				  const struct cell *cell)
{
	double share = figure_of(page, cell, chart->metric);

	return (struct drawing){ { { MARK_FIRST, 0, share },
				   { MARK_TRACK, share, 1 },
				   { MARK_THIN, 0, figure_of(page, cell, METRIC_BACKWARD_SEEKS) } },
				 .count = 3 };
}

void put_seeks(struct page *page)
{
	static const struct column columns[] = {
		{ .title = "not sequential", .metric = METRIC_SEEKS, .class = "main" },
		{ .title = "backward", .metric = METRIC_BACKWARD_SEEKS },
		{ .title = "median distance", .metric = METRIC_SEEK_DISTANCE },
		{ .title = "mean distance", .metric = METRIC_MEAN_SEEK_DISTANCE },
	};
	static const struct chart chart = {
		columns,
		COUNT_OF(columns),
		METRIC_SEEKS,
		.draw = draw_shares,
		.axis = "Share of the requests",
		.keys = { [MARK_FIRST] = "not sequential", [MARK_THIN] = "backward" }
	};

	if (isnan(largest_on_page(page, METRIC_SEEKS)))
		return;
	put(page,
	    "<p class='lead'>Requests that did not start where the one before had ended. They show "
	    "how the filesystem lays a tree out, even on flash. Each picture samples the requests of "
	    "one repeat.</p>\n");
	for (const struct panel *panel = page->panels; panel < page->panels + page->panel_count;
	     panel++) {
		if (!isnan(largest_figure(page, panel, METRIC_SEEKS)))
			put_chart(page, &chart, panel, NULL);
		put_pictures(page, panel);
	}
}
