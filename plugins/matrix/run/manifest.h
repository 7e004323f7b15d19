/* manifest.json: what was run, where, and in what order. */
#ifndef PLUGINS_MATRIX_RUN_MANIFEST_H
#define PLUGINS_MATRIX_RUN_MANIFEST_H

#include "plugins/matrix/run/run.h"

/* Adding a key makes no new format. */
#define MANIFEST_FORMAT 1

/* Describes a new run, with a new seed unless the matrix has one. */
int manifest_start(struct run *run, struct fault *fault);
/* The rounds that every cell should have. */
void manifest_set_rounds(struct run *run, unsigned int rounds);

/* Fails if the sample just taken had another input, or another version of its filesystem. */
int manifest_check_sample(const struct run *run, const struct planned_cell *cell,
			  struct json_object *record, struct fault *fault);
/* The first time for a cell, copies a sample's `volume`. Returns whether it did. */
bool manifest_note_volume(struct run *run, const struct planned_cell *cell,
			  struct json_object *volume);
void manifest_note_skipped(struct run *run, const struct planned_cell *cell);
/* `best` gave the cell up after that round, as "slower", "unsafe" or "failed". NULL takes it back.
 */
void manifest_note_dropped(struct run *run, const struct planned_cell *cell, unsigned int round,
			   const char *reason);

#endif
