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

void put_list(struct page *page, const struct sentences *list, size_t first, size_t end)
{
	if (first >= end)
		return;
	put(page, "<ul class='small'>\n");
	for (size_t i = first; i < end; i++)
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

void put_count(struct page *page, double count)
{
	if (isfinite(count))
		put(page, "%.0f", count);
	else
		put_figure(page, count, UNIT_COUNT);
}

void put_status(struct page *page, const struct cell *cell, bool with_reason)
{
	if (cell->status == CELL_ABSENT)
		return;
	put(page, "<span class='%s'>%s</span>", cell->status == CELL_FAILED ? "worse" : "soft",
	    cell->status > CELL_UNMEASURED ? status_name(cell->status) : "not measured");
	if (with_reason && cell->reason)
		put_text(page, "<span class='soft'>: ", cell->reason, "</span>");
}

void put_failures(struct page *page, const struct cell *cell)
{
	if (cell->series->failed && cell->series->count)
		put(page, " <span class='tag worse'>%zu failed</span>", cell->series->failed);
}

void put_verdict(struct page *page, const struct cell *cell)
{
	const char *ratio = isnan(cell->ratio) ? ""
					       : arena_printf(page->arena, "%s",
							      format_ratio(cell->ratio).text);
	const char *verdict = verdict_name(cell->verdict);

	switch (cell->verdict) {
	case VERDICT_NONE:
		break;
	case VERDICT_BASELINE:
		put(page, "<span class='soft'>%s</span>", verdict);
		break;
	case VERDICT_TOO_FEW:
	case VERDICT_UNSURE:
		put_text(page, "<span title=\"", join(page->arena, verdict, ": ", cell->doubt),
			 "\">");
		put(page, "? %s</span>", ratio);
		break;
	case VERDICT_SAME:
		put(page, "<span class='soft' title='adjusted p = %.2g'>~ %s</span>",
		    cell->adjusted_p, ratio);
		break;
	default:
		/* The comma keeps "0.25x, better" from reading as "better by a quarter". */
		put(page, "<span class='%s' title='adjusted p = %.2g'>%s</span>", verdict,
		    cell->adjusted_p, join(page->arena, ratio, ", ", verdict));
	}
}
