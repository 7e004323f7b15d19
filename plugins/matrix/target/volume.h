/* A target while one sample uses it, from mkfs to the last unmount. */
#ifndef PLUGINS_MATRIX_TARGET_VOLUME_H
#define PLUGINS_MATRIX_TARGET_VOLUME_H

#include "plugins/matrix/target/guard.h"
#include "plugins/matrix/target/keeper.h"
#include "plugins/matrix/target/loop.h"

/* Beside 0 and -1: this machine cannot make the cell, for the reason in `fault`. */
#define CANNOT_MAKE 1
#define VOLUME_MAX_IMAGES 32

struct volume {
	/* Given by the caller. */
	const struct target *target;
	struct guard *guard;
	uint64_t seed;		  /* of what mkfs would draw at random */
	bool needs_zeroed_images; /* so that no earlier data can pass for what a crash has lost */
	bool logs_writes;	  /* for power cuts */
	const char *console_file; /* for a guest's console; may be NULL */

	const char *folder;   /* where the jobs work */
	struct words devices; /* that the filesystem is on */
	struct words mkfs;
	struct loop loops[VOLUME_MAX_IMAGES];
	size_t loop_count;
	struct modelled_drives *drives; /* of target_modelled */
	struct machine *machine;	/* while the target's guest runs */
	bool has_kept_images;
	bool needs_small_sectors; /* mkfs has refused those that direct I/O takes */
	struct words members;	  /* the images or devices that `setup` was given */
	bool needs_teardown;
	bool has_own_folder;
	bool is_mounted;
	bool is_fuse;
	bool is_stacked;	    /* on filesystems that are not the cell's, and so stay warm */
	uint64_t first_lower_usage; /* with `over`: free blocks and inodes at the first mount */
	struct keeper keeper;	    /* runs while a FUSE or a described filesystem is mounted */
	struct keeper maker;	    /* holds the daemons of mkfs_command */
	bool is_shared;		    /* an export that the machine has mounted elsewhere too */
};

/* Makes it new and empty. Call volume_drop() afterwards, whatever this returns. */
int volume_make(struct volume *volume, struct fault *fault);
int volume_drop(struct volume *volume, struct fault *fault);

/* False where an unmount would leave the cache warm, or would empty the filesystem. */
bool volume_can_remount(const struct volume *volume);
/* Whether nothing of it is cached after a new mount. */
bool volume_mounts_cold(const struct volume *volume);
/* Does nothing when it is mounted already. */
int volume_mount(struct volume *volume, const char *options, struct fault *fault);
/* Does nothing when it cannot remount. A job may have unmounted it already. */
int volume_unmount(struct volume *volume, struct fault *fault);
/* The options that the kernel needs to find all of its devices, after `options`. */
const char *volume_options(const struct volume *volume, const char *options);

/* Once a tree is written, and while mounted. The cell's device would else show false figures. */
int volume_check_lower_is_used(const struct volume *volume, struct fault *fault);
/* The CPU time of the filesystem's daemons, from a job's first sync to its last. Or NAN. */
void volume_watch_daemons(struct volume *volume);
double volume_daemon_cpu_ns(const struct volume *volume);
/*
 * Runs fsck_command on the unmounted filesystem; one below it is mounted meanwhile. Returns 0 when
 * the command has run, whatever its status; `cause` then says why that is not 0.
 */
struct command;
int volume_run_fsck(struct volume *volume, struct command *command, struct fault *cause,
		    struct fault *fault);

/* For the kinds of target. The first two are `make` and `mount` of a kind that formats. */
int volume_format(struct volume *volume, struct fault *fault);
int volume_mount_devices(struct volume *volume, const char *options, struct fault *fault);
int volume_mount_at(struct volume *volume, const char *point, const char *options, bool is_clean_up,
		    struct fault *fault);
/* Ends the keeper too, and unmounts what lies below. */
int volume_unmount_at(struct volume *volume, const char *point, struct fault *fault);
/* Whether jobs have the keeper settle the filesystem, which must then stay where it is. */
bool volume_settles_by_keeper(const struct volume *volume);
int volume_run_mkfs_command(struct volume *volume, struct fault *fault);
bool volume_is_in_memory(const struct volume *volume);
/* A short timeout for phases must not cut the clean-up short. */
double volume_clean_up_timeout(const struct volume *volume);

#endif
