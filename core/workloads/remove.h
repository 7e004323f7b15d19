/* Workloads run to their end without fio, for set-up and clean-up off the clock. */
#ifndef CORE_WORKLOADS_REMOVE_H
#define CORE_WORKLOADS_REMOVE_H

#include "base/fault.h"

/* Removes a tree that has a matching marker, and the marker. */
int tree_remove(const char *directory, const char *name, struct fault *fault);
/* Extracts `source` as a new tree. */
int tree_create(const char *directory, const char *name, const char *source, struct fault *fault);

#endif
