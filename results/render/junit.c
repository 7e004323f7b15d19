/* JUnit XML: a test case for each cell and each limit. */
#include <math.h>

#include "results/compare/answer.h"
#include "results/render/render.h"

enum result {
	PASSED,
	FAILURE,
	ERROR,
	SKIPPED,
	RESULT_COUNT
};

static const char *const elements[] = { NULL, "failure", "error", "skipped" };

struct test_case {
	const char *workload, *name;
	enum result result;
	const char *message; /* unless it passed */
	const char *output;  /* or NULL */
};

struct suite {
	struct arena *arena;
	struct test_case *cases;
	size_t count, counts[RESULT_COUNT];
};

/* As a skip, CI would show "cannot tell" as a pass. */
static enum result result_of_gate(enum gate gate)
{
	return gate == GATE_FAIL ? FAILURE : gate == GATE_UNDECIDED ? ERROR : PASSED;
}

static enum result result_of(const struct cell *cell)
{
	if (cell->series->failed || cell->series->late_failure ||
	    cell_safety(cell) == SAFETY_UNSAFE)
		return FAILURE;
	return cell->status == CELL_OK || cell->gate ? result_of_gate(cell->gate) : SKIPPED;
}

static const char *describe(const struct comparison *table, const struct cell *cell)
{
	const struct metric *metric = &metrics[table->metric];
	struct arena *arena = table->arena;
	const char *text =
		arena_printf(arena, "%s %s, n=%zu", figure_title(table),
			     format_value(cell->estimate, metric->unit).text, cell->summary.count);

	if (isnan(cell->adjusted_p))
		return text;
	text = arena_printf(arena, "%s; the baseline has %s: %s, %s (p = %.2g)", text,
			    format_value(cell->baseline->estimate, metric->unit).text,
			    change_in_words(table, cell->ratio), cell_verdict_name(cell),
			    cell->adjusted_p);
	return join(arena, text, ": ", cell->doubt ? cell->doubt : cell->cause);
}

static void add_case(struct suite *suite, struct test_case test)
{
	suite->counts[test.result]++;
	ARENA_PUSH(suite->arena, suite->cases, suite->count, test);
}

static void add_cells(struct suite *suite, const struct comparison *table)
{
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		const char *message = cell->gate_reason ? cell->gate_reason : cell->reason;

		if (cell->status == CELL_ABSENT || cell->point.at[AXIS_HOST])
			continue;
		message = message ? message : cell->series->late_failure;
		if (cell_safety(cell) == SAFETY_UNSAFE)
			message = join(table->arena,
				       join(table->arena, "unsafe", ": ",
					    loss_in_words(table, deciding_crash(cell))),
				       "; ", message);
		add_case(suite, (struct test_case){
					workload_name(table, cell), cell_and_metric(table, cell),
					result_of(cell), message ? message : "not measured",
					cell->status == CELL_OK ? describe(table, cell) : NULL });
	}
}

static void add_limits(struct suite *suite, const struct comparison *table)
{
	for (size_t i = 0; i < table->check_count; i++) {
		const struct limit_check *check = &table->checks[i];

		add_case(suite,
			 (struct test_case){
				 check->workload,
				 join(suite->arena, check->cell_name, ": ", check->requirement),
				 result_of_gate(check->outcome), check->reason, check->reason });
	}
}

static void put_case(FILE *out, struct arena *arena, const struct test_case *test)
{
	fputs("    <testcase classname=\"", out);
	put_xml(out, join(arena, "fiotree", ".", test->workload));
	fputs("\" name=\"", out);
	put_xml(out, test->name);
	fputs("\">\n", out);
	if (test->result != PASSED) {
		fprintf(out, "      <%s message=\"", elements[test->result]);
		put_xml(out, test->message);
		fputs("\"/>\n", out);
	}
	if (test->output) {
		fputs("      <system-out>", out);
		put_xml(out, test->output);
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

static void put_totals(FILE *out, const struct suite *suite, const char *title)
{
	fputs(" name=\"", out);
	put_xml(out, title ? title : "fiotree");
	fprintf(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", suite->count,
		suite->counts[FAILURE], suite->counts[ERROR]);
}

/* The date of the newest run, without the zone, as the schema has it. */
static void put_timestamp(FILE *out, const struct dataset *data)
{
	double date = NAN;

	for (size_t i = 0; i < data->input_count; i++)
		date = fmax(date, data->inputs[i]->date);
	if (!isnan(date))
		fprintf(out, " timestamp=\"%.19s\"", format_date(date).text);
}

void render_junit(FILE *out, const struct comparison *table)
{
	struct suite suite = { .arena = table->arena };

	for (const struct comparison *each = table; each; each = each->next)
		add_cells(&suite, each);
	add_limits(&suite, table);
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites", out);
	put_totals(out, &suite, table->request.title);
	fputs(">\n  <testsuite", out);
	put_totals(out, &suite, table->request.title);
	fprintf(out, " skipped=\"%zu\"", suite.counts[SKIPPED]);
	put_timestamp(out, table->data);
	fputs(">\n", out);
	for (size_t i = 0; i < suite.count; i++)
		put_case(out, table->arena, &suite.cases[i]);
	fputs("    <system-out>", out);
	for (const struct comparison *each = table; each; each = each->next)
		put_lines(out, &each->answer->sentences);
	put_lines(out, &table->alerts);
	put_lines(out, &table->answer->failed_cuts);
	for (const struct comparison *each = table; each; each = each->next) {
		put_lines(out, &each->findings);
		put_lines(out, &each->notes);
	}
	put_lines(out, &table->warnings);
	fputs("</system-out>\n  </testsuite>\n</testsuites>\n", out);
}
