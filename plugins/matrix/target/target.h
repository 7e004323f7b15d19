/* Where a cell's samples run, as plain values, and the kinds of such places. */
#ifndef PLUGINS_MATRIX_TARGET_TARGET_H
#define PLUGINS_MATRIX_TARGET_TARGET_H

#include <stdint.h>

#include "base/fault.h"
#include "base/words.h"

struct guest;
struct volume;

/* An operation that a kind does not need is NULL. Each returns 0, CANNOT_MAKE or -1. */
struct target_kind {
	const char *name; /* also its matrix key */
	bool formats;	  /* makes a new filesystem on block devices */
	bool mounts;
	/* Finds or makes the block devices that `setup` is given. */
	int (*attach)(struct volume *volume, struct fault *fault);
	/* Makes the place new and empty, after `setup`. */
	int (*make)(struct volume *volume, struct fault *fault);
	int (*mount)(struct volume *volume, const char *options, struct fault *fault);
	/* Removes what the sample left, before `teardown`. */
	int (*clear)(struct volume *volume, struct fault *fault);
	/* Undoes attach(), also one that failed, after `teardown`. */
	int (*detach)(struct volume *volume, struct fault *fault);
};

extern const struct target_kind target_image, target_device, target_export, target_directory;
extern const struct target_kind target_modelled;

/* NULL when there is none. */
const struct target_kind *target_kind_find(const char *name);

struct hook {
	const char *command; /* for a shell; may be NULL */
	const char *folder;  /* to run in */
};

/* A filesystem that commands describe. Where one is missing, the usual way is taken. */
struct filesystem_commands {
	struct hook mkfs, mount, unmount, settle, fsck, version;
};

struct target {
	const struct target_kind *kind;
	const char *label;	 /* the cell's, for messages: fs=ext4 mode=sync */
	const char *place;	 /* the directory, the export, or the folder of the images */
	const char *place_alias; /* the directory, as a job file can hold it */
	const char *own_name;	 /* of the run's folder in a directory or an export */
	bool is_open_to_hosts;	 /* other machines write to that folder */
	uint64_t image_bytes;
	size_t image_count;
	bool has_sparse_images; /* see images_choose_alike() */
	struct words devices;
	const char *type;  /* may be NULL for a directory */
	struct words mkfs; /* the user's arguments */
	bool discard;	   /* by mkfs */
	const char *drive; /* the model that serves the images, or NULL */
	const char *mount_options;
	struct hook setup, teardown;
	struct filesystem_commands commands;
	const char *over; /* the type on the devices, which carries a stacked `type`; or NULL */
	const struct guest *guest;     /* from a disk image, which uses the devices; or NULL */
	struct words environment;      /* the FIOTREE_ variables of the cell, as NAME=VALUE */
	struct words user_environment; /* those of its `env` */
	double timeout;
};

/* The type of the filesystem that lies on the devices. */
static inline const char *target_lowest_type(const struct target *target)
{
	return target->over ? target->over : target->type;
}

/* Whether mkfs.TYPE formats the devices. */
static inline bool target_runs_mkfs(const struct target *target)
{
	return target->kind->formats && (target->over || !target->commands.mkfs.command);
}

static inline bool target_is_described(const struct target *target)
{
	return target->commands.mount.command || target->commands.unmount.command ||
	       target->commands.settle.command;
}

#endif
