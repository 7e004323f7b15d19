/* Frames the main chart: as a figure of the page, or as a file that stands alone. */
#include "results/html/main_chart.h"

#include <math.h>
#include <stdlib.h>

/* In pixels. */
enum {
	NARROW_WIDTH = 350,
	WIDE_WIDTH = 720,
	FILE_WIDTH = 860,
	FILE_MARGIN = 20,
};

/* Returns the marks, which the caller frees. Only they tell how high the picture is. */
static char *draw_marks(struct page page, drawer *draw, struct box *size)
{
	struct canvas canvas = { &page, .width = size->width };
	char *marks = NULL;
	size_t length;

	page.out = must(open_memstream(&marks, &length));
	draw(&canvas);
	size->height = ceil(canvas.y);
	return must(ferror(page.out) | fclose(page.out) ? NULL : marks);
}

void put_main_figure(struct page *page, drawer *draw)
{
	struct box wide = { .width = WIDE_WIDTH }, narrow = { .width = NARROW_WIDTH };
	char *wide_marks = draw_marks(*page, draw, &wide);
	char *narrow_marks = draw_marks(*page, draw, &narrow);

	if (*wide_marks)
		put(page,
		    "<figure class='main-chart'><svg class='broad' viewBox='0 0 %g %g'>%s</svg>"
		    "<svg class='slim' viewBox='0 0 %g %g'>%s</svg></figure>\n",
		    wide.width, wide.height, wide_marks, narrow.width, narrow.height, narrow_marks);
	free(wide_marks);
	free(narrow_marks);
}

/* A picture travels without its report, so it carries the answer and whatever voids that. */
static void draw_file(struct canvas *canvas)
{
	const struct comparison *table = canvas->page->table;
	const struct answer *answer = table->answer;

	if (table->request.title)
		draw_paragraph(canvas, TINT_INK, TEXT_BOLD | TEXT_LARGE,
			       clean_text(table->arena, table->request.title));
	draw_paragraph(canvas, TINT_INK, TEXT_LARGE, answer->sentences.items[0]);
	for (size_t i = 0; i < answer->alerts.count; i++)
		draw_paragraph(canvas, TINT_BAD, 0, answer->alerts.items[i]);
	canvas->y += LINE_HEIGHT;
	(shows_survival(table) ? draw_survival : draw_ranking)(canvas);
}

void render_svg(FILE *out, const struct comparison *table)
{
	struct page page = page_of(out, table);
	struct box size = { .width = FILE_WIDTH };
	char *marks = draw_marks(page, draw_file, &size);

	put(&page,
	    "<svg xmlns='http://www.w3.org/2000/svg' width='%1$g' height='%2$g' "
	    "viewBox='0 0 %1$g %2$g' font-family='Helvetica, Arial, sans-serif'>\n",
	    size.width + 2 * FILE_MARGIN, size.height + 2 * FILE_MARGIN);
	put_text(&page, "<title>", answer_text(table), "</title>\n");
	put(&page,
	    "<rect width='100%%' height='100%%' fill='#fff'/>\n"
	    "<g transform='translate(%d %d)'>\n%s</g>\n</svg>\n",
	    FILE_MARGIN, FILE_MARGIN, marks);
	free(marks);
}
