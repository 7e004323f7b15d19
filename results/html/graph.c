#include "results/html/graph.h"

#include <math.h>

#include "results/render/layout.h"

enum {
	NARROWEST_GRAPH = 16, /* rem */
	MOST_NAMES = 6,
	CHARACTERS_ACROSS = 44,
	PICTURES_IN_A_PANEL = 24,
};

struct scale scale_of_names(size_t count)
{
	return (struct scale){ .low = -0.5, .high = (double)count - 0.5 };
}

static double across(const struct graph *graph, double x)
{
	return scale_percent(&graph->x, x);
}

static double down(const struct graph *graph, double y)
{
	return 100 - scale_percent(&graph->y, y);
}

static void put_x_label(struct page *page, const struct graph *graph, double x, const char *text)
{
	put(page, "<text class='x' x='%.2f%%' y='100%%' dy='1.4em' text-anchor='middle'",
	    across(graph, x));
	put_text(page, ">", text, "</text>");
}

/* Where not all names fit, every so many are written, ending with the last. */
static void put_names(struct page *page, const struct graph *graph)
{
	size_t count = graph->name_count, longest = 1, fitting, stride;

	for (size_t i = 0; i < count; i++)
		if (text_width(graph->names[i]) > longest)
			longest = text_width(graph->names[i]);
	fitting = (size_t)fmin(fmax(CHARACTERS_ACROSS / ((double)longest + 2), 3), MOST_NAMES);
	stride = (count + fitting - 1) / fitting;
	for (size_t i = (count - 1) % stride; i < count; i += stride)
		put_x_label(page, graph, (double)i,
			    shorten_name(page->arena, graph->names[i],
					 CHARACTERS_ACROSS / fitting - 1, "…"));
}

void open_graph(struct page *page, struct graph *graph, const char *caption, const char *remark)
{
	double at;

	scale_round(&graph->y, NARROWEST_GRAPH);
	put_text(page, "<figure><figcaption>", caption, "");
	if (remark)
		put_text(page, " <span class='soft'>", remark, "</span>");
	put_text(page, "</figcaption><svg class='graph' role='img' aria-label=\"",
		 join(page->arena, caption, " ", remark),
		 "\"><rect class='frame' width='100%' height='100%'/>");
	put_text(page, "<text class='title' x='-3.25em' y='-0.9em'>",
		 axis_title(page, graph->y_title, &graph->y), "</text>");
	put_text(page, "<text class='title' x='50%' y='100%' dy='2.8em' text-anchor='middle'>",
		 axis_title(page, graph->x_title, &graph->x), "</text>");
	for (int i = 0; !isnan(at = scale_tick(&graph->y, i)); i++)
		put(page,
		    "<line class='grid' x2='100%%' y1='%1$.2f%%' y2='%1$.2f%%'/>"
		    "<text class='y' x='-6' y='%1$.2f%%' dy='0.35em' text-anchor='end'>%2$s</text>",
		    down(graph, at), tick_label(page, at, graph->y.unit));
	if (graph->names) {
		put_names(page, graph);
		return;
	}
	scale_round(&graph->x, NARROWEST_GRAPH);
	for (int i = 0; !isnan(at = scale_tick(&graph->x, i)); i++)
		put_x_label(page, graph, at, tick_label(page, at, graph->x.unit));
}

void open_graph_legend(struct page *page)
{
	put(page, "</svg><p class='legend'>");
}

void close_graph(struct page *page)
{
	put(page, "</p></figure>\n");
}

void put_curve(struct page *page, const struct graph *graph, const char *class,
	       const struct position *places, size_t count)
{
	bool drawing = false;

	put(page,
	    "<svg viewBox='0 0 100 100' preserveAspectRatio='none'><path class='curve %s' d='",
	    class);
	for (size_t i = 0; i < count; i++) {
		double x = across(graph, places[i].x), y = down(graph, places[i].y);

		/* "h0" draws a dot where a place has gaps on both sides. */
		if (isfinite(x + y))
			put(page, drawing ? "L%.1f %.1f" : "M%.1f %.1fh0", x, y);
		drawing = isfinite(x + y);
	}
	put(page, "'/></svg>");
}

void put_point(struct page *page, const struct graph *graph, const char *class,
	       struct position place, double low, double high, const char *words)
{
	double x = across(graph, place.x);

	if (!isfinite(down(graph, place.y)))
		return;
	put(page, "<g class='point %s'>", class);
	put_text(page, "<title>", words, "</title>");
	if (isfinite(low + high))
		put(page, "<line x1='%.2f%%' x2='%.2f%%' y1='%.2f%%' y2='%.2f%%'/>", x, x,
		    down(graph, low), down(graph, high));
	put(page, "<circle cx='%.2f%%' cy='%.2f%%' r='3'/></g>", x, down(graph, place.y));
}

void put_column(struct page *page, const struct graph *graph, const char *class, double from,
		double to, double y)
{
	double left = across(graph, from), right = across(graph, to);
	double top = isinf(y) ? 0 : down(graph, y);

	if (isfinite(left + right + top) && right > left && top < 100)
		put(page, "<rect class='%s' x='%.2f%%' width='%.2f%%' y='%.2f%%' height='%.2f%%'/>",
		    class, left, right - left, top, 100 - top);
}

void put_curve_key(struct page *page, const char *class, const char *meaning)
{
	put(page, "<span><svg class='long' aria-hidden='true'><path class='curve %s' d='M1 9h28'/>",
	    class);
	put_text(page, "</svg>", meaning, "</span>");
}

struct panel open_pictures(struct page *page, const struct panel *panel, const char *subject,
			   bool (*has_picture)(const struct series *series))
{
	struct panel drawn = { .title = panel->title, .mixed = panel->mixed };
	size_t all = 0, seen = 0, half = PICTURES_IN_A_PANEL / 2;

	for (size_t i = 0; i < panel->count; i++)
		all += has_picture(panel->cells[i]->series);
	if (!all)
		return drawn;
	for (size_t i = 0; i < panel->count; i++) {
		if (!has_picture(panel->cells[i]->series))
			continue;
		if (seen < half || all - seen <= half)
			ARENA_PUSH(page->arena, drawn.cells, drawn.count, panel->cells[i]);
		seen++;
	}
	if (all > drawn.count)
		subject = arena_printf(page->arena, "%s: the first and last %zu of %zu", subject,
				       half, all);
	open_panel(page, panel->title, subject, all);
	put(page, "<div class='pictures'>\n");
	return drawn;
}

void close_pictures(struct page *page, const struct panel *drawn)
{
	if (!drawn->count)
		return;
	put(page, "</div>");
	close_panel(page);
}
