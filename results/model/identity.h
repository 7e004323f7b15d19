/* What a series measured, and how two series differ in it, in words. */
#ifndef RESULTS_MODEL_IDENTITY_H
#define RESULTS_MODEL_IDENTITY_H

#include "results/model/dataset.h"

/*
 * NULL if the two did the same amount of work, as far as the inputs tell. Otherwise "600 against
 * 1,500 entries" or "8.39 MB against 419 MB". Their times then say nothing about speed; rates do.
 */
const char *amount_difference(struct arena *arena, const struct series *one,
			      const struct series *other);
/*
 * The same, and also for work of another kind: "tree_data=none against the default". Options that
 * are axes do not count, since the user asked to compare along them.
 */
const char *work_difference(struct arena *arena, const struct series *one,
			    const struct series *other);

#endif
