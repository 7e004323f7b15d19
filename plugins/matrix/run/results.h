/* The result folder, in which everything appears whole or not at all. */
#ifndef PLUGINS_MATRIX_RUN_RESULTS_H
#define PLUGINS_MATRIX_RUN_RESULTS_H

#include "plugins/matrix/run/run.h"

/* Fails if a new run could not start in that folder. It need not exist. */
int results_check_empty(const char *path, struct fault *fault);
/* For --resume: locks the folder, or the latest one of this matrix. Sets `is_resumed`. */
int results_reopen(struct run *run, const char *output, struct fault *fault);
/* Makes and locks a new folder; `output` may be NULL. Refuses one that holds anything. */
int results_create(struct run *run, const char *output, struct fault *fault);
int results_save_manifest(const struct run *run, struct fault *fault);
const char *results_manifest_path(const struct run *run);

const char *results_sample_path(const struct run *run, const struct planned_cell *cell,
				unsigned int repeat);
/* An empty folder for the next sample's files, or NULL. The path lasts as long as the sample. */
const char *results_begin_sample(const struct run *run, struct fault *fault);
int results_commit_sample(const struct run *run, const char *path, struct fault *fault);
int results_discard_sample(const struct run *run, struct fault *fault);
/* Fails when the folder could not take a sample's files now. */
int results_check_room(const struct run *run, struct fault *fault);
/* Hides each stored sample that cannot be read, so that it counts as missing. */
int results_set_damage_aside(const struct run *run, struct fault *fault);

#endif
