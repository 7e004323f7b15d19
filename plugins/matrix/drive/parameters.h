/* What `drive = MODEL[,KEY=VALUE]...` says. docs/drive.md has the sources of the figures. */
#ifndef PLUGINS_MATRIX_DRIVE_PARAMETERS_H
#define PLUGINS_MATRIX_DRIVE_PARAMETERS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/fault.h"

#define DRIVE_MAX_SEGMENTS 1024
#define DRIVE_MAX_PARALLEL 256

struct json_object;

/* Times are nanoseconds, sizes are bytes, and rates are bytes a second. */
struct drive_parameters {
	const char *name;
	bool is_flash;
	uint64_t cache; /* 0: a write is safe as soon as it is acknowledged */
	uint64_t ignore_flushes;
	uint64_t sector; /* the most that a power cut cannot tear */
	uint64_t rate;
	/* A disk's. */
	uint64_t rpm, seek, seek_min, seek_max, overhead, link_rate;
	uint64_t queue, readahead, segments;
	uint64_t capacity; /* 0: the image spans the whole stroke */
	/* Flash's. */
	uint64_t read_latency, write_latency, write_rate, random_write_rate, parallel, flush_time;
};

/* 0, or -1 with what is wrong with the text. */
int drive_parse(const char *text, struct drive_parameters *parameters, struct fault *fault);
/* The name and every parameter. */
struct json_object *drive_to_json(const struct drive_parameters *parameters);

#endif
