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

static const struct page_section {
	const char *id;
	const char *title; /* NULL for the metric's */
	void (*put)(struct page *page);
	size_t room; /* rows shown before the remaining panels start folded */
	bool each_metric;
} sections[] = {
	{ "ranking", "Ranking", put_ranking, 0, true },
	{ "crash", "After a crash", put_crashes, 250, false },
	{ "findings", "Findings", put_findings, 0, true },
	{ "trend", "Trend", put_trend, 24, true },
	{ "scaling", "Scaling", put_scaling, 24, true },
	{ "bars", NULL, put_bars, 250, true },
	{ "heat", "Heat map", put_heat_maps, 100, true },
	{ "comparison", "Comparison", put_comparison, 60, true },
	{ "hosts", "Hosts", put_hosts, 60, true },
	{ "over-time", "Over time", put_over_time, 8, false },
	{ "latency", "Latency", put_latency, 60, false },
	{ "histograms", "Latency histograms", put_histograms, 24, false },
	{ "operations", "Operations", put_operations, 60, false },
	{ "writes", "Device writes", put_writes, 60, false },
	{ "seeks", "Seeks", put_seeks, 100, false },
	{ "space", "Space", put_space, 60, false },
	{ "calls", "Time by call", put_calls, 60, false },
	{ "method", "Machine and method", put_method, 24, false },
};

/* A section that has something to show. */
struct part {
	const char *id, *title;
	char *body;
};

static const char *title_of(const struct page *page)
{
	const struct dataset *data = page->table->data;
	const struct axis *labels = &data->axes[AXIS_LABEL];
	const char *title = "";

	if (page->table->request.title)
		return page->table->request.title;
	if (labels->value_count == 2 && fact_text(&data->inputs[0]->facts, "matrix"))
		return fact_text(&data->inputs[0]->facts, "matrix");
	if (labels->value_count - 1 > LABELS_IN_A_TITLE)
		return arena_printf(page->arena, "%zu sets of results", labels->value_count - 1);
	for (size_t i = 1; i < labels->value_count; i++)
		title = join(page->arena, title, i + 1 < labels->value_count ? ", " : " and ",
			     labels->values[i]);
	return title;
}

/* What all inputs agree on; else NULL. */
static const char *common_fact(const struct page *page, const char *name)
{
	const struct dataset *data = page->table->data;
	const char *fact = fact_text(&data->inputs[0]->facts, name);

	for (size_t i = 1; fact && i < data->input_count; i++) {
		const char *other = fact_text(&data->inputs[i]->facts, name);

		if (!other || strcmp(fact, other) != 0)
			return NULL;
	}
	return fact;
}

/* Then the host's kernel is not the one that was measured. */
static bool ran_in_guest(const struct series *series)
{
	return series->guest_kernel;
}

static const char *subtitle_of(const struct page *page)
{
	const struct comparison *table = page->table;
	const char *started = common_fact(page, "started"), *text;
	const char *repeats = repeat_counts(table) ? repeat_counts(table) : "0";
	size_t rivals = 0;

	for (size_t i = 0; i < table->workload_count; i++)
		rivals = table->workloads[i].count > rivals ? table->workloads[i].count : rivals;
	text = arena_printf(
		page->arena, "%s%zu %s%s, %s repeat%s",
		rivals > 1 ? arena_printf(page->arena, "%zu configurations, ", rivals) : "",
		table->workload_count, table->data->has_folders ? "phase" : "job",
		plural(table->workload_count), repeats, strcmp(repeats, "1") != 0 ? "s" : "");
	text = join(page->arena, text, " · ", common_fact(page, "machine"));
	text = join(page->arena, text, " · ",
		    any_series(page, ran_in_guest) ? NULL : common_fact(page, "kernel"));
	text = join(page->arena, text, " · ", page->simulation);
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
	put_text(page, "<header><h1>", title, "</h1>");
	put_text(page, "<p>", subtitle_of(page), "</p></header>\n");
}

/* The caller frees the text. */
static char *render_section(struct page page, const struct page_section *section)
{
	char *body = NULL;
	size_t size;

	page.out = must(open_memstream(&body, &size));
	page.room = section->room;
	section->put(&page);
	return must(ferror(page.out) | fclose(page.out) ? NULL : body);
}

/* Returns the count of parts that it has added. */
static size_t add_sections(struct part *parts, const struct page_section *section,
			   const struct page *pages, size_t page_count)
{
	size_t count = 0;

	for (size_t i = 0; i < (section->each_metric ? page_count : 1); i++) {
		struct arena *arena = pages[i].arena;
		const char *metric = metric_heading(arena, pages[i].table->metric);
		struct part part = { i ? arena_printf(arena, "%s-%zu", section->id, i + 1)
				       : section->id,
				     section->title, render_section(pages[i], section) };

		if (!part.title || (section->each_metric && page_count > 1))
			part.title = join(arena, part.title, ": ", metric);
		if (*part.body)
			parts[count++] = part;
		else
			free(part.body);
	}
	return count;
}

void render_html(FILE *out, const struct comparison *table)
{
	struct page page = page_of(out, table), *pages = NULL;
	size_t page_count = 0, count = 0;
	struct part *parts;

	ARENA_PUSH(table->arena, pages, page_count, page);
	for (const struct comparison *other = table->next; other; other = other->next)
		ARENA_PUSH(table->arena, pages, page_count, page_of(out, other));
	parts = arena_alloc(table->arena, page_count * COUNT_OF(sections), sizeof(*parts));
	for (size_t i = 0; i < COUNT_OF(sections); i++)
		count += add_sections(parts + count, &sections[i], pages, page_count);
	put_top(&page);
	put(&page, "<main>\n<section id='answer'>");
	put_answer(&page);
	put(&page, "</section>\n<nav>");
	for (size_t i = 0; i < count; i++)
		put(&page, "<a href='#%s'>%s</a>", parts[i].id, parts[i].title);
	put(&page, "</nav>\n");
	for (size_t i = 0; i < count; i++) {
		put(&page, "<section id='%s'><h2>%s</h2>\n%s</section>\n", parts[i].id,
		    parts[i].title, parts[i].body);
		free(parts[i].body);
	}
	put(&page, "</main>\n<footer>Made by fiotree-report " FIOTREE_VERSION
		   ". A dash stands for what was not measured.</footer>\n");
	put(&page, "<script>\n%s%s</script>\n</body>\n</html>\n", page_js, save_js);
}
