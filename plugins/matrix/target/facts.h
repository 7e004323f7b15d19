/* What a mounted volume is like, for the results. */
#ifndef PLUGINS_MATRIX_TARGET_FACTS_H
#define PLUGINS_MATRIX_TARGET_FACTS_H

#include "plugins/matrix/target/mounts.h"
#include "plugins/matrix/target/volume.h"

/* The `volume` of sample.json. */
struct json_object *volume_describe(struct volume *volume, const struct mount_facts *facts);
/* Appends a device's description to a list, unless it cannot be read. */
void volume_add_device(struct json_object *list, const char *name);
/* A sentence for each way in which it is not what was asked for. */
struct words volume_warnings(const struct volume *volume, const struct mount_facts *facts);

#endif
