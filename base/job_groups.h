/* How fio groups the jobs of a file. Its output does not say, as it omits options without a value.
 */
#ifndef BASE_JOB_GROUPS_H
#define BASE_JOB_GROUPS_H

#include "base/json.h"

/*
 * Adds the next job of a file, given as its options with the global ones first, to a JSON array of
 * {"stonewall", "grouped", "staggered", "start"}.
 */
void job_groups_add(struct json_object *groups, const struct words *options);

#endif
