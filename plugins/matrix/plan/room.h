/* Whether a cell's trees can fit. Each check fails only where they certainly cannot. */
#ifndef PLUGINS_MATRIX_PLAN_ROOM_H
#define PLUGINS_MATRIX_PLAN_ROOM_H

#include "plugins/matrix/plan/plan.h"

/* Bytes and inodes of the filesystem at `folder`, which messages call `name`. */
int room_check(struct need need, const struct target *target, const char *folder, const char *name,
	       struct fault *fault);
/* The folder that the images are in. */
int room_check_images(const struct plan *plan, const struct planned_cell *cell,
		      struct fault *fault);
/* The memory that a step's caches will take, or the whole cell's where that cannot be told. */
uint64_t room_in_memory(const struct step *step, struct need of_cell);

#endif
