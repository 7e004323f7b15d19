/* qemu as a child of this process: its arguments, and its console until it stops or hangs. */
#ifndef PLUGINS_MATRIX_GUEST_QEMU_H
#define PLUGINS_MATRIX_GUEST_QEMU_H

#include <sys/types.h>

#include "plugins/matrix/guest/guest.h"

#define QEMU "qemu-system-x86_64"
#define QEMU_CONSOLE_BYTES (1 << 18)

/* What qemu_read() returns beside a byte and -1. */
enum {
	QEMU_IDLE = 256,
	QEMU_ENDED
};

struct qemu {
	double silence; /* seconds that the boot, or a gap in the signs of life, may take */
	double limit;	/* seconds in all; 0 for none */
	double silent, elapsed;
	bool has_started;
	pid_t pid;
	int console;
	char escape; /* the last byte that opened a terminal's sequence, while that lasts */
	size_t size;
	char text[QEMU_CONSOLE_BYTES + 1]; /* the printable part of what the console showed */
};

/* A machine with no disk and no network. */
struct words qemu_arguments(const struct guest *guest);
void qemu_add(struct words *argv, const char *option, const char *value);
/* A path as part of an option's value. */
const char *qemu_path(const char *path);
/* The guest numbers its disks in the order of these calls. `options` are those of -drive. */
void qemu_add_drive(struct words *argv, const char *path, const char *options, const char *device);
/* One that the guest's work is measured on. */
void qemu_add_disk(struct words *argv, const char *path);

/* Takes a zeroed `qemu` with its `silence`. Call qemu_stop() whatever this returns. */
int qemu_start(struct qemu *qemu, const struct words *argv, struct fault *fault);
/* The console's next byte within `wait_ms`. The fault's code is ETIMEDOUT for a hang. */
int qemu_read(struct qemu *qemu, int wait_ms, struct fault *fault);
int qemu_write(const struct qemu *qemu, const char *text, size_t size, struct fault *fault);
/* Kills it, unless it has ended. Fails if it ended by itself with another status than 0. */
int qemu_stop(struct qemu *qemu, struct fault *fault);

/* An attribute in sysfs's queue/ of a device, or of the one that holds an image. */
uint64_t guest_disk_limit(const char *path, const char *name, uint64_t otherwise);

#endif
