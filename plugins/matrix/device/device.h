/* Block devices that a matrix may erase: what they are, and whether anything else uses them. */
#ifndef PLUGINS_MATRIX_DEVICE_DEVICE_H
#define PLUGINS_MATRIX_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/fault.h"

struct json_object;

struct block_device {
	char path[128]; /* the kernel's own node: /dev/sdb1 */
	char name[64];	/* sdb1 */
	dev_t number;
	dev_t disk; /* of a partition, its disk; otherwise `number` */
};

/* Texts are empty where the device does not say. */
struct device_facts {
	char model[128];
	char serial[128];
	char firmware[64];
	char scheduler[32];
	char write_cache[32]; /* "write back" or "write through" */
	uint64_t size_bytes;
	char signatures[512]; /* what erasing would destroy: `ext4 "home", gpt` */
};

/* Unless it says otherwise, each function returns 0, or -1 with the reason in `fault`. */

/* `name` is any node or symlink, or UUID=, LABEL=, PARTUUID= or PARTLABEL=. */
int device_resolve(const char *name, struct block_device *device, struct fault *fault);
/* Whether writing one harms the other: one device, or a disk and its partition. */
bool device_overlaps(const struct block_device *one, const struct block_device *other);
/* Whether `inner` is `outer` or one of its partitions. */
bool device_contains(const struct block_device *outer, const struct block_device *inner);

/*
 * Fails when the device, one of its partitions or its whole disk is mounted (in any namespace),
 * is swap, has holders, backs a loop device or is held exclusively, or when it is read-only.
 * Ends with an exclusive open, closed again. Call it at the start and before each mkfs.
 */
int device_check_unused(const struct block_device *device, struct fault *fault);

/*
 * Keeps other runs off the device and all that overlaps it, until the returned descriptor is
 * closed or the process dies. Does not hinder mkfs or mount. Lock each device once. Returns the
 * descriptor (close-on-exec), or -1.
 */
int device_lock(const struct block_device *device, struct fault *fault);

/*
 * Before a whole disk is formatted: wipes its partition tables, and makes the kernel forget the
 * partitions, which would else stay usable on top of the new filesystem. A partition stays as it
 * is.
 */
int device_erase_partitions(const struct block_device *device, struct fault *fault);

int device_describe(const struct block_device *device, struct device_facts *facts,
		    struct fault *fault);
/* One item of a cell's `devices` in the manifest. NULL when out of memory. */
struct json_object *device_to_json(const struct block_device *device,
				   const struct device_facts *facts);

/*
 * Finds the block devices that mkfs arguments or mount option strings name: `-J device=X`,
 * `-llogdev=X,size=1g`, `UUID=...`, `journal_dev=NUMBER`, a bare path. Relative paths count from
 * the current folder. `arguments` ends with NULL. Returns how many distinct devices it put in
 * `found`, or -1 when there are more than `capacity`, or a tag names no device.
 */
int devices_in_arguments(const char *const *arguments, struct block_device *found, size_t capacity,
			 struct fault *fault);

/* Return false to stop, as after Ctrl-C. */
typedef bool device_progress(uint64_t done_bytes, uint64_t total_bytes, void *context);

/*
 * Overwrites the whole device with incompressible data, `passes` times, holding it exclusively:
 * in order the first time, and in scattered order after that. `progress` may be NULL.
 */
int device_precondition(const struct block_device *device, unsigned int passes,
			device_progress *progress, void *context, struct fault *fault);

#endif
