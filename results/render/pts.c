/* The Phoronix suite's composite.xml: a system per configuration, a result per phase and metric. */
#include <string.h>

#include "results/compare/answer.h"
#include "results/render/captions.h"
#include "results/render/render.h"

/* Per unit. The suite rounds to few decimals, so small times go in a small unit. */
static const struct pts_unit {
	const char *name;
	double size;
} scales[] = {
	[UNIT_NS] = { "Seconds", 1e9 },
	[UNIT_COUNT] = { "Count", 1 },
	[UNIT_PER_SECOND] = { "IOPS", 1 },
	[UNIT_BYTES] = { "MB", 1e6 },
	[UNIT_BYTES_PER_SECOND] = { "MB/s", 1e6 },
	[UNIT_FACTOR] = { "Ratio", 1 },
	[UNIT_SHARE] = { "Percent", 0.01 },
};

static struct pts_unit scale_of(enum metric_id metric)
{
	if (metric == METRIC_LATENCY || metrics[metric].percentile > 0 || metrics[metric].of_sync)
		return (struct pts_unit){ "Microseconds", 1e3 };
	if (metric == METRIC_ENTRY_RATE)
		return (struct pts_unit){ "Entries Per Second", 1 };
	return scales[metrics[metric].unit];
}

static void put_element(FILE *out, int indent, const char *name, const char *text)
{
	fprintf(out, "%*s<%s>", indent, "", name);
	put_xml(out, text);
	fprintf(out, "</%s>\n", name);
}

static const char *system_name(const struct comparison *table, const struct cell *cell)
{
	const char *name = configuration_name(table, cell);

	name = *name ? name : point_value(table->data, &cell->series->point, AXIS_LABEL);
	/* The suite highlights the fastest system, so the name must carry the warning. */
	return join(table->arena, name, " ",
		    cell_safety(cell) == SAFETY_UNSAFE ? "(unsafe)" : NULL);
}

static const struct fact_list *facts_of(const struct dataset *data, const struct cell *cell)
{
	static const struct fact_list none;

	for (size_t i = 0; i < data->input_count; i++)
		if (data->inputs[i]->label_place == cell->series->point.at[AXIS_LABEL])
			return &data->inputs[i]->facts;
	return &none;
}

/* The suite splits these lists at ", " and ": ". */
static const char *add_component(struct arena *arena, const char *list, const char *name,
				 const char *value)
{
	char *copy;

	if (!value)
		return list;
	copy = arena_printf(arena, "%s", value);
	for (char *at = copy; (at = strpbrk(at, ",:"));)
		*at = ' ';
	return join(arena, list, ", ", arena_printf(arena, "%s: %s", name, copy));
}

static const char *started(const struct comparison *table, uint32_t label)
{
	struct figure date = format_date(label_dates(table)[label]);

	return *date.text ? arena_printf(table->arena, "%.10s %.8s", date.text, date.text + 11)
			  : "";
}

static void put_system(FILE *out, const struct comparison *table, const struct cell *cell)
{
	const struct fact_list *facts = facts_of(table->data, cell);
	const struct run_fact *memory = fact_find(facts, "memory");
	struct arena *arena = table->arena;
	const char *hardware = add_component(arena, "", "Processor", fact_text(facts, "CPU"));
	const char *software = add_component(arena, "", "OS", fact_text(facts, "operating system"));

	if (memory)
		hardware = add_component(arena, hardware, "Memory",
					 arena_printf(arena, "%.0fMB", memory->number / 0x1p20));
	software = add_component(arena, software, "Kernel",
				 cell->series->guest_kernel ? cell->series->guest_kernel
							    : fact_text(facts, "kernel"));
	fputs("  <System>\n", out);
	put_element(out, 4, "Identifier", system_name(table, cell));
	put_element(out, 4, "Hardware", hardware);
	put_element(out, 4, "Software", software);
	put_element(out, 4, "User", "");
	put_element(out, 4, "TimeStamp", started(table, cell->series->point.at[AXIS_LABEL]));
	put_element(out, 4, "TestClientVersion", "");
	put_element(out, 4, "Notes", series_simulation(arena, cell->series));
	fputs("  </System>\n", out);
}

static void put_systems(FILE *out, const struct comparison *table, struct index *known)
{
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		const char *name = cell->status == CELL_OK && !cell->point.at[AXIS_HOST]
					   ? system_name(table, cell)
					   : NULL;

		if (name && index_is_new(table->arena, known, name, strlen(name)))
			put_system(out, table, cell);
	}
}

static void put_entry(FILE *out, const struct comparison *table, const struct cell *cell)
{
	double size = scale_of(table->metric).size;

	fputs("      <Entry>\n", out);
	put_element(out, 8, "Identifier", system_name(table, cell));
	put_element(out, 8, "Value", arena_printf(table->arena, "%.9g", cell->estimate / size));
	fputs("        <RawString>", out);
	for (size_t i = 0; i < cell->summary.count; i++)
		fprintf(out, "%s%.9g", i ? ":" : "", cell->summary.values[i] / size);
	fputs("</RawString>\n      </Entry>\n", out);
}

static void put_result(FILE *out, const struct comparison *table,
		       const struct compared_work *workload)
{
	const struct metric *metric = &metrics[table->metric];
	size_t entries = 0;

	for (size_t i = 0; i < workload->count; i++)
		entries += workload->cells[i]->status == CELL_OK;
	if (!entries)
		return;
	fputs("  <Result>\n", out);
	put_element(out, 4, "Identifier", "");
	put_element(out, 4, "Title", "fiotree");
	put_element(out, 4, "AppVersion", FIOTREE_VERSION);
	put_element(out, 4, "Arguments", join(table->arena, workload->name, " ", metric->name));
	put_element(out, 4, "Description",
		    join(table->arena, workload->name, " - ",
			 join(table->arena, metric_heading(table->arena, table->metric), " - ",
			      table_simulation(table))));
	put_element(out, 4, "Scale", scale_of(table->metric).name);
	put_element(out, 4, "Proportion", metric->higher_is_better ? "HIB" : "LIB");
	put_element(out, 4, "DisplayFormat", "BAR_GRAPH");
	fputs("    <Data>\n", out);
	for (size_t i = 0; i < workload->count; i++)
		if (workload->cells[i]->status == CELL_OK)
			put_entry(out, table, workload->cells[i]);
	fputs("    </Data>\n  </Result>\n", out);
}

void render_pts(FILE *out, const struct comparison *table)
{
	const char *description = answer_text(table);
	struct index systems = { 0 };

	for (const struct comparison *each = table->next; each; each = each->next)
		description = join(table->arena, description, " ", answer_text(each));
	for (size_t i = 0; i < table->alerts.count; i++)
		description = join(table->arena, description, " ", table->alerts.items[i]);
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<PhoronixTestSuite>\n  <Generated>\n",
	      out);
	put_element(out, 4, "Title",
		    table->request.title
			    ? table->request.title
			    : join(table->arena, "fiotree", " ",
				   fact_text(&table->data->inputs[0]->facts, "matrix")));
	put_element(out, 4, "LastModified", started(table, 1));
	put_element(out, 4, "TestClient", "fiotree " FIOTREE_VERSION);
	put_element(out, 4, "Description", description);
	fputs("  </Generated>\n", out);
	for (const struct comparison *each = table; each; each = each->next)
		put_systems(out, each, &systems);
	for (const struct comparison *each = table; each; each = each->next)
		for (size_t i = 0; i < each->workload_count; i++)
			put_result(out, each, &each->workloads[i]);
	fputs("</PhoronixTestSuite>\n", out);
}
