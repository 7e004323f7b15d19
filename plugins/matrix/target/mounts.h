/* Mounts that only this run sees, and that go when it does. */
#ifndef PLUGINS_MATRIX_TARGET_MOUNTS_H
#define PLUGINS_MATRIX_TARGET_MOUNTS_H

#include "base/fault.h"
#include "base/words.h"

#define STATE_FOLDER "/run/fiotree"
/* These lie on a read-only filesystem, so a job that finds its mount gone can write nothing. */
#define TARGET_POINT STATE_FOLDER "/mnt/target"
#define EXPORT_POINT STATE_FOLDER "/mnt/export"
#define LOWER_POINT STATE_FOLDER "/mnt/lower"
#define LOWER_FOLDER LOWER_POINT "/data"

/* 0; 1 when the kernel has no such filesystem; or -1. */
int mount_filesystem(const char *source, const char *point, const char *type, const char *options,
		     struct fault *fault);
int mount_bind(const char *folder, const char *point, struct fault *fault);
/* Succeeds when nothing is mounted there. A busy mount is detached, and is a failure. */
int unmount(const char *point, struct fault *fault);
/* Takes the mount out of sight without waiting for it. */
void mount_detach(const char *point);

struct mount_facts {
	const char *source;
	const char *type;
	const char *options;
	const char *all_options; /* with the defaults, where the filesystem lists them */
};

/* Of the mount that holds `folder`. */
int mount_describe(const char *folder, struct mount_facts *facts, struct fault *fault);
/* Asks only the table, since a daemon that is starting may not answer yet. */
bool mount_table_has(const char *point);
/* Whether another mount keeps its filesystem, and so its cache, alive. */
bool mount_is_shared(const char *point);

#endif
