/* Datasets made in memory, and their comparison. A series' name is "LABEL FS MODE PHASE". */
#ifndef TESTS_RESULTS_COMPARING_H
#define TESTS_RESULTS_COMPARING_H

#include "results/compare/answer.h"
#include "tests/support/support.h"

extern struct dataset *data;
/* What the last compare() gave: one of the two is NULL. */
extern struct comparison *table;
extern char *refusal;

void begin_data(void);
void end_data(void);

struct series *series_named(const char *name);
/* In seconds. IOPS and flushes get the figure of `work`. */
void add_one(const char *name, double work, double settle);
/* Repeats within 1% of a median. */
struct series *add(const char *name, int repeats, double work, double settle);
/* Makes its repeats the rounds of that run. */
struct series *in_run(uint32_t run, struct series *series);
void set_all(struct series *series, enum metric_id metric, double value);

void compare(struct request request);
enum gate gate(const char *metric, double percent);
/* A line for each. */
const char *text_of(const struct sentences *list);

#endif
