/* What every format says about a table's figures. */
#ifndef RESULTS_RENDER_CAPTIONS_H
#define RESULTS_RENDER_CAPTIONS_H

#include "results/compare/comparison.h"

/* "Total time", "Time in mkdir", "p99 latency" */
const char *metric_heading(struct arena *arena, enum metric_id metric);
/* "Total time = work + settle, lower is better; 7 repeats; modelled drive: hdd" */
const char *table_caption(const struct comparison *table, bool with_parts);
/* "7", "5 to 7"; NULL if nothing was measured. */
const char *repeat_counts(const struct comparison *table);
/* "0.88-0.93"; NULL if the ratio has no interval. */
const char *ratio_interval(struct arena *arena, const struct cell *cell);
/* "~ no significant difference; ? too few repeats to tell", as far as the table needs it. */
const char *verdict_legend(const struct comparison *table);
/* The same for the verdicts that are set in the array. */
const char *legend_of_verdicts(const struct comparison *table, const bool *verdicts);
/* The base unit, for programs: "ns", "B/s". */
const char *unit_name(enum unit unit);
/* "total", "bandwidth" */
const char *column_title(enum metric_id metric);

/* "modelled drive: hdd", "emulated guest", or both; "" for real hardware. */
const char *series_simulation(struct arena *arena, const struct series *series);
/* The same of all cells. It ends in "(some cells)" where others ran on real hardware. */
const char *table_simulation(const struct comparison *table);
/* Do simulated and real figures stand side by side, so that each needs its own mark? */
bool is_partly_simulated(const struct comparison *table);

static inline bool is_simulated(const struct series *series)
{
	return series->drive || series->emulated;
}

#endif
