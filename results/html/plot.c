#include "results/html/plot.h"

#include <math.h>
#include <stdlib.h>

enum {
	MOST_STEPS = 6,
	LABEL_WIDTH = 4
};

struct scale scale_new(enum unit unit, bool logarithmic)
{
	double start = logarithmic ? NAN : 0;

	return (struct scale){ unit, logarithmic, start, start, 1 };
}

static double measure(const struct scale *scale, double value)
{
	return scale->logarithmic ? log10(value) : value;
}

void scale_include(struct scale *scale, double value)
{
	value = measure(scale, value);
	if (!isfinite(value))
		return;
	scale->low = fmin(scale->low, value);
	scale->high = fmax(scale->high, value);
}

struct span spread_span(const struct cell *cell)
{
	const struct summary *all = &cell->summary;

	if (isnan(all->low) && all->count > 1)
		return (struct span){ MARK_RANGE, all->min, all->max };
	return (struct span){ MARK_INTERVAL, all->low, all->high };
}

void scale_include_cell(struct scale *scale, const struct cell *cell)
{
	scale_include(scale, cell->estimate);
	scale_include(scale, spread_span(cell).from);
	scale_include(scale, spread_span(cell).to);
}

static double round_step(const struct scale *scale, double steps)
{
	double least = (scale->high - scale->low) / steps;
	double power = pow(10, floor(log10(least)));
	double step = power * (least <= power	    ? 1
			       : least <= 2 * power ? 2
			       : least <= 5 * power ? 5
						    : 10);

	return scale->unit == UNIT_COUNT ? fmax(step, 1) : step;
}

/* A linear scale ends at its largest value, so that the bars get all the width. */
void scale_round(struct scale *scale, double width)
{
	double steps = fmin(fmax(floor(width / LABEL_WIDTH), 3), MOST_STEPS);

	if (isnan(scale->low))
		scale->low = scale->high = 0;
	if (scale->logarithmic) {
		scale->low = floor(scale->low);
		scale->high = ceil(scale->high);
	}
	if (scale->high - scale->low < 1e-9)
		scale->high = scale->low + 1;
	scale->step = scale->logarithmic ? ceil((scale->high - scale->low) / steps)
					 : round_step(scale, steps);
}

double scale_percent(const struct scale *scale, double value)
{
	return 100 * (measure(scale, value) - scale->low) / (scale->high - scale->low);
}

double scale_tick(const struct scale *scale, int number)
{
	double first = scale->logarithmic ? ceil(scale->low)
					  : scale->step * ceil(scale->low / scale->step);
	double at = first + number * scale->step;

	if (number > MOST_STEPS || at > scale->high + scale->step / 1000)
		return NAN;
	return scale->logarithmic ? pow(10, at) : at;
}

const char *tick_label(struct page *page, double value, enum unit unit)
{
	struct figure figure = format_value(value, unit);
	char *suffix;
	double number = strtod(figure.text, &suffix);

	return arena_printf(page->arena, "%g%s", number, number == 0 ? "" : suffix);
}

const char *axis_title(struct page *page, const char *title, const struct scale *scale)
{
	return join(page->arena, title, " ", scale->logarithmic ? "(logarithmic)" : NULL);
}

void put_ticks(struct page *page, const struct scale *scale)
{
	put(page, "<svg aria-hidden='true'>");
	for (int i = 0; !isnan(scale_tick(scale, i)); i++) {
		double at = scale_tick(scale, i), percent = scale_percent(scale, at);

		put(page, "<text x='%.3f%%' y='70%%' text-anchor='%s'>%s</text>", percent,
		    percent > 0.001 ? "middle" : "start", tick_label(page, at, scale->unit));
	}
	put(page, "</svg>");
}

void open_plot(struct page *page, const struct scale *scale)
{
	put(page, "<svg aria-hidden='true'><g class='grid'>");
	for (int i = 0; scale && !isnan(scale_tick(scale, i)); i++) {
		double percent = scale_percent(scale, scale_tick(scale, i));

		put(page, "<line x1='%.2f%%' x2='%.2f%%' y2='100%%'/>", percent, percent);
	}
	put(page, "</g>");
}

void close_plot(struct page *page)
{
	put(page, "</svg>");
}

void put_patterns(struct page *page)
{
	put(page,
	    "<svg class='patterns' aria-hidden='true'><pattern id='hatch' width='4' height='4' "
	    "patternUnits='userSpaceOnUse' patternTransform='rotate(45)'>"
	    "<rect class='hatch-ground' width='4' height='4'/>"
	    "<rect class='hatch-line' width='1' height='4'/></pattern></svg>\n");
}

static void put_line(struct page *page, double x1, double x2, int y1, int y2)
{
	put(page, "<line x1='%.3f%%' x2='%.3f%%' y1='%d%%' y2='%d%%'/>", x1, x2, y1, y2);
}

static const struct look {
	const char *class;
	int top, height;   /* of a bar, in percent */
	const char *shape; /* of a point, as a path round the origin */
} looks[] = {
	[MARK_FIRST] = { "first", 19, 62, NULL },
	[MARK_SECOND] = { "second", 19, 62, NULL },
	[MARK_WHOLE] = { "whole", 19, 62, NULL },
	[MARK_TRACK] = { "track", 19, 62, NULL },
	[MARK_LOST] = { "lost", 19, 62, NULL },
	[MARK_THIN] = { "thin", 43, 14, NULL },
	[MARK_INTERVAL] = { "interval", 0, 0, NULL },
	[MARK_RANGE] = { "range", 0, 0, NULL },
	[MARK_DOT] = { "dot", 0, 0, "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0" },
	[MARK_DIAMOND] = { "diamond", 0, 0, "M0-5 5 0 0 5-5 0z" },
	[MARK_RING] = { "ring", 0, 0, "M-5.5 0a5.5 5.5 0 1 0 11 0a5.5 5.5 0 1 0-11 0" },
};

void put_mark(struct page *page, const struct scale *scale, enum mark mark, double from, double to)
{
	const struct look *look = &looks[mark];
	double x1 = scale_percent(scale, from);
	double x2 = scale_percent(scale, to);

	if (!isfinite(x1) || !isfinite(x2))
		return;
	if (look->shape) {
		put(page, "<svg x='%.3f%%' y='50%%'><path class='%s' d='%s'/></svg>", x1,
		    look->class, look->shape);
	} else if (look->height) {
		put(page, "<rect class='%s' x='%.3f%%' width='%.3f%%' y='%d%%' height='%d%%'/>",
		    look->class, fmin(x1, x2), fabs(x2 - x1), look->top, look->height);
	} else {
		put(page, "<g class='%s'>", look->class);
		put_line(page, x1, x2, 50, 50);
		if (mark == MARK_INTERVAL) {
			put_line(page, x1, x1, 33, 67);
			put_line(page, x2, x2, 33, 67);
		}
		put(page, "</g>");
	}
}

void put_meter(struct page *page, double share)
{
	if (share >= 0 && share <= 1)
		put(page,
		    "<svg class='meter' aria-hidden='true'><rect class='track' width='100%%' "
		    "height='100%%'/><rect class='first' width='%.2f%%' height='100%%'/></svg>",
		    100 * share);
}

void put_key(struct page *page, enum mark mark, const char *meaning)
{
	struct scale scale = { .high = 1 };

	put(page, "<span><svg aria-hidden='true'>");
	put_mark(page, &scale, mark, looks[mark].shape ? 0.5 : 0, 1);
	put_text(page, "</svg>", meaning, "</span>");
}
