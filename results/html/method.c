/* Enough about the machine, the configurations and the statistics to repeat the measurement. */
#include <math.h>
#include <string.h>

#include "results/html/sections.h"

enum {
	FACTS_OF_A_KIND = 8
};

/* A term of a definition list, whose repeated values are said once. */
struct method_row {
	const char *term;
	struct index said;
};

static void put_fact(struct page *page, struct method_row *fact, const char *value)
{
	if (!value || !*value || !index_is_new(page->arena, &fact->said, value, strlen(value)))
		return;
	if (fact->said.count == 1)
		put(page, "<dt>%s</dt>", fact->term);
	if (fact->said.count <= FACTS_OF_A_KIND)
		put_text(page, "<dd>", value, "</dd>\n");
	else if (fact->said.count == FACTS_OF_A_KIND + 1)
		put(page, "<dd>and others</dd>\n");
}

static const char *topic_in_words(struct page *page, const struct fact_list *facts,
				  const char *topic)
{
	const char *words = "";

	for (const struct run_fact *fact = facts->items; fact < facts->items + facts->count; fact++)
		if (fact->topic && !strcmp(fact->topic, topic))
			words = join(page->arena, words, "; ",
				     join(page->arena, fact->name, ": ", fact->text));
	return words;
}

static void put_facts(struct page *page, const struct input *input)
{
	static const char *const topics[] = { "Machine", "System", "Software", "Run",
					      "Guest",	 "Tree",   "Work",     "Device" };

	put(page, "<dl>");
	for (size_t i = 0; i < COUNT_OF(topics); i++) {
		struct method_row row = { .term = topics[i] };

		put_fact(page, &row, topic_in_words(page, &input->facts, row.term));
		for (size_t j = 0; j < input->configuration_count; j++)
			put_fact(page, &row,
				 topic_in_words(page, &input->configurations[j].facts, row.term));
	}
	for (size_t i = 0; i < input->overrides.count; i++)
		put_text(page, i ? "<dd><code>--set " : "<dt>Overrides</dt><dd><code>--set ",
			 input->overrides.items[i], "</code></dd>\n");
	put(page, "</dl>\n");
}

static void put_setups(struct page *page, const struct input *input)
{
	const struct configuration *cells = input->configurations,
				   *end = cells + input->configuration_count;
	struct sentences columns = { 0 };
	struct index names = { 0 };

	for (const struct configuration *cell = cells; cell < end; cell++)
		for (size_t i = 0; i < cell->facts.count; i++) {
			const struct run_fact *fact = &cell->facts.items[i];

			if (fact->topic && !strcmp(fact->topic, "Setup") &&
			    index_is_new(page->arena, &names, fact->name, strlen(fact->name)))
				say(page->arena, &columns, "%s", fact->name);
		}
	open_panel(page, "Configurations", NULL, input->configuration_count);
	put(page, "<div class='scroll'><table class='setups reflow'><thead><tr>");
	if (*cells->name)
		put_heading(page, "text", SORT_TEXT, "name");
	for (size_t i = 0; i < columns.count; i++)
		put_heading(page, "text", SORT_TEXT, columns.items[i]);
	put(page, "</tr></thead><tbody>\n");
	for (const struct configuration *cell = cells; cell < end; cell++) {
		put(page, "<tr>");
		if (*cells->name) {
			open_value(page, "text", "name", NAN);
			put_text(page, "", cell->name, "</td>");
		}
		for (size_t i = 0; i < columns.count; i++) {
			const char *text = fact_text(&cell->facts, columns.items[i]);

			open_value(page, "text", columns.items[i], NAN);
			put_text(page, "", text ? text : "", "</td>");
		}
		put(page, "</tr>\n");
	}
	put(page, "</tbody></table></div>");
	close_panel(page);
}

/* put_xml() would spell line ends and tabs out. */
static void put_verbatim(struct page *page, const char *title, const char *text, bool open)
{
	if (!text)
		return;
	put(page, "<details class='short'%s><summary><h3>%s</h3></summary><pre>",
	    open ? " open" : "", title);
	while (*text) {
		size_t length = strcspn(text, "\r\n\t"), blanks = strspn(text + length, "\r\n\t");

		put_xml(page->out, arena_copy(page->arena, text, length));
		put(page, "%.*s", (int)blanks, text + length);
		text += length + blanks;
	}
	put(page, "</pre></details>\n");
}

static void put_folder(struct page *page, const struct input *input)
{
	if (page->table->data->input_count > 1)
		put_text(page, "<h3 class='input'>", input->label, "</h3>");
	put_facts(page, input);
	put_setups(page, input);
	put_verbatim(page, "Matrix file", input->matrix_text, false);
	put_verbatim(page, "Command that repeats the run", input->command, true);
}

static void put_plain_inputs(struct page *page)
{
	const struct comparison *table = page->table;
	const struct dataset *data = table->data;
	struct method_row version = { .term = "Software" }, options = { .term = "Job options" };
	size_t files = 0;

	for (size_t i = 0; i < data->input_count; i++)
		files += data->inputs[i]->is_folder ? 0 : data->inputs[i]->file_count;
	if (!files)
		return;
	put(page,
	    "<dl><dt>Input</dt><dd>%zu file%s of fio output, which does not record the "
	    "machine</dd>\n",
	    files, plural(files));
	for (size_t i = 0; i < data->input_count; i++)
		if (!data->inputs[i]->is_folder)
			put_fact(page, &version, data->inputs[i]->fio_version);
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++)
		if (cell->series->options && *cell->series->options)
			put_fact(page, &options,
				 join(page->arena, workload_name(table, cell), ": ",
				      cell->series->options));
	put(page, "</dl>\n");
}

static void put_procedure(struct page *page)
{
	const struct comparison *table = page->table;

	put(page, "<details open class='short'><summary><h3>Method</h3></summary><dl>\n");
	if (table->data->has_folders)
		put(page,
		    "<dt>Order</dt><dd>Each round measures every configuration once, in an order that changes, so that "
		    "drift favours none. An image or device gets a fresh filesystem for each repeat.</dd>\n");
	if (dataset_measures(table->data, METRIC_SETTLE))
		put(page,
		    "<dt>Time</dt><dd>Work ends with the last entry. Settle is the unmount or syncfs "
		    "that then writes what the filesystem had put off. The medians of the two are scaled to "
		    "add up to the total.</dd>\n");
	put(page,
	    "<dt>Figures</dt><dd>Estimates from the repeats that succeeded: the median, or for times and "
	    "rates of %d rounds or more, the typical value once the speed of each round is taken out. "
	    "The 95%% interval of a "
	    "median assumes nothing about the shape of the noise, and needs %d repeats; ± is its "
	    "farther end.</dd>\n",
	    ROUNDS_FOR_PAIRING, REPEATS_FOR_INTERVAL);
	if (table->test_count)
		put(page,
		    "<dt>Tests</dt><dd>Cells of one run are compared round by round, which cancels "
		    "the noise that a round shares. Others are compared as two groups of repeats. "
		    "A change has no ~ or ? only where the chance of any false difference among the "
		    "table's %zu comparison%s is at most %g%%. statistics.md in the manual has the "
		    "method.</dd>\n",
		    table->test_count, plural(table->test_count), 100 * ALPHA);
	put(page, "</dl></details>\n");
}

void put_method(struct page *page)
{
	const struct dataset *data = page->table->data;

	put_plain_inputs(page);
	for (size_t i = 0; i < data->input_count; i++)
		if (data->inputs[i]->is_folder)
			put_folder(page, data->inputs[i]);
	put_procedure(page);
}
