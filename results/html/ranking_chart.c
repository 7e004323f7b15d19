/* The configurations as bars over all their phases: the best first, or labels side by side. */
#include <math.h>
#include <stdlib.h>

#include "results/html/main_chart.h"

enum {
	MOST_BARS = 100,
	MOST_SHADES = 5,
	BAR_HEIGHT = 11,
	COLUMN_GAP = 12,
};

struct ranking_chart {
	const struct comparison *table; /* whose metric is drawn */
	const char *title, *figure_title;
	const struct cell **cells;
	struct ranking_row {
		const char *heading; /* of the rows from this one on; or NULL */
		const char *name, *note;
		struct sheet_entry change;
		bool is_answer;
	} * rows;
	size_t count, left_out;
	size_t shades; /* the phases that divide a bar; 0 if it is whole */

	struct scale scale;
	struct box plot;
	bool is_stacked; /* names and notes have a line of their own, above the bars */
	double figure_end, change_end;
};

/* The note names the phase that was cut, unless the bar is of that phase alone. */
static const char *safety_note(struct page *page, const struct cell *cell)
{
	const struct crash *crash = deciding_crash(cell);
	const char *note = cell_safety(cell) ? cell_safety_name(cell) : "unchecked";

	if (!crash)
		return page->crashes.any ? "not cut" : NULL;
	if (crash != crash_beside(page->table, cell))
		note = join(page->arena, note, " in ", crash->phase);
	return join(page->arena, note, ": ", damage_name(crash));
}

static struct ranking_row *add_row(struct page *page, struct ranking_chart *ranking,
				   const struct cell *cell, const char *name, const char *base)
{
	size_t count = ranking->count;
	struct ranking_row row = { .name = join(page->arena, name, "", simulation_mark(page, cell)),
				   .change = change_entry(ranking->table, cell, base) };

	if (cell->status == CELL_OK)
		row.note = safety_note(page, cell);
	ARENA_PUSH(page->arena, ranking->cells, count, cell);
	ARENA_PUSH(page->arena, ranking->rows, ranking->count, row);
	return &ranking->rows[ranking->count - 1];
}

static const char *when_dropped(struct page *page, const struct series *series)
{
	return series->dropped ? arena_printf(page->arena, "after round %u", series->dropped_round)
			       : "at the end";
}

static void list_standings(struct page *page, struct ranking_chart *ranking, bool dropped)
{
	const struct standings *standings = &page->table->standings;
	bool is_race = standings->race.share > 0;
	const char *heading = dropped ? "Dropped from the race" : "Short list";

	for (const struct standing *each = standings->items;
	     each < standings->items + standings->count; each++) {
		struct ranking_row *row;

		if (dropped != (is_race && !each->is_running && each != standings->best))
			continue;
		if (ranking->count >= MOST_BARS && each != standings->best) {
			ranking->left_out++;
			continue;
		}
		row = add_row(page, ranking, &each->against_best,
			      configuration_name(ranking->table, &each->overall),
			      is_decided(standings) ? "the answer" : "in the lead");
		row->is_answer = each == standings->best;
		/* Whatever is ahead of the answer is ruled out, and the rest is no regression. */
		row->change.tone = row->is_answer ? TONE_GOOD : TONE_PLAIN;
		row->heading = is_race ? heading : NULL;
		heading = NULL;
		if (dropped && !each->unranked)
			row->note = join(page->arena, when_dropped(page, each->overall.series),
					 ", ", row->note);
	}
}

/* The label changes fastest, so that the runs of one setting stand together. */
static int by_setting(const void *left, const void *right)
{
	const struct point *a = &(*(const struct cell *const *)left)->point,
			   *b = &(*(const struct cell *const *)right)->point;

	for (size_t i = 1; i <= MAX_AXES; i++) {
		size_t axis = (AXIS_LABEL + i) % MAX_AXES;

		if (a->at[axis] != b->at[axis])
			return a->at[axis] < b->at[axis] ? -1 : 1;
	}
	return 0;
}

/* Between labels the sums are drawn, where phases add up; otherwise every cell is. */
static void list_cells(struct page *page, struct ranking_chart *ranking, bool sums)
{
	const struct comparison *table = page->table;
	const struct cell **cells = NULL;
	size_t count = 0;

	for (size_t i = 0; sums && i < table->standings.count; i++)
		ARENA_PUSH(page->arena, cells, count, &table->standings.items[i].overall);
	for (size_t i = 0; !sums && i < table->workload_count; i++)
		for (size_t j = 0; j < table->workloads[i].count; j++)
			ARENA_PUSH(page->arena, cells, count, table->workloads[i].cells[j]);
	if (!count)
		return;
	if (count > MOST_BARS) {
		sort_by_urgency(cells, count);
		ranking->left_out = count - MOST_BARS;
		count = MOST_BARS;
	}
	qsort(cells, count, sizeof(void *), by_setting);
	for (size_t i = 0; i < count; i++)
		add_row(page, ranking, cells[i], cell_name(table, cells[i]), "base");
}

static struct ranking_chart ranking_of(struct page *page)
{
	const struct comparison *table = page->table;
	const struct standings *standings = &table->standings;
	enum question question = table->answer->question;
	bool sums = question == QUESTION_CHOICE ||
		    (question == QUESTION_CHANGE && standings->overall == OVERALL_SUM &&
		     standings->count && !standings->items->unranked);
	struct ranking_chart ranking = { .table = sums ? standings->table : table };

	ranking.figure_title = sums ? overall_title(standings) : figure_title(table);
	if (sums && standings->overall == OVERALL_SUM && standings->phase_count <= MOST_SHADES)
		ranking.shades = standings->phase_count;
	if (question == QUESTION_CHOICE) {
		ranking.title = "The configurations in order";
		list_standings(page, &ranking, false);
		list_standings(page, &ranking, true);
	} else {
		ranking.title =
			question == QUESTION_CHANGE ? "The runs side by side" : "What was measured";
		list_cells(page, &ranking, sums);
	}
	ranking.scale = scale_new(metrics[ranking.table->metric].unit, false);
	for (size_t i = 0; i < ranking.count; i++)
		scale_include_cell(&ranking.scale, ranking.cells[i]);
	return ranking;
}

static double column_for(double width, const char *text, unsigned int flags)
{
	return text && *text ? fmax(width, drawn_width(text, flags) + COLUMN_GAP) : width;
}

static void lay_out_columns(struct canvas *canvas, struct ranking_chart *ranking)
{
	double names = 0, figures = 0, changes = 0, notes = 0;

	for (size_t i = 0; i < ranking->count; i++) {
		const struct ranking_row *row = &ranking->rows[i];
		unsigned int flags = row->is_answer ? TEXT_BOLD : 0;

		names = column_for(names, row->name, flags);
		figures = column_for(figures,
				     value_in_words(ranking->table, ranking->cells[i]->estimate),
				     flags);
		changes = column_for(changes, row->change.text, flags);
		notes = column_for(notes, row->note, 0);
	}
	ranking->is_stacked = names + figures + changes + notes > 0.75 * canvas->width;
	ranking->change_end = canvas->width - (ranking->is_stacked ? 0 : notes);
	ranking->figure_end = ranking->change_end - changes;
	ranking->plot.x = ranking->is_stacked ? 0 : names;
	ranking->plot.width = ranking->figure_end - figures - ranking->plot.x;
	scale_round(&ranking->scale, ranking->plot.width / 16);
}

static double shade_of(const struct ranking_chart *ranking, size_t phase)
{
	return ranking->shades ? 0.8 - 0.62 * (double)phase / (double)(ranking->shades - 1) : 0.6;
}

static void draw_phases(struct canvas *canvas, const struct ranking_chart *ranking,
			const struct cell *cell, double y, enum tint tint)
{
	double sum = 0;

	for (size_t i = 0; i < ranking->shades || !i; i++) {
		double from = x_in(ranking->plot, &ranking->scale, sum);

		sum += ranking->shades ? cell->phases[i]->estimate : cell->estimate;
		draw_box(canvas,
			 (struct box){ from, y - BAR_HEIGHT / 2.0,
				       x_in(ranking->plot, &ranking->scale, sum) - from,
				       BAR_HEIGHT },
			 tint, shade_of(ranking, i));
	}
}

static double height_of(const struct ranking_chart *ranking)
{
	return ranking->is_stacked ? 2 * LINE_HEIGHT : LINE_HEIGHT + (ranking->count < 20 ? 7 : 0);
}

static void draw_row(struct canvas *canvas, const struct ranking_chart *ranking, size_t place)
{
	static const enum tint tints[TONE_LEAD + 1] = {
		[TONE_QUIET] = TINT_SOFT, [TONE_GOOD] = TINT_GOOD, [TONE_BAD] = TINT_BAD
	};
	const struct ranking_row *row = &ranking->rows[place];
	const struct cell *cell = ranking->cells[place];
	bool is_unsafe = cell_safety(cell) == SAFETY_UNSAFE;
	unsigned int bold = row->is_answer ? TEXT_BOLD : 0;
	double middle = canvas->y + height_of(ranking) / 2;
	double upper = middle - 7 * ranking->is_stacked, lower = middle + 7 * ranking->is_stacked;

	open_group(canvas, row->is_answer ? "bar chosen" : "bar", row->name);
	if (row->is_answer)
		draw_box(canvas,
			 (struct box){ -4, canvas->y, canvas->width + 8, height_of(ranking) },
			 TINT_GOOD, 0.1);
	draw_text(canvas, 0, upper, TINT_INK, bold,
		  fitted(canvas, row->name, bold, canvas->width - column_for(0, row->note, 0)));
	if (cell->status == CELL_OK) {
		draw_phases(canvas, ranking, cell, lower,
			    is_unsafe ? TINT_BAD : (row->is_answer ? TINT_GOOD : TINT_SOFT));
		draw_spread(canvas, ranking->plot, &ranking->scale, lower, cell);
		draw_text(canvas, ranking->figure_end, lower, TINT_INK, bold | TEXT_RIGHT,
			  value_in_words(ranking->table, cell->estimate));
		draw_text(canvas, ranking->change_end, lower, tints[row->change.tone],
			  bold | TEXT_RIGHT, row->change.text);
		draw_text(canvas, canvas->width, upper, is_unsafe ? TINT_BAD : TINT_SOFT,
			  TEXT_RIGHT, row->note);
	} else {
		draw_text(
			canvas, ranking->plot.x + 4, lower,
			cell->status == CELL_FAILED ? TINT_BAD : TINT_SOFT, 0,
			fitted(canvas,
			       join(canvas->page->arena, status_in_words(cell), ": ", cell->reason),
			       0, canvas->width - ranking->plot.x - 4));
	}
	close_group(canvas);
	canvas->y += height_of(ranking);
}

static void draw_legend(struct canvas *canvas, const struct ranking_chart *ranking)
{
	const struct cell *whole = NULL;

	for (size_t i = 0; !whole && i < ranking->count; i++)
		whole = ranking->cells[i]->status == CELL_OK ? ranking->cells[i] : NULL;
	for (size_t i = 0; whole && i < ranking->shades; i++)
		draw_box(canvas, draw_key(canvas, workload_name(ranking->table, whole->phases[i])),
			 TINT_SOFT, shade_of(ranking, i));
	end_legend(canvas, ranking->cells, ranking->count);
}

/* The axis is above the bars, where it is in sight however many there are. */
static void draw_axis(struct canvas *canvas, struct ranking_chart *ranking)
{
	canvas->y += 6;
	if (drawn_width(ranking->figure_title, 0) < canvas->width - ranking->plot.x) {
		draw_text(canvas, ranking->plot.x, canvas->y + LINE_HEIGHT / 2.0, TINT_INK, 0,
			  ranking->figure_title);
		canvas->y += LINE_HEIGHT;
	} else {
		draw_paragraph(canvas, TINT_INK, 0, ranking->figure_title);
	}
	ranking->plot.y = canvas->y + LINE_HEIGHT;
	for (size_t i = 0; i < ranking->count; i++)
		ranking->plot.height +=
			height_of(ranking) + (ranking->rows[i].heading ? 1.5 * LINE_HEIGHT : 0);
	draw_grid(canvas, ranking->plot, &ranking->scale, canvas->y + LINE_HEIGHT / 2.0);
	canvas->y = ranking->plot.y;
}

void draw_ranking(struct canvas *canvas)
{
	struct page *page = canvas->page;
	struct ranking_chart ranking = ranking_of(page);

	if (ranking.scale.low == ranking.scale.high)
		return;
	lay_out_columns(canvas, &ranking);
	draw_paragraph(canvas, TINT_INK, TEXT_BOLD | TEXT_LARGE, ranking.title);
	draw_paragraph(canvas, TINT_SOFT, 0,
		       join(page->arena, table_caption(ranking.table, false), "; ",
			    cells_legend(ranking.table, ranking.cells, ranking.count)));
	draw_legend(canvas, &ranking);
	draw_axis(canvas, &ranking);
	for (size_t i = 0; i < ranking.count; i++) {
		if (ranking.rows[i].heading) {
			canvas->y += LINE_HEIGHT / 2.0;
			draw_paragraph(canvas, TINT_SOFT, TEXT_BOLD, ranking.rows[i].heading);
		}
		draw_row(canvas, &ranking, i);
	}
	if (ranking.left_out)
		draw_paragraph(canvas, TINT_SOFT, 0,
			       arena_printf(page->arena, "and %zu more", ranking.left_out));
}
