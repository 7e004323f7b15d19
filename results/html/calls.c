/* Time by kind of call. So many colours could not be told apart, so each kind has a column. */
#include <math.h>

#include "results/html/plot.h"
#include "results/html/sections.h"

struct kinds {
	enum metric_id ids[CALL_KINDS];
	size_t count;
};

static const struct {
	enum metric_id id;
	const char *title;
} cpu_times[] = { { METRIC_USER, "user CPU" },
		  { METRIC_SYSTEM, "system CPU" },
		  { METRIC_WAITING, "waiting" } };

static void put_row(struct page *page, const struct panel *panel, const struct kinds *kinds,
		    const struct cell *cell)
{
	double sum = 0, most = 0;

	for (size_t i = 0; i < kinds->count; i++) {
		double time = fmax(figure_of(page, cell, kinds->ids[i]), 0);

		sum += time;
		most = fmax(most, time);
	}
	put_text(page, "<tr><th scope='row' class='name'>", marked_name(page, panel, cell),
		 "</th>");
	for (size_t i = 0; i < kinds->count; i++) {
		double time = figure_of(page, cell, kinds->ids[i]);

		open_value(page, time == most ? "main" : NULL, metrics[kinds->ids[i]].title, time);
		put_figure(page, time, UNIT_NS);
		put_meter(page, time / sum);
		put(page, "</td>");
	}
	for (size_t i = 0; i < COUNT_OF(cpu_times); i++) {
		double time = figure_of(page, cell, cpu_times[i].id);

		open_value(page, "soft", cpu_times[i].title, time);
		put_figure(page, time, UNIT_NS);
		put(page, "</td>");
	}
	put(page, "</tr>\n");
}

static void put_panel(struct page *page, const struct panel *panel)
{
	struct kinds kinds = { 0 };

	for (enum metric_id id = 0; id < METRIC_COUNT; id++)
		if (metric_is_call(id) && largest_figure(page, panel, id) > 0)
			kinds.ids[kinds.count++] = id;
	if (!kinds.count)
		return;
	if (!ftell(page->out))
		put(page,
		    "<p class='lead'>Time inside each kind of system call. A bar is that kind's "
		    "share of its row. CPU time and waiting cover work and settle.</p>\n");
	open_panel(page, panel->title, NULL, panel->count);
	put(page, "<div class='scroll'><table class='calls reflow'><thead><tr>");
	put_heading(page, "name", SORT_TEXT, names_heading(page, panel));
	for (size_t i = 0; i < kinds.count; i++)
		put_heading(page, "figure", SORT_NUMBER, metrics[kinds.ids[i]].title);
	for (size_t i = 0; i < COUNT_OF(cpu_times); i++)
		put_heading(page, "figure", SORT_NUMBER, cpu_times[i].title);
	put(page, "</tr></thead><tbody>\n");
	for (size_t i = 0; i < panel->count; i++)
		if (panel->cells[i]->series->count)
			put_row(page, panel, &kinds, panel->cells[i]);
	put(page, "</tbody></table></div>");
	close_panel(page);
}

void put_calls(struct page *page)
{
	for (size_t i = 0; i < page->panel_count; i++)
		put_panel(page, &page->panels[i]);
}
