#include "results/html/page.h"

#include <math.h>

enum {
	ROWS_KEPT_TOGETHER = 24
};

void put(struct page *page, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(page->out, format, arguments);
	va_end(arguments);
}

void put_text(struct page *page, const char *before, const char *text, const char *after)
{
	fputs(before, page->out);
	put_xml(page->out, text);
	fputs(after, page->out);
}

void put_list(struct page *page, const struct sentences *list)
{
	if (!list->count)
		return;
	put(page, "<ul class='small'>\n");
	for (size_t i = 0; i < list->count; i++)
		put_text(page, "<li>", list->items[i], "</li>\n");
	put(page, "</ul>\n");
}

double column_width(size_t characters, double least, double most)
{
	return fmin(fmax(0.45 * (double)characters + 1, least), most);
}

void open_panel(struct page *page, const char *title, const char *remark, size_t rows)
{
	bool open = rows <= page->room;

	page->room = open ? page->room - rows : 0;
	put(page, "<details%s%s>", rows <= ROWS_KEPT_TOGETHER ? " class='short'" : "",
	    open ? " open" : "");
	put_text(page, "<summary><h3>", title, "</h3>");
	remark = join(page->arena, remark, "; ", page->simulation);
	if (*remark)
		put_text(page, " <span class='soft'>", remark, "</span>");
	if (!open)
		put(page, " <span class='soft hint'>%zu row%s</span>", rows, plural(rows));
	put(page, "</summary>\n");
}

void close_panel(struct page *page)
{
	put(page, "</details>\n");
}

void put_heading(struct page *page, const char *class, enum sort sort, const char *title)
{
	put(page, "<th scope='col' class='%s' data-sort='%s'", class,
	    sort == SORT_TEXT ? "text" : "number");
	put_text(page, ">", title, "</th>");
}

void open_value(struct page *page, const char *class, const char *label, double value)
{
	put(page, "<td");
	if (class)
		put(page, " class='%s'", class);
	if (label)
		put_text(page, " data-label=\"", label, "\"");
	if (isfinite(value))
		put(page, " data-value='%.12g'", value);
	put(page, ">");
}

void put_figure(struct page *page, double value, enum unit unit)
{
	put(page, "%s",
	    isfinite(value) ? format_value(value, unit).text
			    : "<span class='soft' title='not measured'>–</span>");
}

const char *status_in_words(const struct cell *cell)
{
	return cell->status > CELL_UNMEASURED ? status_name(cell->status) : "not measured";
}

void put_status(struct page *page, const struct cell *cell, bool with_reason)
{
	if (cell->status == CELL_ABSENT)
		return;
	put(page, "<span class='%s'>%s</span>", cell->status == CELL_FAILED ? "worse" : "soft",
	    status_in_words(cell));
	if (with_reason && cell->reason)
		put_text(page, "<span class='soft'>: ", cell->reason, "</span>");
}

struct sentences flaws_of(const struct page *page, const struct cell *cell)
{
	const struct series *series = cell->series;
	struct sentences flaws = { 0 };

	if (cell_safety(cell) >= SAFETY_NO_PROMISE)
		say(page->arena, &flaws, "%s", cell_safety_name(cell));
	if (series->failed && series->count)
		say(page->arena, &flaws, "%zu failed", series->failed);
	if (series->dropped)
		say(page->arena, &flaws, "dropped after round %u", series->dropped_round);
	return flaws;
}

void put_flaws(struct page *page, const struct cell *cell)
{
	struct sentences flaws = flaws_of(page, cell);
	bool is_grave = cell_safety(cell) == SAFETY_UNSAFE || cell->series->failed;

	for (size_t i = 0; i < flaws.count; i++)
		put(page, " <span class='tag%s'>%s</span>", is_grave ? " worse" : "",
		    flaws.items[i]);
}

void put_verdict(struct page *page, const struct cell *cell)
{
	static const char *const classes[TONE_LEAD + 1] = { [TONE_PLAIN] = "",
							    [TONE_QUIET] = "soft",
							    [TONE_GOOD] = "better",
							    [TONE_BAD] = "worse" };
	struct sheet_entry change = change_entry(page->table, cell, "baseline");
	const char *reason = cell->doubt;

	if (!change.text)
		return;
	if (cell->verdict >= VERDICT_SAME && !isnan(cell->adjusted_p))
		reason = arena_printf(page->arena, "adjusted p = %.2g", cell->adjusted_p);
	put(page, "<span class='%s'", classes[change.tone]);
	put_text(page, " title=\"", join(page->arena, cell_verdict_name(cell), ": ", reason),
		 "\">");
	put(page, "%s</span>", change.text);
}
