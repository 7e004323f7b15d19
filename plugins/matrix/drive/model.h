/*
 * When a drive finishes each request. This is arithmetic only: it reads no clock and moves no
 * data. What a request costs depends on the requests before it, not on the pauses between them,
 * so the busy time does not follow the machine's load.
 */
#ifndef PLUGINS_MATRIX_DRIVE_MODEL_H
#define PLUGINS_MATRIX_DRIVE_MODEL_H

#include <stddef.h>

#include "plugins/matrix/drive/parameters.h"

#define MODEL_MAX_WAITING 512
#define NEVER UINT64_MAX

enum request_kind {
	REQUEST_READ,
	REQUEST_WRITE,
	REQUEST_FLUSH
};

struct drive_request {
	enum request_kind kind;
	uint64_t offset, size;
	uint64_t arrived_ns;
	uint64_t done_ns;    /* set by model_start() */
	unsigned int passed; /* by so many that came later */
	void *handle;	     /* the caller's */
	uint64_t log_position;
};

struct byte_range {
	uint64_t start, end;
};

struct disk {
	double stroke_bytes, track_bytes, revolution_ns, seek_exponent;
	uint64_t head; /* the end of the last transfer */
	/* While the head only reads on: from where, and when it reached `head`. */
	bool is_reading;
	uint64_t reading_from, reading_ns;
	struct byte_range dirty[DRIVE_MAX_SEGMENTS + 1];
	size_t dirty_count;
	uint64_t dirty_bytes;
};

struct flash {
	uint64_t unit_free_ns[DRIVE_MAX_PARALLEL];
	uint64_t link_free_ns, idle_from_ns;
	uint64_t write_end; /* the offset after the last write */
	bool is_dirty;
};

struct model {
	struct drive_parameters drive;
	struct drive_request waiting[MODEL_MAX_WAITING]; /* oldest first */
	size_t waiting_count;
	uint64_t free_ns; /* when it can take the next request */
	uint64_t busy_ns;
	union {
		struct disk disk;
		struct flash flash;
	};
};

/* An idle drive with an empty cache. */
void model_init(struct model *model, const struct drive_parameters *drive, uint64_t image_bytes);
/* In order of arrival, and while fewer than MODEL_MAX_WAITING wait. */
void model_submit(struct model *model, const struct drive_request *request);
/* When the next request starts, or NEVER. Submit all that arrive until then before starting it. */
uint64_t model_next_start(const struct model *model);
struct drive_request model_start(struct model *model);

/* For model.c. Each *_serve() returns when the request is done, and adds to the busy time. */
void disk_init(struct model *model, uint64_t image_bytes);
/* The time until the request's transfer could begin. */
double disk_delay(const struct model *model, const struct drive_request *request);
uint64_t disk_serve(struct model *model, const struct drive_request *request, uint64_t start_ns);
uint64_t flash_serve(struct model *model, const struct drive_request *request);

static inline double transfer_ns(uint64_t bytes, uint64_t rate)
{
	return (double)bytes * 1e9 / (double)rate;
}

#endif
