#include "results/render/outline.h"

void write_outline(const struct outline_writer *writer, void *page, const struct comparison *first)
{
	static const enum tone gate_tones[] = { TONE_PLAIN, TONE_GOOD, TONE_DOUBT, TONE_BAD };
	const struct sentences *reasons = &first->gate_reasons;

	if (first->request.title)
		writer->title(page, clean_text(first->arena, first->request.title));
	if (first->alerts.count)
		writer->list(page, "Read this first", TONE_BAD, first->alerts);
	for (const struct comparison *table = first; table; table = table->next) {
		writer->table(page, table);
		if (table->findings.count)
			writer->list(page, "Findings", TONE_PLAIN, table->findings);
		if (table->notes.count)
			writer->list(page, "Notes", TONE_PLAIN, table->notes);
	}
	if (first->warnings.count)
		writer->list(page, "Warnings", TONE_PLAIN, first->warnings);
	if (reasons->count)
		writer->list(page, reasons->items[0], gate_tones[first->gate],
			     (struct sentences){ reasons->items + 1, reasons->count - 1 });
}
