/* What a tree may hold after meta or mix has worked on it, wherever they stopped. */
#ifndef CORE_CHANGES_EXPECTED_H
#define CORE_CHANGES_EXPECTED_H

#include "core/changes/marks.h"
#include "core/sources/source.h"

/*
 * Gives the entries of `original`, each with the path, mode and content that it has in the tree at
 * the path `tree`, if the difference is one of the marks in marks.h. Any other difference is left
 * for a comparison to find. Takes over `original`, also when it fails and returns NULL.
 */
struct source *changed_source(struct source *original, const char *tree, struct fault *fault);

#endif
