/*
 * A guest that booted from a disk image, and runs commands as root until it is stopped. All that it
 * needs is a shell on its serial console, with dd, tar and tmpfs.
 */
#ifndef PLUGINS_MATRIX_GUEST_MACHINE_H
#define PLUGINS_MATRIX_GUEST_MACHINE_H

#include "plugins/matrix/guest/qemu.h"
#include "plugins/matrix/process/process.h"

/* The guest has its copy of the host's PATH at GUEST_HOST_FILES/PATH. */
#define GUEST_HOST_FILES "/tmp/host"
#define GUEST_WORK_FOLDER "/tmp/work"
#define GUEST_MOUNT_POINT "/mnt"

/* Not in the pool, since it outlives the marks of power cuts. */
struct machine {
	const struct guest *guest;
	int exchange;
	bool has_files; /* those of the guest's settings */
	bool is_broken; /* it has crashed, hung or timed out, and can only be stopped */
	struct qemu qemu;
};

struct errand {
	struct command *command; /* with the guest's paths; runs in GUEST_WORK_FOLDER by default */
	const char *before;	 /* a line for the agent's shell, or NULL */
	struct words files;	 /* of the host, to copy first */
	const char *work;	 /* the host's folder that gets GUEST_WORK_FOLDER's new files */
	struct words work_files; /* names in it that start out in GUEST_WORK_FOLDER */
	/* An engine waits while this runs. Its clock showed `guest_ns` before this one's `host_ns`.
	 */
	int (*on_clock)(void *context, uint64_t guest_ns, uint64_t host_ns, struct fault *fault);
	void *context;
};

/* Call machine_stop() whatever this returns. `timeout` is the cell's. */
int machine_boot(struct machine **machine, const struct guest *guest, const struct words *disks,
		 double timeout, struct fault *fault);
/* As command_run(). */
int machine_run(struct machine *machine, const struct errand *errand, struct fault *fault);
/* Copies those of `names` that are in the guest's mount point into the host's `folder`. */
int machine_fetch(struct machine *machine, const struct words *names, const char *folder,
		  double timeout, struct fault *fault);
/* Cuts its power and frees it. Returns what its console showed. */
const char *machine_stop(struct machine *machine, struct fault *fault);

/* The guest's name for one of `disks`. */
const char *machine_disk_path(const struct guest *guest, size_t index);

/* From boot.c: answers loaders and login prompts until a shell has the line that starts the agent.
 */
int machine_reach_shell(struct qemu *qemu, struct fault *fault);

#endif
