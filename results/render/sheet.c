/* The strips that the three kinds of sheet share. */
#include "results/render/sheet.h"

#include <math.h>
#include <string.h>

#include "results/render/captions.h"
#include "results/render/survival.h"

struct strip new_strip(const struct sheet *sheet, const char *title, enum need need)
{
	return (struct strip){ title,
			       arena_alloc(sheet->table->arena, sheet->line_count,
					   sizeof(struct sheet_entry)),
			       .need = need };
}

static const char *encode(const struct sheet *sheet, const char *text)
{
	return sheet->ascii && text ? ascii_text(sheet->table->arena, text) : text;
}

void add_strip(struct sheet *sheet, struct block *block, struct strip strip)
{
	for (struct sheet_entry *entry = strip.entries; entry < strip.entries + sheet->line_count;
	     entry++) {
		entry->text = encode(sheet, entry->text);
		if (entry->text && text_width(entry->text) > strip.width)
			strip.width = text_width(entry->text);
	}
	if (!strip.width)
		return;
	strip.title = encode(sheet, strip.title);
	if (text_width(strip.title) > strip.width)
		strip.width = text_width(strip.title);
	ARENA_PUSH(sheet->table->arena, block->strips, block->count, strip);
}

void add_block(struct sheet *sheet, struct block block)
{
	block.title = encode(sheet, block.title ? block.title : "");
	if (block.count)
		ARENA_PUSH(sheet->table->arena, sheet->blocks, sheet->block_count, block);
}

void add_axis(struct sheet *sheet, size_t axis, const struct cell *const *cells,
	      const char *otherwise)
{
	const struct dataset *data = sheet->table->data;
	struct strip strip = new_strip(sheet, data->axes[axis].name, NEED_ALWAYS);

	for (size_t i = 0; i < sheet->line_count; i++) {
		const struct point *point = cells[i] ? &cells[i]->point : NULL;
		const char *value = point ? point_value(data, point, axis) : "";

		if (!point && sheet->side.count)
			continue;

		strip.entries[i] =
			(struct sheet_entry){ *value   ? value
					      : !point ? "geomean"
						       : otherwise,
					      point && point->at[AXIS_HOST] ? TONE_QUIET
									    : TONE_PLAIN };
	}
	add_strip(sheet, &sheet->side, strip);
}

struct sheet_entry value_entry(const struct sheet *sheet, const struct cell *cell, bool marks)
{
	const struct comparison *table = sheet->table;

	if (!cell || cell->status == CELL_ABSENT)
		return (struct sheet_entry){ 0 };
	if (cell->status >= CELL_MISSING)
		return (struct sheet_entry){ status_name(cell->status),
					     cell->status == CELL_FAILED ? TONE_BAD : TONE_DOUBT };
	return (struct sheet_entry){
		arena_printf(table->arena, "%s%s%s", cell->series->failed ? "!" : "",
			     marks && is_simulated(cell->series) ? "*" : "",
			     format_value(cell->estimate, metrics[table->metric].unit).text),
		cell->series->failed ? TONE_BAD : TONE_PLAIN
	};
}

void add_parts(struct sheet *sheet, struct block *block, const struct cell *const *cells)
{
	static const enum metric_id parts[] = { METRIC_WORK, METRIC_SETTLE };

	for (size_t part = 0; shows_parts(sheet->table) && part < COUNT_OF(parts); part++) {
		struct strip strip =
			new_strip(sheet, metrics[parts[part]].name,
				  sheet->table->request.full ? NEED_ALWAYS : NEED_DETAIL);

		for (size_t i = 0; i < sheet->line_count; i++)
			if (cells[i] && cells[i]->status == CELL_OK)
				strip.entries[i] = (struct sheet_entry){
					arena_printf(
						sheet->table->arena, "%s",
						format_value(cell_figure(sheet->table, cells[i],
									 parts[part]),
							     UNIT_NS)
							.text),
					TONE_QUIET
				};
		add_strip(sheet, block, strip);
	}
}

struct sheet_entry change_entry(const struct comparison *table, const struct cell *cell,
				const char *base)
{
	struct change change = change_of(table, cell);
	const char *text = join(table->arena, change.size, " ", change.direction);

	switch (cell->verdict) {
	case VERDICT_NONE:
		return (struct sheet_entry){ 0 };
	case VERDICT_BASELINE:
		return (struct sheet_entry){ base, TONE_QUIET };
	case VERDICT_TOO_FEW:
	case VERDICT_UNSURE:
		return (struct sheet_entry){ arena_printf(table->arena, "?%s", text), TONE_PLAIN };
	case VERDICT_SAME:
		return (struct sheet_entry){ arena_printf(table->arena, "~%s", text), TONE_QUIET };
	case VERDICT_BETTER:
		return (struct sheet_entry){ text, cell_safety(cell) == SAFETY_UNSAFE ? TONE_PLAIN
										      : TONE_GOOD };
	default:
		return (struct sheet_entry){ text, TONE_BAD };
	}
}

const char *interval_entry(const struct comparison *table, const struct cell *cell)
{
	struct change change = change_of(table, cell);

	if (!change.low || cell->verdict <= VERDICT_BASELINE)
		return NULL;
	return join(table->arena, change.low, table->request.in_percent ? ".." : "-", change.high);
}

void add_changes(struct sheet *sheet, struct block *block, const struct cell *const *cells,
		 const char *base, const char *otherwise)
{
	const struct comparison *table = sheet->table;
	struct strip changes = new_strip(sheet, "change", NEED_ALWAYS);
	struct strip intervals =
		new_strip(sheet, "95% interval", table->request.full ? NEED_ALWAYS : NEED_INTERVAL);

	for (size_t i = 0; i < sheet->line_count; i++) {
		changes.entries[i].text = otherwise;
		if (!cells[i])
			continue;
		changes.entries[i] = change_entry(table, cells[i], base);
		intervals.entries[i] =
			(struct sheet_entry){ interval_entry(table, cells[i]), TONE_QUIET };
	}
	add_strip(sheet, block, changes);
	add_strip(sheet, block, intervals);
}

const char *cells_legend(const struct comparison *table, const struct cell *const *cells,
			 size_t count)
{
	bool verdicts[VERDICT_WORSE + 1] = { false }, failed = false;

	for (size_t i = 0; i < count; i++) {
		if (!cells[i])
			continue;
		verdicts[cells[i]->verdict] = true;
		failed |= cells[i]->series->failed && cells[i]->series->count;
	}
	return join(table->arena, legend_of_verdicts(table, verdicts), "; ",
		    failed ? "! some repeats failed" : NULL);
}

enum crash_strip {
	STRIP_SAFETY,
	STRIP_FAILED,
	STRIP_DAMAGE,
	STRIP_WHOLE,
	SHORT_CRASH_STRIPS,
	STRIP_EMPTY = SHORT_CRASH_STRIPS,
	STRIP_PARTIAL,
	STRIP_LOST,
	STRIP_FINISHED,
	STRIP_FOLDERS,
	STRIP_FSYNCED,
	CRASH_STRIPS
};

static const char *share_text(struct arena *arena, double part, double whole)
{
	return isnan(part / whole) ? NULL
				   : arena_printf(arena, "%s", format_share(part / whole).text);
}

static const char *count_text(struct arena *arena, double count)
{
	return isnan(count) ? NULL : arena_printf(arena, "%s", format_count(count).text);
}

static void fill_crash_line(const struct sheet *sheet, struct strip *strips, size_t line,
			    const struct crash *crash, const struct crash_terms *terms)
{
	static const enum tone tones[] = { TONE_DOUBT, TONE_GOOD, TONE_DOUBT, TONE_BAD };
	struct arena *arena = sheet->table->arena;
	struct survival left = survival_of(crash, terms);
	enum safety safety = crash_safety(crash);
	double finished = left.counted.finished;
	const char *texts[CRASH_STRIPS] = {
		safety ? safety_name(crash) : "unchecked",
		arena_printf(arena, "%.0f%s/%.0f", crash->unsafe_cuts, crash->is_minimum ? "+" : "",
			     crash->checked_cuts),
		damage_name(crash),
		/* Without the legend of the full table, these would read as comparable. */
		crash->at_equal_progress || sheet->table->request.full
			? share_text(arena, left.counted.whole, finished)
			: NULL,
		share_text(arena, left.counted.empty, finished),
		share_text(arena, left.counted.partial, finished),
		share_text(arena, left.counted.missing, finished),
		finished > 0 ? count_text(arena, finished) : NULL,
		share_text(arena, left.folders_kept, left.folders),
		left.nothing_fsynced ? "no fsync" : count_text(arena, left.fsynced_lost),
	};

	for (size_t i = 0; i < CRASH_STRIPS; i++)
		strips[i].entries[line].text = texts[i];
	strips[STRIP_SAFETY].entries[line].tone =
		is_barely_safe(crash) ? TONE_DOUBT : tones[safety];
}

static const struct crash *crash_in(const struct cell *cell, const char *phase)
{
	for (const struct crash *crash = cell ? &cell->series->crash : NULL; crash;
	     crash = crash->next)
		if (crash->checks && !strcmp(crash->phase, phase))
			return crash;
	return NULL;
}

static bool is_timed_phase(const struct dataset *data, const char *phase)
{
	const struct axis *phases = &data->axes[AXIS_PHASE];

	return index_find(&phases->index, phase, strlen(phase)) != INDEX_NONE;
}

/* The figures stand only in the lines of their phase, or in lines that are of no single phase. */
static void add_crash_block(struct sheet *sheet, const struct cell *const *cells, const char *phase,
			    const char *subject)
{
	const struct comparison *table = sheet->table;
	struct crash_terms terms = crash_terms_of(table);
	const char *const titles[CRASH_STRIPS] = {
		"safety",	"failed",
		"damage",	terms.files_apart ? "files whole" : "whole",
		"empty",	"partial",
		"lost",		"of",
		"folders kept", "fsynced lost"
	};
	struct block block = { .title = arena_printf(table->arena, "%s in %s",
						     terms.shutdowns ? "crashes" : "power cuts",
						     phase) };
	struct strip strips[CRASH_STRIPS];
	bool is_any_cut = false;

	for (size_t i = 0; i < CRASH_STRIPS; i++)
		strips[i] = new_strip(sheet, titles[i], NEED_ALWAYS);
	for (size_t line = 0; line < sheet->line_count; line++) {
		const struct crash *crash = crash_in(cells[line], phase);
		const struct cell *cell = cells[line];

		if (!cell || cell->point.at[AXIS_HOST] ||
		    (cell->point.at[AXIS_PHASE] && is_timed_phase(table->data, phase) &&
		     strcmp(point_value(table->data, &cell->point, AXIS_PHASE), phase) != 0))
			continue;
		is_any_cut |= crash != NULL;
		if (crash)
			fill_crash_line(sheet, strips, line, crash, &terms);
		else if (cell->status == CELL_OK)
			strips[STRIP_SAFETY].entries[line] =
				(struct sheet_entry){ "not cut", TONE_QUIET };
	}
	if (!is_any_cut)
		return;
	for (size_t i = 0; i < (table->request.full ? CRASH_STRIPS : SHORT_CRASH_STRIPS); i++)
		add_strip(sheet, &block, strips[i]);
	block.title = join(table->arena, subject, ": ", block.title);
	if (block.count && table->request.full)
		sheet->crash_legend = crash_definitions(table->arena, &terms);
	add_block(sheet, block);
}

void add_crash_blocks(struct sheet *sheet, const struct cell *const *cells, const char *phase,
		      const char *subject)
{
	struct index shown = { 0 };

	for (size_t line = 0; line < sheet->line_count; line++)
		for (const struct crash *crash = cells[line] ? &cells[line]->series->crash : NULL;
		     crash && crash->checks; crash = crash->next)
			if ((!phase || !strcmp(phase, crash->phase) ||
			     (!*phase && !is_timed_phase(sheet->table->data, crash->phase))) &&
			    index_is_new(sheet->table->arena, &shown, crash->phase,
					 strlen(crash->phase)))
				add_crash_block(sheet, cells, crash->phase, subject);
}
