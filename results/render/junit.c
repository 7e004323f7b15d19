/* JUnit XML: one test case for each cell. It fails exactly when the exit status is not 0. */
#include <math.h>

#include "results/render/render.h"

enum result {
	PASSED,
	FAILURE,
	ERROR,
	SKIPPED,
	RESULT_COUNT
};

static const char *const elements[] = { NULL, "failure", "error", "skipped" };

static bool is_case(const struct cell *cell)
{
	return cell->status != CELL_ABSENT && !cell->point.at[AXIS_HOST];
}

static enum result result_of(const struct cell *cell)
{
	if (cell->gate == GATE_FAIL || cell->series->failed)
		return FAILURE;
	/* As a skip, CI would show it as a pass. */
	if (cell->gate == GATE_UNDECIDED)
		return ERROR;
	return cell->status == CELL_OK ? PASSED : SKIPPED;
}

static const char *describe(const struct comparison *table, const struct cell *cell)
{
	const struct metric *metric = &metrics[table->metric];
	const char *text = arena_printf(table->arena, "%s %s, n=%zu", metric->title,
					format_value(cell->summary.median, metric->unit).text,
					cell->summary.count);

	if (isnan(cell->adjusted_p))
		return text;
	return arena_printf(table->arena, "%s, %s of the baseline, %s (p = %.2g)", text,
			    format_ratio(cell->ratio).text, verdict_name(cell->verdict),
			    cell->adjusted_p);
}

static void put_case(FILE *out, const struct comparison *table, const struct cell *cell)
{
	const char *message = cell->gate_reason ? cell->gate_reason : cell->reason;
	enum result result = result_of(cell);

	fputs("    <testcase classname=\"", out);
	put_xml(out, join(table->arena, "fiotree", ".", workload_name(table, cell)));
	fputs("\" name=\"", out);
	put_xml(out, cell_name(table, cell));
	fputs("\">\n", out);
	if (result != PASSED) {
		fprintf(out, "      <%s message=\"", elements[result]);
		put_xml(out, message ? message : "not measured");
		fputs("\"/>\n", out);
	}
	if (cell->status == CELL_OK) {
		fputs("      <system-out>", out);
		put_xml(out, describe(table, cell));
		fputs("</system-out>\n", out);
	}
	fputs("    </testcase>\n", out);
}

static void put_lines(FILE *out, const struct sentences *list)
{
	for (size_t i = 0; i < list->count; i++) {
		put_xml(out, list->items[i]);
		fputc('\n', out);
	}
}

void render_junit(FILE *out, const struct comparison *table)
{
	size_t counts[RESULT_COUNT] = { 0 }, cases = 0;
	const char *totals;

	for (size_t i = 0; i < cell_count(table); i++) {
		cases += is_case(&table->cells[i]);
		counts[result_of(&table->cells[i])] += is_case(&table->cells[i]);
	}
	totals = arena_printf(table->arena,
			      "name=\"fiotree\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"",
			      cases, counts[FAILURE], counts[ERROR]);
	fprintf(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n", totals);
	fprintf(out, "  <testsuite %s skipped=\"%zu\">\n", totals, counts[SKIPPED]);
	for (size_t i = 0; i < cell_count(table); i++)
		if (is_case(&table->cells[i]))
			put_case(out, table, &table->cells[i]);
	fputs("    <system-out>", out);
	put_lines(out, &table->findings);
	put_lines(out, &table->notes);
	put_lines(out, &table->warnings);
	fputs("</system-out>\n  </testsuite>\n</testsuites>\n", out);
}
