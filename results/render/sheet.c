#include "results/render/sheet.h"

#include <math.h>
#include <string.h>

#include "results/render/captions.h"
#include "results/render/survival.h"

struct builder {
	const struct comparison *table;
	struct arena *arena;
	struct sheet sheet;
	struct crash_terms crashes;
	bool parts, marks_simulated, ascii;
};

/* One unit and one number of decimals for a column's times, so that they line up. */
struct time_unit {
	const char *unit;
	double ns;
	int decimals;
};

static struct strip new_strip(struct builder *builder, const char *title)
{
	return (struct strip){ title,
			       .entries = arena_alloc(builder->arena, builder->sheet.line_count,
						      sizeof(struct sheet_entry)) };
}

static const char *encode(struct builder *builder, const char *text)
{
	return builder->ascii && text ? ascii_text(builder->arena, text) : text;
}

static void add_strip(struct builder *builder, struct block *block, struct strip strip)
{
	for (struct sheet_entry *entry = strip.entries;
	     entry < strip.entries + builder->sheet.line_count; entry++) {
		entry->text = encode(builder, entry->text);
		if (entry->text && text_width(entry->text) > strip.width)
			strip.width = text_width(entry->text);
	}
	if (!strip.width)
		return;
	strip.title = encode(builder, strip.title);
	if (text_width(strip.title) > strip.width)
		strip.width = text_width(strip.title);
	ARENA_PUSH(builder->arena, block->strips, block->count, strip);
}

static void add_block(struct builder *builder, struct block block)
{
	block.title = encode(builder, block.title);
	if (block.count)
		ARENA_PUSH(builder->arena, builder->sheet.blocks, builder->sheet.block_count,
			   block);
}

static const char *keep(struct builder *builder, struct figure figure)
{
	return arena_copy(builder->arena, figure.text, strlen(figure.text));
}

static struct time_unit scale_of(const struct comparison *table, size_t column)
{
	struct time_unit scale = { "s", 1e9, 0 };
	double least = NAN;

	for (size_t row = 0; row < table->row_count; row++)
		least = fmin(least, cell_at(table, row, column)->summary.median);
	if (least < 10e6)
		scale = (struct time_unit){ "ms", 1e6, 0 };
	while (scale.decimals < 3 && least / scale.ns * pow(10, scale.decimals) < 100)
		scale.decimals++;
	return scale;
}

static const char *show_value(struct builder *builder, double value, const struct time_unit *scale)
{
	if (builder->parts && !isnan(value))
		return arena_printf(builder->arena, "%.*f", scale->decimals, value / scale->ns);
	return keep(builder, format_value(value, metrics[builder->table->metric].unit));
}

static struct sheet_entry value_entry(struct builder *builder, const struct cell *cell,
				      const struct time_unit *scale)
{
	const char *text = show_value(builder, cell->summary.median, scale);

	if (cell->status == CELL_ABSENT)
		return (struct sheet_entry){ 0 };
	if (cell->status >= CELL_MISSING)
		return (struct sheet_entry){ status_name(cell->status),
					     cell->status == CELL_FAILED ? TONE_BAD : TONE_DOUBT };
	if (builder->marks_simulated && is_simulated(cell->series))
		text = arena_printf(builder->arena, "*%s", text);
	if (cell->series->failed)
		return (struct sheet_entry){ arena_printf(builder->arena, "!%s", text), TONE_BAD };
	return (struct sheet_entry){ text, TONE_PLAIN };
}

static struct sheet_entry spread_entry(struct builder *builder, const struct cell *cell)
{
	double spread = 100 * summary_spread(&cell->summary);

	if (isnan(spread))
		return (struct sheet_entry){ 0 };
	return (struct sheet_entry){ arena_printf(builder->arena, "±%.0f%%", spread),
				     cell->noisy ? TONE_DOUBT : TONE_QUIET };
}

static struct sheet_entry ratio_entry(struct builder *builder, const struct cell *cell)
{
	const char *ratio = isnan(cell->ratio) ? "" : keep(builder, format_ratio(cell->ratio));

	switch (cell->verdict) {
	case VERDICT_NONE:
		return (struct sheet_entry){ 0 };
	case VERDICT_BASELINE:
		return (struct sheet_entry){ "base", TONE_QUIET };
	case VERDICT_TOO_FEW:
	case VERDICT_UNSURE:
		return (struct sheet_entry){ arena_printf(builder->arena, "?%s", ratio),
					     TONE_PLAIN };
	case VERDICT_SAME:
		return (struct sheet_entry){ arena_printf(builder->arena, "~%s", ratio),
					     TONE_QUIET };
	default:
		return (struct sheet_entry){ *ratio ? ratio : verdict_name(cell->verdict),
					     cell->verdict == VERDICT_BETTER ? TONE_GOOD
									     : TONE_BAD };
	}
}

static struct sheet_entry interval_entry(struct builder *builder, const struct cell *cell)
{
	const char *interval = ratio_interval(builder->arena, cell);

	return (struct sheet_entry){ interval ? arena_printf(builder->arena, "(%s)", interval)
					      : NULL,
				     TONE_QUIET };
}

static struct sheet_entry p_entry(struct builder *builder, const struct cell *cell)
{
	double p = cell->adjusted_p;

	if (isnan(p) || cell->verdict == VERDICT_TOO_FEW || cell->verdict == VERDICT_UNSURE)
		return (struct sheet_entry){ 0 };
	return (struct sheet_entry){ p < 0.001 ? "<.001" : arena_printf(builder->arena, "%.3f", p),
				     TONE_QUIET };
}

static void add_part(struct builder *builder, struct block *block, size_t column,
		     enum metric_id metric, const struct time_unit *scale)
{
	const struct comparison *table = builder->table;
	struct strip strip = new_strip(builder, metrics[metric].name);

	for (size_t row = 0; row < table->row_count; row++) {
		const struct cell *cell = cell_at(table, row, column);

		if (cell->status == CELL_OK)
			strip.entries[row].text = show_value(
				builder, cell_summary(table, cell, metric).median, scale);
	}
	add_strip(builder, block, strip);
}

static void set_means(struct builder *builder, const struct heading *heading,
		      struct sheet_entry *value, struct sheet_entry *ratio,
		      const struct time_unit *scale)
{
	if (value && !isnan(heading->geomean))
		value->text = show_value(builder, heading->geomean, scale);
	if (!isnan(heading->geomean_ratio))
		ratio->text = keep(builder, format_ratio(heading->geomean_ratio));
}

static void add_column(struct builder *builder, size_t column)
{
	const struct comparison *table = builder->table;
	struct time_unit scale = scale_of(table, column);
	struct block block = { .title = table->columns[column].title };
	struct strip value = new_strip(builder, metrics[table->metric].name);
	struct strip spread = new_strip(builder, ""), ratio = new_strip(builder, "ratio");
	struct strip interval = new_strip(builder, ""), p = new_strip(builder, "p");
	size_t row;

	if (table->column_axis == AXIS_HOST && table->column_count == 1)
		block.title = "result";
	if (table->metric == METRIC_BANDWIDTH)
		value.title = metrics[table->metric].title;
	if (builder->parts) {
		block.title = arena_printf(builder->arena, "%s (%s)", block.title, scale.unit);
		add_part(builder, &block, column, METRIC_WORK, &scale);
		add_part(builder, &block, column, METRIC_SETTLE, &scale);
	}
	for (row = 0; row < table->row_count; row++) {
		const struct cell *cell = cell_at(table, row, column);

		value.entries[row] = value_entry(builder, cell, &scale);
		spread.entries[row] = spread_entry(builder, cell);
		ratio.entries[row] = ratio_entry(builder, cell);
		interval.entries[row] = interval_entry(builder, cell);
		p.entries[row] = p_entry(builder, cell);
	}
	if (builder->sheet.line_count > row)
		set_means(builder, &table->columns[column], &value.entries[row],
			  &ratio.entries[row], &scale);
	p.spare = true;
	add_strip(builder, &block, value);
	add_strip(builder, &block, spread);
	add_strip(builder, &block, ratio);
	add_strip(builder, &block, interval);
	add_strip(builder, &block, p);
	add_block(builder, block);
}

static void add_row_means(struct builder *builder)
{
	struct block block = { .title = "geomean" };
	struct strip ratio = new_strip(builder, "ratio");

	for (size_t row = 0; row < builder->table->row_count; row++)
		set_means(builder, &builder->table->rows[row], NULL, &ratio.entries[row], NULL);
	add_strip(builder, &block, ratio);
	add_block(builder, block);
}

static struct sheet_entry share_entry(struct builder *builder, double part, double whole)
{
	return (struct sheet_entry){ keep(builder, format_share(part / whole)), TONE_PLAIN };
}

static struct sheet_entry count_entry(struct builder *builder, double count, enum tone tone)
{
	return (struct sheet_entry){ isnan(count) ? "-"
						  : arena_printf(builder->arena, "%.0f", count),
				     tone };
}

static struct sheet_entry consistency_entry(struct builder *builder, const struct survival *left)
{
	if (!(left->checked > 0))
		return (struct sheet_entry){ "-", TONE_PLAIN };
	return (struct sheet_entry){ arena_printf(builder->arena, "%.0f/%.0f", left->consistent,
						  left->checked),
				     left->consistent < left->checked ? TONE_BAD : TONE_PLAIN };
}

static void add_crashes(struct builder *builder, size_t column, const char *subject)
{
	bool apart = builder->crashes.files_apart;
	const char *const titles[] = { "consistent",   apart ? "files" : "entries",
				       "whole",	       "empty",
				       "partial",      "lost",
				       "folders kept", "fsynced lost" };
	struct strip strips[COUNT_OF(titles)];
	struct block block = { join(builder->arena, subject, " ", crash_heading(&builder->crashes)),
			       NULL, 0 };

	for (size_t i = 0; i < COUNT_OF(titles); i++)
		strips[i] = new_strip(builder, titles[i]);
	for (size_t row = 0; row < builder->table->row_count; row++) {
		const struct crash *crash = &cell_at(builder->table, row, column)->series->crash;
		struct survival left = survival_of(crash, &builder->crashes);
		const struct sheet_entry entries[COUNT_OF(titles)] = {
			consistency_entry(builder, &left),
			count_entry(builder, left.counted.finished, TONE_QUIET),
			share_entry(builder, left.counted.whole, left.counted.finished),
			share_entry(builder, left.counted.empty, left.counted.finished),
			share_entry(builder, left.counted.partial, left.counted.finished),
			share_entry(builder, left.counted.missing, left.counted.finished),
			apart ? share_entry(builder, left.folders_kept, left.folders)
			      : (struct sheet_entry){ 0 },
			left.nothing_fsynced
				? (struct sheet_entry){ "no fsync", TONE_QUIET }
				: count_entry(builder, left.fsynced_lost,
					      left.fsynced_lost > 0 ? TONE_BAD : TONE_PLAIN),
		};

		for (size_t i = 0; crash->checks && i < COUNT_OF(titles); i++)
			strips[i].entries[row] = entries[i];
	}
	for (size_t i = 0; i < COUNT_OF(titles); i++)
		add_strip(builder, &block, strips[i]);
	add_block(builder, block);
}

static void add_side(struct builder *builder)
{
	const struct comparison *table = builder->table;

	for (size_t i = 0; i < table->row_axis_count; i++) {
		size_t axis = table->row_axes[i];
		struct strip strip = new_strip(builder, table->data->axes[axis].name);

		for (size_t row = 0; row < table->row_count; row++)
			strip.entries[row] = (struct sheet_entry){
				point_value(table->data, &table->rows[row].point, axis),
				table->rows[row].part ? TONE_QUIET : TONE_PLAIN
			};
		if (!i && builder->sheet.line_count > table->row_count)
			strip.entries[table->row_count].text = "geomean";
		add_strip(builder, &builder->sheet.side, strip);
	}
}

static const char *legend_of(const struct comparison *table)
{
	struct arena *arena = table->arena;
	bool spread = false, intervals = false, paired = false;
	const char *legend = "";

	for (size_t i = 0; i < cell_count(table); i++) {
		spread |= !isnan(table->cells[i].summary.low);
		paired |= table->cells[i].paired;
		intervals = intervals || ratio_interval(arena, &table->cells[i]);
	}
	if (table->baseline)
		legend = arena_printf(arena, "Ratios are to %s%s%s", table->baseline,
				      paired ? ", round by round" : "",
				      intervals ? ", with their 95% intervals in brackets" : "");
	legend = join(arena, legend, "; ", spread ? "± 95% interval" : NULL);
	return join(arena, legend, "; ", marks_legend(table));
}

struct sheet sheet_of(const struct comparison *table, bool ascii)
{
	struct builder builder = { table,
				   table->arena,
				   .crashes = crash_terms_of(table),
				   .parts = shows_parts(table),
				   .marks_simulated = is_partly_simulated(table),
				   .ascii = ascii };
	/* They are the same for every metric, so they are shown once. */
	bool with_crashes = builder.crashes.any && !table->next, column_means = false;

	for (size_t column = 0; column < table->column_count; column++)
		column_means |= !isnan(table->columns[column].geomean);
	builder.sheet.line_count = table->row_count + column_means;
	builder.sheet.caption = table_caption(table, builder.parts);
	builder.sheet.legend = legend_of(table);
	builder.sheet.crash_legend =
		with_crashes ? crash_definitions(table->arena, &builder.crashes) : "";
	add_side(&builder);
	for (size_t column = 0; column < table->column_count; column++) {
		add_column(&builder, column);
		if (with_crashes && table->column_axis != AXIS_PHASE)
			add_crashes(&builder, column, table->columns[column].title);
	}
	add_row_means(&builder);
	if (with_crashes && table->column_axis == AXIS_PHASE)
		add_crashes(&builder, 0, NULL);
	return builder.sheet;
}
