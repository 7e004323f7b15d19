#include "results/render/survival.h"

#include <math.h>

struct crash_terms crash_terms_of(const struct comparison *table)
{
	struct crash_terms terms = { .files_apart = true };

	for (size_t i = 0; i < cell_count(table); i++) {
		const struct crash *crash = &table->cells[i].series->crash;

		if (!crash->checks)
			continue;
		terms.any = true;
		terms.files_apart &= !isnan(crash->files.finished);
		terms.power_cuts |= crash->cuts > 0;
		terms.shutdowns |= !(crash->cuts > 0);
		terms.nothing_fsynced |= crash->fsynced == 0;
	}
	return terms;
}

struct survival survival_of(const struct crash *crash, const struct crash_terms *terms)
{
	struct survival survival = {
		.consistent = crash->consistent,
		.checked = crash->consistent + crash->inconsistent,
		.counted = { crash->finished, crash->whole, crash->empty, crash->partial,
			     crash->missing },
		.folders = NAN,
		.folders_kept = NAN,
		.fsynced_lost = crash->fsynced_lost,
		.nothing_fsynced = crash->fsynced == 0,
	};

	if (survival.checked > 0 && crash->cuts > 0) {
		survival.checked = crash->cuts;
		survival.consistent = crash->cuts - crash->inconsistent_cuts;
	}
	if (terms->files_apart) {
		survival.counted = crash->files;
		survival.folders = crash->folders.finished;
		survival.folders_kept = crash->folders.whole;
	}
	return survival;
}

const char *crash_heading(const struct crash_terms *terms)
{
	return terms->shutdowns ? "after a crash" : "after a power cut";
}

const char *crash_definitions(struct arena *arena, const struct crash_terms *terms)
{
	return arena_printf(
		arena,
		"Consistent: how often the filesystem's checker found nothing to repair %s. %s "
		"that the job had finished by then are whole, empty (the name is there but no data), "
		"partial (some of the data is wrong or absent) or lost (the name is gone). Only what "
		"was fsynced is promised to survive%s.",
		crash_heading(terms),
		terms->files_apart ? "Files" : "Entries (files and folders together)",
		terms->nothing_fsynced ? "; \"no fsync\" means that nothing was" : "");
}
