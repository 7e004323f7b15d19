/* Which real devices this run may erase. Nothing is formatted that did not pass through here. */
#ifndef PLUGINS_MATRIX_TARGET_GUARD_H
#define PLUGINS_MATRIX_TARGET_GUARD_H

#include "plugins/matrix/device/device.h"
#include "plugins/matrix/target/target.h"

#define GUARD_MAX_DEVICES 256

struct guard {
	struct words erase; /* as --erase named them */
	bool is_patient;    /* a killed run or the last sample may still be letting go */
	struct block_device locked[GUARD_MAX_DEVICES];
	size_t locked_count;
};

struct device_list {
	struct block_device item[GUARD_MAX_DEVICES];
	size_t count;
	size_t members; /* the first ones are the cell's `device`; the rest its arguments name */
};

/* Passes a device that --erase names and that nothing else uses, and locks it for the run. */
int guard_admit(struct guard *guard, const struct block_device *device, struct fault *fault);
/* The same for all real devices that the target writes to. Also refuses files as mkfs arguments. */
int guard_admit_target(struct guard *guard, const struct target *target,
		       struct device_list *devices, struct fault *fault);
int guard_check_unused(const struct guard *guard, const struct block_device *device,
		       struct fault *fault);
/* Whether the cell's `device` is not there until its `setup` has made it. */
bool guard_must_wait_for_setup(const struct target *target);
/* Model, size and signatures, for a person. */
const char *guard_describe(const struct block_device *device);

#endif
