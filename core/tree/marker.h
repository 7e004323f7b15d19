/* The file beside a tree's root that proves fiotree made it. Failures go to the root's fault. */
#ifndef CORE_TREE_MARKER_H
#define CORE_TREE_MARKER_H

#include "core/tree/root.h"

/* For a root that was just made. Replaces an old marker, but nothing else of that name. */
int marker_create(struct root *root);
/* Fails unless the marker is this very folder's. */
int marker_check(struct root *root);

#endif
