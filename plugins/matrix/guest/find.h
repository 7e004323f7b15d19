/* Finds a kernel's parts in an image, a build tree or an unpacked package. Writes nothing. */
#ifndef PLUGINS_MATRIX_GUEST_FIND_H
#define PLUGINS_MATRIX_GUEST_FIND_H

#include "plugins/matrix/guest/kernel.h"

bool is_debian_package(const char *path);
bool is_build_tree(const char *folder);
/* Sets image, release, build, config, and the modules that lie with it. `name` is for messages. */
int find_kernel(const char *path, const char *name, struct kernel *kernel, struct fault *fault);
/* Sets other modules, from a folder at or above lib/modules/RELEASE, or from a build tree. */
int find_modules(const char *folder, const char *name, struct kernel *kernel, struct fault *fault);
/* Refuses a kernel whose configuration shows that it cannot be a guest. */
int check_config(const struct kernel *kernel, const char *name, struct fault *fault);

#endif
