/*
 * A qemu guest with no network. One that boots a kernel sees the host's files read-only, and runs
 * one command. One that boots a disk image is a machine.h.
 */
#ifndef PLUGINS_MATRIX_GUEST_GUEST_H
#define PLUGINS_MATRIX_GUEST_GUEST_H

#include <stdint.h>

#include "base/fault.h"
#include "base/json.h"

#define GUEST_MAX_DISKS 24 /* the slots of its PCI bus */
#define GUEST_SILENCE_SECONDS 120
/* A boot under KVM takes a second or two. Where KVM is broken, qemu may just wait. */
#define GUEST_KVM_SECONDS 10

enum guest_accel {
	GUEST_AUTO, /* KVM if a kernel of the run boots with it */
	GUEST_KVM,
	GUEST_EMULATE
};

/* Zero or NULL is the default, until guests_prepare() fills that in. Paths are absolute. */
struct guest_settings {
	const char *kernel;	     /* an image, a build tree or a .deb; or NULL */
	const char *disk_image;	     /* in place of a kernel; or NULL */
	struct words bundle_folders; /* where to look for the bundle that runs in it */
	struct words files;	     /* of the host, that it gets */
	const char *modules;
	const char *cmdline;
	unsigned int cpus;
	uint64_t memory_bytes;
	enum guest_accel accel;
};

struct guest {
	struct guest_settings settings;
	/* Filled in by guests_prepare(). */
	struct kernel *kernel;
	bool is_emulated;
};

/* What it boots, or NULL for no guest. */
static inline const char *guest_source(const struct guest *guest)
{
	return guest->settings.disk_image ? guest->settings.disk_image : guest->settings.kernel;
}

/* NULL, or why this machine cannot run guests. */
const char *guest_obstacle(const struct guest_settings *settings);
/* The seconds that a boot, or a gap in the signs of life, may take under a cell's timeout. */
double guest_silence(double timeout);
/* Refuses settings that name nothing to boot. Quick, and writes nothing. */
int guest_check(const struct guest_settings *settings, struct fault *fault);
/*
 * Makes each distinct kernel ready to boot, in a temporary folder that goes with this process, and
 * finds out whether KVM works. Call it once; its results live in the pool.
 */
int guests_prepare(struct guest *const *guests, size_t count, struct fault *fault);
/* NULL for a guest that was not prepared. */
struct json_object *guest_to_json(const struct guest *guest);

struct guest_command {
	struct words argv;
	const char *writable;	 /* a folder of the host; may be NULL */
	const char *mount_point; /* where the guest sees that folder */
	struct words disks; /* files or devices of the host: /dev/vda, /dev/vdb... in the guest */
	struct words qemu_arguments;
	double timeout;	     /* in seconds; 0 for none */
	double step_timeout; /* for guest_silence() */
	/* Filled in by guest_run(). */
	const char *output;  /* what the command printed */
	const char *console; /* what the kernel and qemu printed */
};

/* 0 when the command exited with 0. After a panic or a hang the fault has the console's end. */
int guest_run(const struct guest *guest, struct guest_command *command, struct fault *fault);
/* The name that the guest gives to one of `disks`. */
const char *guest_disk_path(size_t index);
/* Whether the guest's requests to one of `disks` bypass the host's page cache. */
bool guest_disk_is_direct(const char *path);

#endif
