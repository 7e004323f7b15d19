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
		terms.files_apart &= !isnan(crash->shares.files.finished);
		terms.counts_entries |= crash->shares.entries.finished > 0;
		terms.in_unmount |= !crash->at_equal_progress;
		terms.power_cuts |= crash->cuts > 0;
		terms.shutdowns |= !(crash->cuts > 0);
	}
	return terms;
}

struct survival survival_of(const struct crash *crash, const struct crash_terms *terms)
{
	double sound = fmin(crash->checked_cuts - crash->unsafe_cuts,
			    crash->is_minimum ? crash->consistent_cuts : INFINITY);

	return (struct survival){
		.consistent = sound,
		.checked = sound + crash->unsafe_cuts,
		.counted = terms->files_apart ? crash->shares.files : crash->shares.entries,
		.folders = terms->files_apart ? crash->shares.folders.finished : NAN,
		.folders_kept = terms->files_apart ? crash->shares.folders.whole : NAN,
		.fsynced_lost = crash->fsynced_lost,
		.nothing_fsynced = crash->fsynced == 0,
	};
}

const char *crash_definitions(struct arena *arena, const struct crash_terms *terms)
{
	const char *text =
		"A cut fails if it leaves the filesystem inconsistent, breaks the promise "
		"of an fsync, or fails the check.";

	if (terms->counts_entries)
		text = arena_printf(
			arena,
			"%s %s that were finished before it are whole, empty (a name without data), "
			"partial (some data is wrong or absent) or lost (the name is gone). Only what "
			"was fsynced is promised to survive.",
			text,
			terms->files_apart ? "Files" : "Entries (files and folders together)");
	return join(arena, text, " ",
		    terms->in_unmount
			    ? "In these results cuts also fell in the unmount, so the shares "
			      "do not compare one configuration with another."
			    : NULL);
}
