/* What a target can keep: vfat has no modes or links, and NFS may not let root set owners. */
#ifndef CORE_TREE_ABILITIES_H
#define CORE_TREE_ABILITIES_H

#include "core/tree/attributes.h"
#include "core/tree/root.h"

struct json_object;

/*
 * Tries each of `wanted` (enum keep) on a file in the root, and sets `lost` to those that fail or
 * do not show afterwards. Jobs that share the root give different numbers.
 */
int abilities_probe(const struct root *root, unsigned number, unsigned wanted, unsigned *lost);
/* Those of `lost` without which the entry cannot be made. */
unsigned entry_is_lost(const struct entry *entry, unsigned lost);

/* To and from the side file's `not_kept`. */
struct json_object *keep_to_json(unsigned bits);
unsigned keep_parse_lost(struct json_object *list);

#endif
