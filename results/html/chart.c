#include "results/html/chart.h"

#include <math.h>

struct chart_layout {
	const struct chart *chart;
	const struct panel *panel;
	struct scale scale;
	struct drawing *drawings;
	struct column *columns;
	size_t column_count, row_count;
	double name_width;
	bool drawn[MARK_COUNT];
	bool has_plot; /* some row has a mark */
};

struct drawing draw_bar(const struct page *page, const struct chart *chart, const struct cell *cell)
{
	return (struct drawing){ { { MARK_FIRST, 0, figure_of(page, cell, chart->metric) } },
				 .count = 1 };
}

static bool has_row(const struct chart *chart, const struct cell *cell)
{
	return chart->shows_failures || cell->series->count;
}

static double value_of(const struct page *page, const struct column *column,
		       const struct cell *cell)
{
	return column->value ? column->value(page, cell) : figure_of(page, cell, column->metric);
}

static bool has_values(const struct page *page, const struct panel *panel,
		       const struct column *column)
{
	for (size_t i = 0; i < panel->count; i++)
		if (!isnan(value_of(page, column, panel->cells[i])))
			return true;
	return false;
}

static bool is_visible(const struct span *span)
{
	return isfinite(span->from + span->to) &&
	       (span->mark >= MARK_DOT || span->from != span->to);
}

/* A row whose bars are all 0 was measured, though it has nothing to draw. */
static struct drawing only_visible(struct drawing drawing)
{
	size_t count = 0;

	for (size_t i = 0; i < drawing.count; i++) {
		if (drawing.spans[i].from == drawing.spans[i].to)
			drawing.instead = "";
		if (is_visible(&drawing.spans[i]))
			drawing.spans[count++] = drawing.spans[i];
	}
	drawing.count = count;
	return drawing;
}

static double name_width(const struct page *page, const struct panel *panel)
{
	size_t longest = 0;

	for (size_t i = 0; i < panel->count; i++) {
		const struct cell *cell = panel->cells[i];
		size_t width = text_width(marked_name(page, panel, cell));
		struct sentences flaws = flaws_of(page, cell);

		if (is_host_part(page->table, cell))
			width += 2;
		for (size_t j = 0; !panel->of_cuts && j < flaws.count; j++)
			width += text_width(flaws.items[j]) + 3;
		longest = width > longest ? width : longest;
	}
	return column_width(longest, 6, 22);
}

static struct chart_layout lay_out(struct page *page, const struct chart *chart,
				   const struct panel *panel)
{
	struct chart_layout layout = {
		.chart = chart,
		.panel = panel,
		.name_width = name_width(page, panel),
		.scale = scale_new(chart->of_shares ? UNIT_SHARE : metrics[chart->metric].unit,
				   chart->logarithmic),
		.drawings = arena_alloc(page->arena, panel->count, sizeof(struct drawing)),
		.columns = arena_alloc(page->arena, chart->column_count, sizeof(struct column)),
	};
	double width = PAGE_WIDTH - layout.name_width - FIGURE_WIDTH;

	for (size_t i = 0; i < panel->count; i++) {
		struct drawing *drawing = &layout.drawings[i];

		layout.row_count += has_row(chart, panel->cells[i]);
		*drawing = only_visible(chart->draw(page, chart, panel->cells[i]));
		for (size_t j = 0; j < drawing->count; j++) {
			layout.drawn[drawing->spans[j].mark] = layout.has_plot = true;
			scale_include(&layout.scale, drawing->spans[j].from);
			scale_include(&layout.scale, drawing->spans[j].to);
		}
	}
	for (size_t i = 0; i < chart->column_count; i++) {
		if (!has_values(page, panel, &chart->columns[i]))
			continue;
		layout.columns[layout.column_count++] = chart->columns[i];
		width -= FIGURE_WIDTH;
	}
	scale_round(&layout.scale, width);
	return layout;
}

static const char *class_of(const struct column *column)
{
	return column->class ? column->class : "detail";
}

static void put_head(struct page *page, const struct chart_layout *layout)
{
	const struct chart *chart = layout->chart;

	put(page, "<p class='legend'>");
	for (enum mark mark = 0; mark < MARK_COUNT; mark++)
		if (layout->drawn[mark] && chart->keys[mark])
			put_key(page, mark, chart->keys[mark]);
	put(page, "</p>");
	put(page, "<table class='chart' style='--names:%.1frem'><thead><tr>", layout->name_width);
	put_heading(page, "name", SORT_TEXT, names_heading(page, layout->panel));
	put(page, "<th class='plot'>");
	if (layout->has_plot) {
		put(page, "%s",
		    axis_title(page,
			       chart->axis ? chart->axis
					   : metric_heading(page->arena, chart->metric),
			       &layout->scale));
		put_ticks(page, &layout->scale);
	}
	put(page, "</th>");
	for (size_t i = 0; i < layout->column_count; i++)
		put_heading(page, class_of(&layout->columns[i]), SORT_NUMBER,
			    layout->columns[i].title);
	put(page, "</tr></thead><tbody>\n");
}

static void put_values(struct page *page, const struct chart_layout *layout,
		       const struct cell *cell)
{
	for (size_t i = 0; i < layout->column_count; i++) {
		const struct column *column = &layout->columns[i];
		double value = value_of(page, column, cell);

		open_value(page, class_of(column), column->title, value);
		if (column->show)
			column->show(page, cell);
		else if (column->value && !isnan(value))
			put(page, "%s", format_share(value).text);
		else
			put_figure(page, value, metrics[column->metric].unit);
		put(page, "</td>");
	}
}

static void put_row(struct page *page, const struct chart_layout *layout, size_t row)
{
	const struct cell *cell = layout->panel->cells[row];
	const struct drawing *drawing = &layout->drawings[row];

	put(page, "<tr%s>", is_host_part(page->table, cell) ? " class='part'" : "");
	put_text(page, "<th scope='row' class='name'>", marked_name(page, layout->panel, cell), "");
	if (!layout->panel->of_cuts)
		put_flaws(page, cell);
	put(page, "</th>");
	if (!cell->series->count && !layout->panel->of_cuts) {
		put(page, "<td class='text' colspan='%zu'>", layout->column_count + 1);
		put_status(page, cell, true);
		put(page, "</td></tr>\n");
		return;
	}
	put(page, "<td class='plot'>");
	open_plot(page, layout->has_plot ? &layout->scale : NULL);
	for (const struct span *span = drawing->spans; span < drawing->spans + drawing->count;
	     span++)
		put_mark(page, &layout->scale, span->mark, span->from, span->to);
	if (!drawing->count)
		put(page, "<text x='6' y='66%%'>%s</text>",
		    drawing->instead ? drawing->instead : "not measured");
	close_plot(page);
	put(page, "</td>");
	put_values(page, layout, cell);
	put(page, "</tr>\n");
}

void put_chart(struct page *page, const struct chart *chart, const struct panel *panel,
	       const char *remark)
{
	struct chart_layout layout = lay_out(page, chart, panel);

	open_panel(page, panel->title, remark, layout.row_count);
	put_head(page, &layout);
	for (size_t row = 0; row < panel->count; row++)
		if (has_row(chart, panel->cells[row]))
			put_row(page, &layout, row);
	put(page, "</tbody></table>");
	close_panel(page);
}
