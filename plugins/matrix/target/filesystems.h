/* What differs between the filesystems that fiotree formats. */
#ifndef PLUGINS_MATRIX_TARGET_FILESYSTEMS_H
#define PLUGINS_MATRIX_TARGET_FILESYSTEMS_H

#include <stdint.h>

#include "base/words.h"

struct json_object;

struct filesystem {
	const char *types;
	const char *flags;	/* that make mkfs quiet and let it overwrite */
	const char *no_discard; /* NULL when fiotree knows no such flag */
	const char *extended;	/* mke2fs's -E, of which only the last counts */
	uint64_t least_bytes;	/* that scaling leaves of an image */
	void (*read_geometry)(const unsigned char *first_2k, struct json_object *geometry);
	uint32_t geometry_offset; /* of those bytes */
	bool spans_devices;
};

/* Never NULL: an unknown type is made by a plain mkfs.TYPE. */
const struct filesystem *filesystem_find(const char *type);
struct words mkfs_command(const char *type, const struct words *arguments, bool discard,
			  const struct words *devices);
/*
 * The arguments, after those that fix what mkfs would draw at random. Only mke2fs draws something
 * that moves files, and other filesystems refuse to mount while another has their UUID.
 */
struct words mkfs_seeded(const char *type, const struct words *arguments, uint64_t seed);
/* One line, or NULL when it does not say. */
const char *mkfs_version(const char *type);
/* Sizes and counts of a mounted filesystem; one of the paths may be NULL. NULL when it does not
 * say. */
struct json_object *filesystem_geometry(const char *type, const char *folder, const char *device);

#endif
