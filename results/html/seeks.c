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

static void put_points(struct page *page, const struct series *series, struct seek_limits extent,
		       bool writes)
{
	bool taken[PICTURE_WIDTH + 1][PICTURE_HEIGHT + 1] = { 0 };

	put(page, "<path class='%s' d='", writes ? "writes" : "reads");
	for (size_t i = 0; i < series->seek_point_count; i++) {
		const struct seek_point *point = &series->seek_points[i];
		long x = lround(PICTURE_WIDTH * (point->microseconds / extent.microseconds));
		long y = lround(PICTURE_HEIGHT * (1 - point->sector / extent.sector));

		if (point->write != writes || taken[x][y])
			continue;
		taken[x][y] = true;
		put(page, "M%ld %ldh0", x, y);
	}
	put(page, "'/>");
}

static void put_picture(struct page *page, const char *name, const struct series *series,
			double last_sector)
{
	struct seek_limits extent = { extent_of(series).microseconds, last_sector };

	put_text(page, "<figure><figcaption>", name, "</figcaption>");
	put(page,
	    "<svg role='img' aria-label='sector against time'>"
	    "<rect class='frame' width='100%%' height='100%%'/>"
	    "<text x='-6' y='9' text-anchor='end'>%s</text>"
	    "<text x='-6' y='100%%' text-anchor='end'>0</text>"
	    "<text y='100%%' dy='1.3em'>0</text>"
	    "<text x='100%%' y='100%%' dy='1.3em' text-anchor='end'>%s</text>"
	    "<svg viewBox='0 0 %d %d' preserveAspectRatio='none'>",
	    format_value(last_sector * SECTOR_BYTES, UNIT_BYTES).text,
	    format_value(extent.microseconds * 1000, UNIT_NS).text, PICTURE_WIDTH, PICTURE_HEIGHT);
	put_points(page, series, extent, true);
	put_points(page, series, extent, false);
	put(page, "</svg></svg></figure>\n");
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
	double share = median_of(page, cell, chart->metric);

	return (struct drawing){ { { MARK_FIRST, 0, share },
				   { MARK_TRACK, share, 1 },
				   { MARK_THIN, 0, median_of(page, cell, METRIC_BACKWARD_SEEKS) } },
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
	static const struct chart chart = { columns, COUNT_OF(columns), METRIC_SEEKS,
					    .draw = draw_shares };

	if (isnan(largest_on_page(page, METRIC_SEEKS)))
		return;
	put(page,
	    "<p class='lead'>Requests that did not start where the one before had ended. They show "
	    "how the filesystem lays a tree out, even on flash. Each picture samples the requests of "
	    "one repeat: time across, place on the device upward.</p>\n<p class='legend'>");
	put_key(page, MARK_FIRST, "not sequential");
	put_key(page, MARK_THIN, "backward");
	put(page,
	    "<span><svg aria-hidden='true'><path class='writes' d='M4 11h0M9 8h0M14 5h0'/></svg>writes</span>"
	    "<span><svg aria-hidden='true'><path class='reads' d='M4 11h0M9 8h0M14 5h0'/></svg>reads</span></p>\n");
	for (const struct panel *panel = page->panels; panel < page->panels + page->panel_count;
	     panel++) {
		if (!isnan(largest_median(page, panel, METRIC_SEEKS)))
			put_chart(page, &chart, panel, NULL);
		put_pictures(page, panel);
	}
}
