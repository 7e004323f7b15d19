/* A panel as a table with a plot in each row, so that it sorts, reflows and breaks across pages. */
#ifndef RESULTS_HTML_CHART_H
#define RESULTS_HTML_CHART_H

#include "results/html/plot.h"

struct column {
	const char *title;
	/* Its figures fill the column, which is left out where the panel has none. */
	enum metric_id metric;
	/* "main", "wide" and "kept" stay beside the name on a narrow screen; NULL goes below the
	 * plot. */
	const char *class;
	/* For a column that is no metric: what it sorts by, and what it shows if not that share. */
	cell_value *value;
	void (*show)(struct page *page, const struct cell *cell);
};

/* What one row draws, first to last. */
struct drawing {
	struct span spans[4];
	size_t count;
	const char *instead; /* of no span; NULL for "not measured" */
};

struct chart {
	const struct column *columns;
	size_t column_count;
	enum metric_id metric; /* what the plot is of */
	bool logarithmic;
	bool shows_failures; /* keeps the rows that did not run */
	struct drawing (*draw)(const struct page *page, const struct chart *chart,
			       const struct cell *cell);
	bool of_shares;		      /* the plot runs from 0 to 100%, whatever the metric */
	const char *axis;	      /* the title of the plot; NULL for that of the metric */
	const char *keys[MARK_COUNT]; /* the legend has those of the marks that are drawn */
};

/* One plain bar of the chart's metric. */
struct drawing draw_bar(const struct page *page, const struct chart *chart,
			const struct cell *cell);
void put_chart(struct page *page, const struct chart *chart, const struct panel *panel,
	       const char *remark);

#endif
