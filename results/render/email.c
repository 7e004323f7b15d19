/* For a cover letter: ASCII in 72 columns, a line for each comparison, changes in percent. */
#include <math.h>
#include <string.h>

#include "results/render/captions.h"
#include "results/render/outline.h"
#include "results/render/prose.h"
#include "results/render/render.h"

enum {
	WIDTH = 72,
	/* Indented lines are safe from git am, and from git commit's comment character. */
	INDENT = 2,
	VALUE_WIDTH = 10,
	CHANGE_WIDTH = 9,
	INTERVAL_WIDTH = 17,
	VERDICT_WIDTH = 7,
	NAME_WIDTH = WIDTH - 2 * VALUE_WIDTH - CHANGE_WIDTH - INTERVAL_WIDTH - VERDICT_WIDTH,
};

struct email_row {
	const char *name, *base, *value, *change, *interval, *verdict;
};

/* A name that is wider than its column gets lines of its own. */
static void put_line(struct prose *prose, int indent, struct email_row line)
{
	const char *name = ascii_text(prose->arena, line.name);
	char *text;
	size_t length;

	while (indent + strlen(name) > NAME_WIDTH) {
		length = text_fit(name, WIDTH - indent);
		fprintf(prose->out, "%*s%.*s\n", indent, "", (int)length, name);
		name += length;
	}
	text = arena_printf(prose->arena, "%*s%-*s %*s %*s %*s %*s %s", indent, "",
			    NAME_WIDTH - indent, name, VALUE_WIDTH - 1, line.base, VALUE_WIDTH - 1,
			    line.value, CHANGE_WIDTH - 1, line.change, INTERVAL_WIDTH - 1,
			    line.interval, line.verdict);
	for (length = strlen(text); length && text[length - 1] == ' ';)
		length--;
	fprintf(prose->out, "%.*s\n", (int)length, text);
}

static const char *percent(struct arena *arena, double ratio)
{
	double change = 100 * (ratio - 1);

	if (!isfinite(change))
		return isnan(change) ? "" : "inf";
	if (change >= 99999.5)
		return arena_printf(arena, "%+.0e%%", change);
	return arena_printf(arena, "%+.*f%%", fabs(change) < 99.95, change);
}

static const char *value_of(const struct comparison *table, const struct cell *cell, bool marks)
{
	if (cell->status > CELL_UNMEASURED)
		return status_name(cell->status);
	return arena_printf(
		table->arena, "%s%s%s", cell->series->failed ? "!" : "",
		marks && is_simulated(cell->series) ? "*" : "",
		ascii_text(table->arena,
			   format_value(cell->summary.median, metrics[table->metric].unit).text));
}

static struct email_row line_of(const struct comparison *table, const struct cell *cell, bool marks)
{
	static const char *const verdicts[] = {
		[VERDICT_NONE] = "",	   [VERDICT_BASELINE] = "", [VERDICT_TOO_FEW] = "?",
		[VERDICT_UNSURE] = "?",	   [VERDICT_SAME] = "~",    [VERDICT_BETTER] = "better",
		[VERDICT_WORSE] = "worse",
	};
	struct arena *arena = table->arena;
	struct email_row line = {
		configuration_name(table, cell), "", value_of(table, cell, marks), "", "",
		verdicts[cell->verdict]
	};

	if (cell->baseline && cell->baseline != cell)
		line.base = value_of(table, cell->baseline, marks);
	if (cell->verdict > VERDICT_BASELINE)
		line.change = percent(arena, cell->ratio);
	if (ratio_interval(arena, cell))
		line.interval = arena_printf(arena, "%s..%s", percent(arena, cell->ratio_low),
					     percent(arena, cell->ratio_high));
	return line;
}

/* A baseline stands in the lines that are compared with it, so it needs none of its own. */
static void put_workload(struct prose *prose, const struct comparison *table,
			 const struct compared_work *workload, bool marks)
{
	struct index used = { 0 };
	int indent = *workload->name ? 2 * INDENT : INDENT;

	for (size_t i = 0; i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];
		ptrdiff_t place = cell->baseline ? cell->baseline - table->cells : -1;

		if (cell->baseline != cell)
			index_add(table->arena, &used, &place, sizeof(place));
	}
	if (*workload->name)
		for (const char *name = ascii_text(prose->arena, workload->name); *name;
		     name += text_fit(name, WIDTH - INDENT))
			fprintf(prose->out, "%*s%.*s\n", INDENT, "", WIDTH - INDENT, name);
	for (size_t i = 0; i < workload->count; i++) {
		ptrdiff_t place = workload->cells[i] - table->cells;

		if (index_is_new(table->arena, &used, &place, sizeof(place)))
			put_line(prose, indent, line_of(table, workload->cells[i], marks));
	}
}

static void put_table(void *page, const struct comparison *table)
{
	struct prose *prose = page;
	struct arena *arena = table->arena;
	bool marks = is_partly_simulated(table);
	const char *legend = "";

	prose_paragraph(prose, "", table_caption(table, false));
	fputc('\n', prose->out);
	if (table->baseline) {
		put_line(prose, 0,
			 (struct email_row){ "", "base", "this", "change", "95% interval", "" });
		legend = arena_printf(arena, "The base is %s", table->baseline);
	}
	for (size_t i = 0; i < table->workload_count; i++)
		put_workload(prose, table, &table->workloads[i], marks);
	prose_paragraph(prose, "", join(arena, legend, "; ", marks_legend(table)));
}

void render_email(FILE *out, const struct comparison *table)
{
	static const struct outline_writer writer = { prose_title, put_table, prose_list };

	write_outline(&writer, &(struct prose){ out, table->arena, WIDTH, .ascii = true }, table);
}
