/* The Phoronix suite's composite.xml: a system per configuration, a result per phase and metric. */
#include <math.h>
#include <string.h>

#include "base/json.h"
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

	return *name ? name : point_value(table->data, &cell->series->point, AXIS_LABEL);
}

static struct json_object *manifest_of(const struct dataset *data, const struct cell *cell)
{
	const char *label = point_value(data, &cell->series->point, AXIS_LABEL);

	for (size_t i = 0; data->has_folders && i < data->input_count; i++)
		if (data->inputs[i]->manifest && !strcmp(data->inputs[i]->label, label))
			return data->inputs[i]->manifest;
	return NULL;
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
	struct json_object *manifest = manifest_of(table->data, cell);
	double memory = number_at(manifest, "machine.memory_bytes");
	struct arena *arena = table->arena;
	const char *hardware =
		add_component(arena, "", "Processor", string_at(manifest, "machine.cpu"));
	const char *software = add_component(arena, "", "OS", string_at(manifest, "machine.os"));

	if (!isnan(memory))
		hardware = add_component(arena, hardware, "Memory",
					 arena_printf(arena, "%.0fMB", memory / 0x1p20));
	software =
		add_component(arena, software, "Kernel",
			      cell->series->guest_kernel ? cell->series->guest_kernel
							 : string_at(manifest, "machine.kernel"));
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
	put_element(out, 8, "Value",
		    arena_printf(table->arena, "%.9g", cell->summary.median / size));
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
			 join(table->arena, arena_printf(table->arena, "Median %s", metric->title),
			      " - ", table_simulation(table))));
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
	struct json_object *manifest = table->data->inputs[0]->manifest;
	const char *description = "";
	struct index systems = { 0 };

	for (size_t i = 0; i < table->alerts.count; i++)
		description = join(table->arena, description, " ", table->alerts.items[i]);
	for (const struct comparison *each = table; each; each = each->next)
		for (size_t i = 0; i < each->findings.count; i++)
			description = join(table->arena, description, " ", each->findings.items[i]);
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<PhoronixTestSuite>\n  <Generated>\n",
	      out);
	put_element(out, 4, "Title",
		    table->request.title ? table->request.title
					 : join(table->arena, "fiotree", " ",
						string_at(manifest, "matrix.name")));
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
