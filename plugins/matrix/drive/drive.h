/*
 * A file that behaves like a drive, to put a loop device on. It is the root of a FUSE mount that
 * is attached nowhere, and its server dies with the runner, so nothing can be left behind.
 */
#ifndef PLUGINS_MATRIX_DRIVE_DRIVE_H
#define PLUGINS_MATRIX_DRIVE_DRIVE_H

#include "plugins/matrix/drive/parameters.h"

struct drive {
	int file;
	int server;
	struct meter *meter;
	uint64_t round_trip_ns;
};

/* NULL, or why this machine can model no drive. */
const char *drive_obstacle(void);

/*
 * Serves a sparse image, which stays the caller's, as does `log` (an empty file, or -1). Returns
 * 0; 1 when this machine cannot; or -1. The drive answers at once until drive_start_clock().
 * A server that is stuck for `timeout` seconds is killed, which fails every request.
 * Both files must back a loop device, which can be empty: the kernel then gets their page cache
 * without starting or awaiting I/O, which could be I/O to this drive.
 */
int drive_start(struct drive *drive, const struct drive_parameters *parameters, int image, int log,
		double timeout, struct fault *fault);
/* Tells the kernel whether the loop device on it rotates, and times a round trip through both. */
int drive_adopt_loop(struct drive *drive, const struct drive_parameters *parameters,
		     const char *loop_path, struct fault *fault);
/* Call these two while the drive is idle. */
struct image_state *drive_image_state(const struct drive *drive);
void drive_stop_logging(struct drive *drive);
/* Returns -1 if the drive ever failed a request. */
int drive_stop(struct drive *drive, struct fault *fault);

/* Between these the model runs, from an empty cache. */
void drive_start_clock(struct drive *drive);
void drive_stop_clock(struct drive *drive);

struct drive_time {
	uint64_t busy_ns;
	uint64_t round_trips_ns; /* that the host waited beyond what the model says */
};

/* Since a moment of now_ns() after drive_start_clock(). False when that can no longer be told. */
bool drive_time_since(const struct drive *drive, uint64_t since_ns, struct drive_time *time);

/* For qsort(). */
int compare_ns(const void *one, const void *other);

#endif
