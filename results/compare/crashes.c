/* What the crash checks found, in words. */
#include <math.h>

#include "results/compare/steps.h"

static void name_faults(struct comparison *table, const struct cell *cell)
{
	const struct crash *crash = &cell->series->crash;
	const char *name = configuration_name(table, cell);

	name = *name ? name : "The filesystem";
	if (crash->inconsistent_cuts > 0)
		say(table->arena, &table->findings,
		    "%s was inconsistent after %s of %s power cuts.", name,
		    format_count(crash->inconsistent_cuts).text, format_count(crash->cuts).text);
	else if (crash->inconsistent)
		say(table->arena, &table->findings, "%s was inconsistent after %u of %u crashes.",
		    name, crash->inconsistent, crash->checks);
	if (crash->fsynced_lost > 0)
		say(table->arena, &table->findings, "%s lost fsynced entries in a crash: %s.", name,
		    format_count(crash->fsynced_lost).text);
}

static double share_kept(const struct cell *cell)
{
	const struct crash *crash = &cell->series->crash;

	return crash->checks && crash->files.finished > 0
		       ? crash->files.whole / crash->files.finished
		       : NAN;
}

static const char *files_kept(const struct comparison *table, const struct cell *cell)
{
	const struct crash_counts *files = &cell->series->crash.files;

	return join(table->arena,
		    arena_printf(table->arena, "%s of %s", format_count(files->whole).text,
				 format_count(files->finished).text),
		    " with ", configuration_name(table, cell));
}

void name_crashes(struct comparison *table)
{
	const struct compared_work *workload = table->workloads;
	const struct cell *most = NULL, *least = NULL;

	for (size_t i = 0; table->workload_count && i < workload->count; i++) {
		const struct cell *cell = workload->cells[i];

		if (!cell->series->crash.checks)
			continue;
		name_faults(table, cell);
		if (share_kept(cell) > (most ? share_kept(most) : -1))
			most = cell;
		if (share_kept(cell) < (least ? share_kept(least) : 2))
			least = cell;
	}
	if (most && least)
		say(table->arena, &table->findings,
		    "Of the files finished before a crash, these came back whole: %s.",
		    most != least ? arena_printf(table->arena, "from %s to %s",
						 files_kept(table, least), files_kept(table, most))
				  : files_kept(table, most));
}
