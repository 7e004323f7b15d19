/* The first screen: the answer, what could change it, and its chart. Then the other findings. */
#include <string.h>

#include "results/html/main_chart.h"
#include "results/html/sections.h"

static void put_callout(struct page *page, const char *class, const char *title,
			struct sentences list)
{
	put(page, "<div class='callout %s'>", class);
	put_text(page, "<strong>", title, "</strong>\n");
	put_list(page, &list);
	put(page, "</div>\n");
}

static void put_gate(struct page *page)
{
	static const char *const signs[] = {
		[GATE_PASS] = "✓", [GATE_UNDECIDED] = "?", [GATE_FAIL] = "✗"
	};
	const struct comparison *table = page->table;
	const struct sentences *reasons = &table->gate_reasons;

	put_callout(page, gate_name(table->gate),
		    join(page->arena, signs[table->gate], " ", reasons->items[0]),
		    (struct sentences){ reasons->items + 1, reasons->count - 1 });
}

void put_answer(struct page *page)
{
	const struct comparison *table = page->table;
	const struct answer *answer = table->answer;

	for (const struct comparison *each = table; each; each = each->next) {
		const struct sentences *sentences = &each->answer->sentences;

		put_text(page, "<p class='answer'><b>", sentences->items[0], "</b>");
		for (size_t i = 1; i < sentences->count; i++)
			put_text(page, " ", sentences->items[i], "");
		put(page, "</p>\n");
	}
	if (answer->alerts.count)
		put_callout(page, "alert", "Read this first", answer->alerts);
	put(page, "<div class='beside'><aside>");
	if (table->gate_reasons.count)
		put_gate(page);
	if (answer->cautions.count)
		put_callout(page, "warning", answer->cautions.count > 1 ? "Warnings" : "Warning",
			    answer->cautions);
	put(page, "</aside><div>");
	put_main_figure(page, shows_survival(table) ? draw_survival : draw_ranking);
	if (answer->proof)
		put_text(page, "<p class='lead'>", answer->proof, "</p>");
	put(page, "</div></div>\n");
}

void put_ranking(struct page *page)
{
	if (page->table != page->table->first || shows_survival(page->table))
		put_main_figure(page, draw_ranking);
}

/* The workload that a finding starts with, as in "extract: ..."; else "". */
static const char *subject_of(const struct comparison *table, const char *finding)
{
	for (size_t i = 0; i < table->workload_count; i++) {
		const char *name = table->workloads[i].name;

		if (!strncmp(finding, name, strlen(name)) &&
		    !strncmp(finding + strlen(name), ": ", 2))
			return name;
	}
	return "";
}

/* The findings about the whole table, or those about single workloads. */
static void put_sentences(struct page *page, bool overall)
{
	const struct sentences *findings = &page->table->findings;
	const char *last = NULL;

	for (size_t i = 0; i < findings->count; i++) {
		const char *subject = subject_of(page->table, findings->items[i]);

		if (overall != !*subject)
			continue;
		if (!last || strcmp(subject, last) != 0)
			put_text(page, "<dt>", overall ? "Overall" : subject, "</dt>");
		put_text(page, "<dd>", findings->items[i] + (overall ? 0 : strlen(subject) + 2),
			 "</dd>\n");
		last = subject;
	}
}

static void add_unsaid(struct page *page, struct sentences *unsaid, const struct sentences *all,
		       const struct sentences *said)
{
	struct index index = { 0 };

	for (size_t i = 0; i < said->count; i++)
		index_add(page->arena, &index, said->items[i], strlen(said->items[i]));
	for (size_t i = 0; i < all->count; i++)
		if (index_is_new(page->arena, &index, all->items[i], strlen(all->items[i])))
			say(page->arena, unsaid, "%s", all->items[i]);
}

void put_findings(struct page *page)
{
	const struct comparison *table = page->table;
	const struct answer *answer = table->first->answer;
	struct sentences rest = { 0 };

	if (table->findings.count) {
		put(page, "<dl class='findings'>\n");
		put_sentences(page, true);
		put_sentences(page, false);
		put(page, "</dl>\n");
	}
	add_unsaid(page, &rest, &table->alerts, &answer->alerts);
	add_unsaid(page, &rest, &table->warnings, &answer->cautions);
	add_unsaid(page, &rest, &table->notes, &answer->cautions);
	if (!rest.count)
		return;
	put(page, "<h3 class='input'>Notes</h3>");
	put_list(page, &rest);
}
