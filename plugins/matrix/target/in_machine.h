/* A volume whose devices are the disks of a guest, which formats, mounts and uses them. */
#ifndef PLUGINS_MATRIX_TARGET_IN_MACHINE_H
#define PLUGINS_MATRIX_TARGET_IN_MACHINE_H

#include "plugins/matrix/guest/machine.h"
#include "plugins/matrix/target/mounts.h"
#include "plugins/matrix/target/volume.h"

/* The text with the guest's names for the mount point and the devices; without a guest, as it is.
 */
const char *volume_translate(const struct volume *volume, const char *text);
/* Runs a command where the volume is mounted: on this machine, or in the guest, booted if need be.
 */
int volume_run(struct volume *volume, struct command *command, struct fault *fault);
int volume_run_errand(struct volume *volume, struct errand errand, struct fault *fault);
/*
 * Makes trees of the mounted volume readable on this machine at their paths, until the unmount.
 * Those of a guest are copies, without extended attributes.
 */
int volume_show_trees(struct volume *volume, const struct words *paths, struct fault *fault);

/* These are for volumes with a guest. */
int machine_volume_mount(struct volume *volume, const char *options, struct fault *fault);
int machine_volume_unmount(struct volume *volume, struct fault *fault);
int machine_volume_describe(struct volume *volume, struct mount_facts *facts, struct fault *fault);
/* Adds its console to `volume->console_file`. Does nothing while no guest runs. */
int machine_volume_stop(struct volume *volume, struct fault *fault);

#endif
