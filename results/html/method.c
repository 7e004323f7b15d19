/* Enough about the machine, the configurations and the statistics to repeat the measurement. */
#include <math.h>
#include <string.h>

#include "base/json.h"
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

/* A key of the manifest, and the words around its value. */
struct detail {
	const char *before, *path, *after;
	bool bytes;
};

static const char *describe(struct page *page, struct json_object *object,
			    const struct detail *detail)
{
	const char *text = "";

	for (; detail->path; detail++) {
		struct json_object *member = member_at(object, detail->path);
		struct figure size = format_value(as_number(member), UNIT_BYTES);
		const char *value = detail->bytes ? size.text : json_object_get_string(member);

		if (member && *value)
			text = join(page->arena, text, ", ",
				    arena_printf(page->arena, "%s%s%s", detail->before, value,
						 detail->after));
	}
	return text;
}

static const struct {
	const char *term;
	struct detail details[5];
} run_facts[] = {
	{ "Machine",
	  { { "", "machine.hostname", "", false },
	    { "", "machine.cpu", "", false },
	    { "", "machine.cpus", " CPUs", false },
	    { "", "machine.memory_bytes", " of memory", true } } },
	{ "System",
	  { { "", "machine.os", "", false }, { "kernel ", "machine.kernel", "", false } } },
	{ "Software", { { "", "fio", "", false }, { "fiotree ", "fiotree", "", false } } },
	{ "Run",
	  { { "started ", "started", "", false },
	    { "repeats: ", "repeats", "", false },
	    { "seed: ", "seed", "", false } } },
};

static const struct detail tree_details[] = {
	{ "", "tree.source", "", false },
	{ "", "tree.entries", " entries", false },
	{ "", "tree.bytes", "", true },
	{ "fingerprint ", "tree.fingerprint", "", false },
	{ 0 },
};

static const struct detail device_details[] = {
	{ "", "name", "", false },
	{ "", "model", "", false },
	{ "", "size_bytes", "", true },
	{ "serial ", "serial", "", false },
	{ "firmware ", "firmware", "", false },
	{ "scheduler ", "scheduler", "", false },
	{ "cache: ", "write_cache", "", false },
	{ 0 },
};

static const struct detail guest_details[] = {
	{ "kernel ", "guest.kernel", "", false },
	{ "", "guest.kernel_build", "", false },
	{ "CPUs: ", "guest.cpus", "", false },
	{ "", "guest.memory_bytes", " of memory", true },
	{ "command line: ", "guest.cmdline", "", false },
	{ 0 },
};

static void put_facts(struct page *page, struct json_object *manifest)
{
	struct json_object *cells = member(manifest, "cells");
	struct method_row tree = { .term = "Tree" }, device = { .term = "Device" };
	struct method_row guest = { .term = "Guest" };

	put(page, "<dl>");
	for (size_t i = 0; i < COUNT_OF(run_facts); i++)
		put_fact(page, &(struct method_row){ .term = run_facts[i].term },
			 describe(page, manifest, run_facts[i].details));
	for (size_t i = 0; i < json_length(cells); i++)
		put_fact(page, &guest, describe(page, item_at(cells, i), guest_details));
	for (size_t i = 0; i < json_length(cells); i++)
		put_fact(page, &tree, describe(page, item_at(cells, i), tree_details));
	for (size_t i = 0; i < json_length(cells); i++) {
		struct json_object *devices = member(item_at(cells, i), "devices");

		for (size_t j = 0; j < json_length(devices); j++)
			put_fact(page, &device,
				 describe(page, item_at(devices, j), device_details));
	}
	put(page, "</dl>\n");
}

/* A string as it is, an array as words, and an object as its values or as key=value words. */
static const char *words_of(struct page *page, struct json_object *value, bool keys)
{
	const char *text = "";

	if (json_object_is_type(value, json_type_array)) {
		for (size_t i = 0; i < json_length(value); i++)
			text = join(page->arena, text, " ",
				    json_object_get_string(item_at(value, i)));
	} else if (json_object_is_type(value, json_type_object)) {
		json_object_object_foreach(value, key, item)
			if (item)
				text = join(page->arena, text, " ",
					    join(page->arena, keys ? key : "", "=",
						 json_object_get_string(item)));
	} else if (value) {
		text = json_object_get_string(value);
	}
	return text;
}

static const struct {
	const char *title, *key;
} setup_columns[] = {
	{ "name", "axes" },
	{ "target", "target" },
	{ "mkfs", "mkfs" },
	{ "geometry", "geometry" },
	{ "mount options asked for", "mount_requested" },
	{ "in effect", "mount_effective" },
};

static void put_setups(struct page *page, struct json_object *cells)
{
	bool shown[COUNT_OF(setup_columns)] = { 0 };

	for (size_t row = 0; row < json_length(cells); row++)
		for (size_t i = 0; i < COUNT_OF(shown); i++)
			shown[i] |=
				*words_of(page, member(item_at(cells, row), setup_columns[i].key),
					  i) != 0;
	open_panel(page, "Configurations", NULL, json_length(cells));
	put(page, "<div class='scroll'><table class='setups reflow'><thead><tr>");
	for (size_t i = 0; i < COUNT_OF(shown); i++)
		if (shown[i])
			put_heading(page, "text", SORT_TEXT, setup_columns[i].title);
	put(page, "</tr></thead><tbody>\n");
	for (size_t row = 0; row < json_length(cells); row++) {
		put(page, "<tr>");
		for (size_t i = 0; i < COUNT_OF(shown); i++) {
			if (!shown[i])
				continue;
			open_value(page, "text", setup_columns[i].title, NAN);
			put_text(page, "",
				 words_of(page, member(item_at(cells, row), setup_columns[i].key),
					  i),
				 "</td>");
		}
		put(page, "</tr>\n");
	}
	put(page, "</tbody></table></div>");
	close_panel(page);
}

/* put_xml() would spell line ends and tabs out. */
static void put_matrix(struct page *page, const char *text)
{
	if (!text)
		return;
	put(page, "<details class='short'><summary><h3>Matrix file</h3></summary><pre>");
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
	put_facts(page, input->manifest);
	put_setups(page, member(input->manifest, "cells"));
	put_matrix(page, string_at(input->manifest, "matrix.text"));
}

static void put_plain_inputs(struct page *page)
{
	const struct comparison *table = page->table;
	const struct dataset *data = table->data;
	struct method_row version = { .term = "Software" }, options = { .term = "Job options" };
	size_t files = 0;

	for (size_t i = 0; i < data->input_count; i++)
		files += data->inputs[i]->manifest ? 0 : data->inputs[i]->file_count;
	if (!files)
		return;
	put(page,
	    "<dl><dt>Input</dt><dd>%zu file%s of fio output, which does not record the "
	    "machine</dd>\n",
	    files, plural(files));
	for (size_t i = 0; i < data->input_count; i++)
		if (!data->inputs[i]->manifest)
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
		    "<dt>Order</dt><dd>Each round measures every configuration once, in a new random "
		    "order, so that drift favours none. An image or device gets a fresh filesystem "
		    "for each repeat.</dd>\n");
	if (dataset_measures(table->data, METRIC_SETTLE))
		put(page,
		    "<dt>Time</dt><dd>Work ends with the last entry. Settle is the unmount or syncfs "
		    "that then writes what the filesystem had put off. A bar's length is the median "
		    "of their sum, divided in the ratio of their own medians, which need not add up "
		    "to it.</dd>\n");
	put(page,
	    "<dt>Figures</dt><dd>Medians of the repeats that succeeded. The 95%% interval of a "
	    "median assumes nothing about the shape of the noise, and needs %d repeats; ± is its "
	    "farther end.</dd>\n",
	    REPEATS_FOR_INTERVAL);
	if (table->test_count)
		put(page,
		    "<dt>Tests</dt><dd>Cells of one run are compared round by round, which cancels "
		    "the noise that a round shares. Others are compared as two groups of repeats. "
		    "Better and worse stand only where the chance of any false difference among the "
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
		if (data->inputs[i]->manifest)
			put_folder(page, data->inputs[i]);
	put_procedure(page);
}
