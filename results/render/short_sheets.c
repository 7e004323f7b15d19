/* The two sheets that follow an answer: a ranking, and a list of changes. */
#include <math.h>
#include <string.h>

#include "results/render/captions.h"
#include "results/render/layout.h"

enum {
	SHORT_LIST = 12,
	/* The list is not cut to save only a few lines. */
	LONGEST_UNCUT = 16,
	LONGEST_RACE = 24, /* lines that a race may take to show all that are still in it */
	FEWEST_AFTER_BEST = 3,
	WIDEST_TITLE = 20
};

static const struct cell **new_lines(const struct sheet *sheet)
{
	return arena_alloc(sheet->table->arena, sheet->line_count, sizeof(void *));
}

static void add_values(struct sheet *sheet, struct block *block, const char *title, enum need need,
		       const struct cell *const *cells)
{
	struct strip strip = new_strip(sheet, title, need);
	bool marks = is_partly_simulated(sheet->table);

	for (size_t i = 0; i < sheet->line_count; i++)
		strip.entries[i] = value_entry(sheet, cells[i], marks);
	add_strip(sheet, block, strip);
}

/* Whatever is ahead of the chosen configuration stays in the list, with what rules it out. */
static size_t short_list_length(const struct standings *standings, bool full)
{
	size_t length =
		standings->best ? standings->best - standings->items + 1 + FEWEST_AFTER_BEST : 0;

	for (size_t i = length; standings->race.share && i < standings->count && i < LONGEST_RACE;
	     i++)
		if (standings->items[i].is_running)
			length = i + 1;
	if (length < SHORT_LIST)
		length = SHORT_LIST;
	return full || standings->count <= length + LONGEST_UNCUT - SHORT_LIST ? standings->count
									       : length;
}

static const char *rest_of_ranking(const struct standings *standings, size_t shown)
{
	const struct comparison *table = standings->table;
	const struct standing *last = NULL;
	const char *text = arena_printf(table->arena, "And %zu more", standings->count - shown);
	size_t tied = 0;

	for (size_t i = shown; i < standings->count; i++) {
		tied += standings->items[i].tied;
		last = standings->items[i].unranked ? last : &standings->items[i];
	}
	if (last)
		text = arena_printf(
			table->arena, "%s, %s to %s", text,
			metrics[table->metric].higher_is_better ? "down" : "up",
			format_value(last->overall.estimate, metrics[table->metric].unit).text);
	if (tied)
		text = arena_printf(table->arena, "%s; %zu of them may still be the best", text,
				    tied);
	return join(table->arena, text, "; ", "--full lists all.");
}

/* A column for each phase. */
static void add_phases(struct sheet *sheet, const struct standings *standings)
{
	for (size_t phase = 0; standings->phase_count > 1 && phase < standings->phase_count;
	     phase++) {
		const struct cell **cells = new_lines(sheet);
		struct block block = { 0 };
		const char *name = "";

		for (size_t i = 0; i < sheet->line_count; i++) {
			cells[i] = standings->items[i].phases[phase];
			if (cells[i] && !*name)
				name = point_value(sheet->table->data, &cells[i]->series->point,
						   AXIS_PHASE);
		}
		add_values(sheet, &block,
			   shorten_name(sheet->table->arena, name, WIDEST_TITLE, ".."),
			   sheet->table->request.full ? NEED_ALWAYS : NEED_DETAIL, cells);
		add_block(sheet, block);
	}
}

static void add_drops(struct sheet *sheet, struct block *block, const struct cell *const *cells)
{
	struct strip strip = new_strip(sheet, "dropped after", NEED_ALWAYS);

	for (size_t i = 0; i < sheet->line_count; i++)
		if (cells[i]->series->dropped)
			strip.entries[i] =
				(struct sheet_entry){ arena_printf(sheet->table->arena, "round %u",
								   cells[i]->series->dropped_round),
						      TONE_QUIET };
	add_strip(sheet, block, strip);
}

static const char *overall_name(const struct standings *standings)
{
	static const char *const names[] = {
		[OVERALL_SUM] = "sum", [OVERALL_RATE] = "overall", [OVERALL_MEAN] = "geomean"
	};

	return standings->overall == OVERALL_ONE ? column_title(standings->table->metric)
						 : names[standings->overall];
}

static void add_configuration_axes(struct sheet *sheet, const struct cell *const *cells,
				   bool with_label)
{
	const struct comparison *table = sheet->table;

	for (size_t axis = FIRST_USER_AXIS; axis < table->data->axis_count; axis++)
		if (shows_axis(table, axis))
			add_axis(sheet, axis, cells, NULL);
	if (with_label && shows_axis(table, AXIS_LABEL) &&
	    table->data->axes[AXIS_LABEL].value_count > 2)
		add_axis(sheet, AXIS_LABEL, cells, NULL);
}

struct sheet ranking_sheet(const struct comparison *table, bool ascii)
{
	const struct standings *standings = &table->standings;
	struct sheet sheet = { standings->table, ascii,
			       .line_count = short_list_length(standings, table->request.full) };
	const struct cell **cells = new_lines(&sheet);
	struct block block = { 0 };

	for (size_t i = 0; i < sheet.line_count; i++)
		cells[i] = &standings->items[i].against_best;
	add_configuration_axes(&sheet, cells, true);
	add_phases(&sheet, standings);
	if (standings->phase_count == 1 && !table->request.full)
		add_parts(&sheet, &block, cells);
	add_values(&sheet, &block, overall_name(standings), NEED_ALWAYS, cells);
	add_changes(&sheet, &block, cells,
		    standings->sure || standings->eligible == 1 ? "best" : "base", NULL);
	add_drops(&sheet, &block, cells);
	add_block(&sheet, block);
	if (!table->request.full && table == table->first)
		add_crash_blocks(&sheet, cells, NULL, NULL);
	sheet.caption = table_caption(sheet.table, false);
	sheet.legend = cells_legend(sheet.table, cells, sheet.line_count);
	if (sheet.line_count < standings->count)
		sheet.rest = rest_of_ranking(standings, sheet.line_count);
	return sheet;
}

static bool is_listed(const struct cell *cell)
{
	return cell->status != CELL_ABSENT && !cell->point.at[AXIS_HOST] && cell->baseline != cell;
}

/* In the table's order, with each configuration's sum after its last phase. */
static const struct cell **list_changes(const struct comparison *table, size_t *count)
{
	const struct standings *standings = &table->standings;
	bool has_sums = standings->table == table && adds_up(standings);
	const struct cell **sums = arena_alloc(table->arena, cell_count(table), sizeof(void *));
	const struct cell **cells = NULL;

	for (size_t i = 0; has_sums && i < standings->count; i++) {
		const struct standing *standing = &standings->items[i];

		if (standing->overall.verdict > VERDICT_BASELINE)
			sums[standing->phases[standings->phase_count - 1] - table->cells] =
				&standing->overall;
	}
	for (size_t i = 0; i < cell_count(table); i++) {
		if (is_listed(&table->cells[i]))
			ARENA_PUSH(table->arena, cells, *count, &table->cells[i]);
		if (sums[i])
			ARENA_PUSH(table->arena, cells, *count, sums[i]);
	}
	return cells;
}

static void cut_changes(struct sheet *sheet, const struct cell **cells)
{
	size_t differing = 0;

	sort_by_urgency(cells, sheet->line_count);
	for (size_t i = SHORT_LIST; i < sheet->line_count; i++)
		differing += cells[i]->verdict >= VERDICT_BETTER;
	sheet->rest =
		arena_printf(sheet->table->arena,
			     "And %zu more, %zu of them with a clear change; --full lists all.",
			     sheet->line_count - SHORT_LIST, differing);
	sheet->line_count = SHORT_LIST;
}

struct sheet changes_sheet(const struct comparison *table, bool ascii)
{
	const struct axis *labels = &table->data->axes[AXIS_LABEL];
	bool two = has_two_labels(table) && text_width(labels->values[1]) <= WIDEST_TITLE &&
		   text_width(labels->values[2]) <= WIDEST_TITLE;
	struct sheet sheet = { table, .ascii = ascii };
	const struct cell **cells = list_changes(table, &sheet.line_count), **bases, **phases;
	uint32_t base = table->baseline_point.at[AXIS_LABEL];
	struct block block = { 0 };

	if (!table->request.full && sheet.line_count > LONGEST_UNCUT)
		cut_changes(&sheet, cells);
	bases = new_lines(&sheet);
	phases = new_lines(&sheet);
	for (size_t i = 0; i < sheet.line_count; i++)
		bases[i] = cells[i]->baseline;
	add_configuration_axes(&sheet, cells, !two);
	if (shows_axis(table, AXIS_PHASE))
		add_axis(&sheet, AXIS_PHASE, cells, overall_name(&table->standings));
	if (shows_axis(table, AXIS_DIRECTION))
		add_axis(&sheet, AXIS_DIRECTION, cells, NULL);
	add_values(&sheet, &block, two ? labels->values[base] : "base", NEED_ALWAYS, bases);
	add_values(&sheet, &block, two ? labels->values[3 - base] : "this", NEED_ALWAYS, cells);
	add_changes(&sheet, &block, cells, NULL, NULL);
	add_block(&sheet, block);
	for (size_t i = 0; i < sheet.line_count; i++)
		phases[i] = cells[i]->phases ? NULL : cells[i];
	if (table == table->first)
		add_crash_blocks(&sheet, phases, NULL, two ? labels->values[3 - base] : NULL);
	sheet.caption = table_caption(table, false);
	sheet.legend =
		join(table->arena,
		     two ? NULL : arena_printf(table->arena, "The base is %s", table->baseline),
		     "; ", cells_legend(table, cells, sheet.line_count));
	return sheet;
}
