/* The report as one page that needs no other file and no network. */
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "results/html/assets.h"
#include "results/html/plot.h"
#include "results/html/sections.h"

enum {
	LABELS_IN_A_TITLE = 3
};

static const struct section {
	const char *id;
	const char *title; /* NULL for the metric's */
	void (*put)(struct page *page);
	size_t room; /* rows shown before the remaining panels start folded */
} sections[] = {
	{ "findings", "Findings", put_findings, 0 },
	{ "bars", NULL, put_bars, 250 },
	{ "heat", "Heat map", put_heat_maps, 100 },
	{ "comparison", "Comparison", put_comparison, 60 },
	{ "hosts", "Hosts", put_hosts, 60 },
	{ "crash", "After a crash", put_crashes, 250 },
	{ "latency", "Latency", put_latency, 60 },
	{ "writes", "Device writes", put_writes, 60 },
	{ "seeks", "Seeks", put_seeks, 100 },
	{ "space", "Space", put_space, 60 },
	{ "calls", "Time by call", put_calls, 60 },
	{ "method", "Machine and method", put_method, 24 },
};

static const char *title_of(const struct page *page)
{
	const struct dataset *data = page->table->data;
	const struct axis *labels = &data->axes[AXIS_LABEL];
	const char *title = "";

	if (labels->value_count == 2 && data->inputs[0]->manifest)
		return text_at(page->arena, data->inputs[0]->manifest, "matrix.name",
			       labels->values[1]);
	if (labels->value_count - 1 > LABELS_IN_A_TITLE)
		return arena_printf(page->arena, "%zu sets of results", labels->value_count - 1);
	for (size_t i = 1; i < labels->value_count; i++)
		title = join(page->arena, title, i + 1 < labels->value_count ? ", " : " and ",
			     labels->values[i]);
	return title;
}

/* What all inputs agree on; else NULL. */
static const char *common_fact(const struct page *page, const char *path)
{
	const struct dataset *data = page->table->data;
	const char *fact = string_at(data->inputs[0]->manifest, path);

	for (size_t i = 1; fact && i < data->input_count; i++) {
		const char *other = string_at(data->inputs[i]->manifest, path);

		if (!other || strcmp(fact, other) != 0)
			return NULL;
	}
	return fact;
}

static const char *subtitle_of(const struct page *page)
{
	const struct comparison *table = page->table;
	const char *started = common_fact(page, "started"), *text;
	size_t rivals = 0, fewest = SIZE_MAX, most = 0;

	for (size_t i = 0; i < table->workload_count; i++)
		rivals = table->workloads[i].count > rivals ? table->workloads[i].count : rivals;
	for (size_t i = 0; i < cell_count(table); i++) {
		size_t count = table->cells[i].series->count;

		fewest = count && count < fewest ? count : fewest;
		most = count > most ? count : most;
	}
	text = arena_printf(page->arena, "%s%zu %s%s, %s%zu repeat%s",
			    rivals > 1 ? arena_printf(page->arena, "%zu configurations, ", rivals)
				       : "",
			    table->workload_count, table->data->has_folders ? "phase" : "job",
			    plural(table->workload_count),
			    fewest < most ? arena_printf(page->arena, "%zu to ", fewest) : "", most,
			    plural(most));
	text = join(page->arena, text, " · ", common_fact(page, "machine.hostname"));
	text = join(page->arena, text, " · ", common_fact(page, "machine.kernel"));
	return join(page->arena, text, " · ",
		    started ? arena_printf(page->arena, "%.10s", started) : NULL);
}

static void put_top(struct page *page)
{
	const char *title = title_of(page);

	put(page, "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n"
		  "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; "
		  "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
		  "<meta name='viewport' content='width=device-width, initial-scale=1'>\n");
	put_text(page, "<title>", title, " · fiotree report</title>\n");
	put(page, "<style>\n%s</style>\n</head>\n<body>\n", page_css);
	put_patterns(page);
	put_text(page, "<header><p class='kicker'>fiotree report</p><h1>", title, "</h1>");
	put_text(page, "<p>", subtitle_of(page), "</p></header>\n");
}

/* The caller frees the text. */
static char *render_section(struct page page, const struct section *section)
{
	char *body = NULL;
	size_t size;

	page.out = must(open_memstream(&body, &size));
	page.room = section->room;
	section->put(&page);
	return must(ferror(page.out) | fclose(page.out) ? NULL : body);
}

void render_html(FILE *out, const struct comparison *table)
{
	struct page page = { .out = out, .table = table, .arena = table->arena };
	const char *titles[COUNT_OF(sections)];
	char *bodies[COUNT_OF(sections)];

	make_panels(&page);
	put_top(&page);
	put(&page, "<nav>");
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		titles[i] = sections[i].title ? sections[i].title : metric_heading(&page);
		bodies[i] = render_section(page, &sections[i]);
		if (*bodies[i])
			put(&page, "<a href='#%s'>%s</a>", sections[i].id, titles[i]);
	}
	put(&page, "</nav>\n<main>\n");
	for (size_t i = 0; i < COUNT_OF(sections); i++) {
		if (*bodies[i])
			put(&page, "<section id='%s'><h2>%s</h2>\n%s</section>\n", sections[i].id,
			    titles[i], bodies[i]);
		free(bodies[i]);
	}
	put(&page, "</main>\n<footer>Made by fiotree-report " FIOTREE_VERSION
		   ". A dash stands for what was not measured.</footer>\n");
	put(&page, "<script>\n%s</script>\n</body>\n</html>\n", page_js);
}
