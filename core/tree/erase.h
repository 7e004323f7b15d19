/* Removal of a folder that is wholly fiotree's, without another program. */
#ifndef CORE_TREE_ERASE_H
#define CORE_TREE_ERASE_H

#include "base/fault.h"

/*
 * Removes the folder and all in it, at any depth and whatever its modes. Follows no symlink, and
 * fails at a mount point. A folder that is not there is no failure.
 */
int folder_erase(const char *path, struct fault *fault);

#endif
