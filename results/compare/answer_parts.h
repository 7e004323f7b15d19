/* What the files that put a table into words share. */
#ifndef RESULTS_COMPARE_ANSWER_PARTS_H
#define RESULTS_COMPARE_ANSWER_PARTS_H

#include "results/compare/answer.h"
#include "results/compare/steps.h"

/* A cause or an effect was not asked about, so it must be clearer than a verdict. */
#define CLEAR_P 0.01

enum question question_of(const struct comparison *table);
void answer_choice(const struct comparison *table, struct sentences *answer);
void answer_change(const struct comparison *table, struct sentences *answer);
void list_cautions(struct comparison *first);
void describe_cuts(struct comparison *first);

/* The parts of add_findings(). */
void name_best(struct comparison *table, const struct compared_work *workload);
void name_reversal(struct comparison *table, const struct compared_work *workload);
void name_differences(struct comparison *table, const struct compared_work *workload, size_t most);
void name_crashes(struct comparison *table);

#define TOO_FEW_TO_BE_SURE ", on too few repeats to be sure"

/* The end of a sentence that rests on so many repeats; "" if they suffice. */
const char *doubt_of(size_t repeats, size_t other_repeats);

/* "1.32x" for a factor of 1.32, or "32%" where the request asks for percentages. */
const char *factor_in_words(const struct comparison *table, double factor);
/* "1.32x slower" */
const char *cell_change(const struct comparison *table, const struct cell *cell);
/* "1.32 s against 1.00 s; 95% interval 1.25x to 1.40x" */
const char *both_figures(const struct comparison *table, const struct cell *cell);
/* "after is 1.32x slower than before with ext4 (1.32 s against 1.00 s)", and how sure that is. With
 * the figure's title, it names the phase too. */
const char *difference_in_words(const struct comparison *table, const struct cell *cell,
				const char *title);
/* "3,100 flushes against 15": why a cell differs from its baseline, in brief; or NULL. */
const char *main_cause(const struct comparison *table, const struct cell *cell);
/* The sentence about the axes that move the figure by more than the noise; NULL if none does. */
const char *axis_effects(const struct comparison *table);
/* "journal=wal" */
const char *axis_setting(const struct comparison *table, const struct cell *cell, size_t axis);
/* How many axes of a configuration the two differ in. */
size_t axes_between(const struct comparison *table, const struct cell *one,
		    const struct cell *other);
/* loss_in_words() of each phase that was cut, or of the unsafe ones if there are any. */
const char *cuts_record(const struct comparison *table, const struct cell *cell);

#endif
