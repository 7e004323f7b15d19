#ifndef RESULTS_READ_CRASH_H
#define RESULTS_READ_CRASH_H

#include "base/text.h"
#include "results/model/crash.h"

/* Adds the cuts of a sample.json, of any release, to the sums. `folder` is the sample's. */
void read_crashes(struct arena *arena, struct crash *first, struct json_object *sample,
		  const char *folder);

#endif
