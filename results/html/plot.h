/*
 * SVG marks along one horizontal scale. Places are percentages, so a plot takes any width while
 * its text and marks keep their size. Nothing is drawn for NAN.
 */
#ifndef RESULTS_HTML_PLOT_H
#define RESULTS_HTML_PLOT_H

#include "results/html/page.h"

struct scale {
	enum unit unit;
	bool logarithmic;
	double low, high; /* of the values, until scale_round(); then the ends, as drawn */
	double step;	  /* between ticks; on a logarithmic scale all three count decades */
};

enum mark {
	MARK_FIRST,
	MARK_SECOND,
	MARK_WHOLE, /* a bar whose parts are not known */
	MARK_TRACK,
	MARK_LOST,
	MARK_THIN,
	MARK_INTERVAL,
	MARK_RANGE,
	MARK_DOT,
	MARK_DIAMOND,
	MARK_RING,
	MARK_COUNT
};

struct span {
	enum mark mark;
	double from, to;
};

#define INTERVAL_KEY "95% interval of the median"
#define RANGE_KEY "range: too few repeats for an interval"

/* The cell's interval, or else its range. Both ends are NAN for a single repeat. */
struct span spread_span(const struct cell *cell);

struct scale scale_new(enum unit unit, bool logarithmic);
void scale_include(struct scale *scale, double value);
/* Makes room for the estimate and its spread. */
void scale_include_cell(struct scale *scale, const struct cell *cell);
/* Chooses as many ticks as can be labelled in that width, in rem. */
void scale_round(struct scale *scale, double width);

/* Where a value lies on a rounded scale, from 0 to 100. */
double scale_percent(const struct scale *scale, double value);
/* The value of a tick, counted from 0; NAN past the last. */
double scale_tick(const struct scale *scale, int number);
/* "2 s" for "2.00 s" */
const char *tick_label(struct page *page, double value, enum unit unit);

/* The title, and "(logarithmic)" if the scale is. */
const char *axis_title(struct page *page, const char *title, const struct scale *scale);

/* Once in a page: what the marks refer to. */
void put_patterns(struct page *page);
void put_ticks(struct page *page, const struct scale *scale);
/* Without a scale it has no grid. */
void open_plot(struct page *page, const struct scale *scale);
void close_plot(struct page *page);
/* A bar or a line; the point marks stand at `from`. */
void put_mark(struct page *page, const struct scale *scale, enum mark mark, double from, double to);
/* A small bar in a table cell, for a share from 0 to 1. */
void put_meter(struct page *page, double share);
/* One entry of a legend. */
void put_key(struct page *page, enum mark mark, const char *meaning);

#endif
