/* From what a user names as a kernel to an image and modules that can boot. */
#ifndef PLUGINS_MATRIX_GUEST_KERNEL_H
#define PLUGINS_MATRIX_GUEST_KERNEL_H

#include <stdint.h>

#include "base/fault.h"
#include "base/words.h"

struct kernel {
	const char *image;
	const char *release; /* as uname -r */
	const char *build;   /* as uname -v */
	const char *config;  /* its .config, if that is known */
	const char *modules; /* a folder of installed modules, or a build tree; may be NULL */
	/* Filled in by kernel_prepare(). */
	const char *root; /* holds lib/modules/RELEASE, for modprobe -d */
	const char *initramfs;
	const char *fingerprint; /* of the contents of the image and the modules */
	struct words files;	 /* those */
	uint64_t change_mark;	 /* of their sizes and times */
	/* Of a disk image, which is `image`. Only a boot tells its release and build. */
	const char *format;	/* as qemu names it */
	const char *system;	/* as uname -s */
	const char *first_disk; /* its name for the disk after the root */
	const char *fio;	/* from the bundle for that system, on the host */
};

/* `modules` may be NULL. Writes nothing, and so does not look into a .deb. */
int kernel_check(const char *path, const char *modules, struct fault *fault);
/* Unpacks it in the workspace. NULL on failure. */
struct kernel *kernel_prepare(const char *path, const char *modules, struct fault *fault);
/* Sets the fingerprint and the change mark from `files`. */
int kernel_take_fingerprint(struct kernel *kernel, struct fault *fault);
/* Fails when a rebuild has replaced one of its files since then. */
int kernel_check_unchanged(const struct kernel *kernel, struct fault *fault);

#endif
