/* What a reader in a hurry needs: alerts, the gate's verdict, the findings and the warnings. */
#include <string.h>

#include "results/html/sections.h"

enum {
	ITEMS_UNFOLDED = 6
};

static void put_callout(struct page *page, const char *class, const char *title,
			const struct sentences *list)
{
	size_t shown = list->count > ITEMS_UNFOLDED + 1 ? ITEMS_UNFOLDED : list->count;

	put(page, "<div class='callout %s'>", class);
	put_text(page, "<strong>", title, "</strong>\n");
	put_list(page, list, 0, shown);
	if (shown < list->count) {
		put(page, "<details><summary>%zu more</summary>", list->count - shown);
		put_list(page, list, shown, list->count);
		put(page, "</details>");
	}
	put(page, "</div>\n");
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

static void put_finding(struct page *page, const char *text)
{
	static const char reversal[] = "settling changes the ranking.";

	if (strncmp(text, reversal, strlen(reversal)) != 0)
		put_text(page, "<dd>", text, "</dd>\n");
	else
		put_text(page, "<dd><b>Settling changes the ranking.</b>", text + strlen(reversal),
			 "</dd>\n");
}

/* The findings about the whole table, or those about single workloads. */
static void put_sentences(struct page *page, const struct comparison *table, bool overall)
{
	const struct sentences *findings = &table->findings;
	const char *last = NULL;

	for (size_t i = 0; i < findings->count; i++) {
		const char *subject = subject_of(table, findings->items[i]);

		if (overall != !*subject)
			continue;
		if (!last || strcmp(subject, last) != 0)
			put_text(page, "<dt>", overall ? "Overall" : subject, "</dt>");
		put_finding(page, findings->items[i] + (overall ? 0 : strlen(subject) + 2));
		last = subject;
	}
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
		    &(struct sentences){ reasons->items + 1, reasons->count - 1 });
}

void put_findings(struct page *page)
{
	const struct comparison *table = page->table;

	if (table->alerts.count)
		put_callout(page, "alert", "Read this first", &table->alerts);
	if (table->gate_reasons.count)
		put_gate(page);
	for (const struct comparison *each = table; each; each = each->next) {
		bool leads;

		if (!each->findings.count)
			continue;
		if (table->next)
			put_text(page, "<h3 class='input'>",
				 metric_heading(page->arena, each->metric), "</h3>");
		put(page, "<dl class='findings'>\n");
		/* The first finding is the answer, so its group leads. */
		leads = !*subject_of(each, each->findings.items[0]);
		put_sentences(page, each, leads);
		put_sentences(page, each, !leads);
		put(page, "</dl>\n");
	}
	if (table->warnings.count)
		put_callout(page, "warning", table->warnings.count > 1 ? "Warnings" : "Warning",
			    &table->warnings);
}
