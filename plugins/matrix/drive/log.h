/* Every write and flush that a drive was sent. */
#ifndef PLUGINS_MATRIX_DRIVE_LOG_H
#define PLUGINS_MATRIX_DRIVE_LOG_H

#include <stddef.h>
#include <stdint.h>

#include "base/fault.h"

enum record_kind {
	RECORD_WRITE = 1, /* its bytes follow */
	RECORD_ZEROS,
	RECORD_FLUSH
};

/* A log is these, in order of arrival and in the machine's byte order. Times are now_ns(). */
struct log_record {
	uint64_t done_ns; /* taken just before the reply; 0 until then */
	uint64_t arrived_ns;
	uint64_t offset;
	uint32_t size;
	uint32_t kind;
};

/* These return 0, or -1 with errno. `*end` is the log's length. */
int log_append(int log, uint64_t *end, const struct log_record *record, const void *bytes);
int log_mark_done(int log, uint64_t position, uint64_t done_ns);
/* Does to an image what a write record says. Zeros take no room. */
int image_apply(int image, const struct log_record *record, const void *bytes);

struct drive_log {
	const char *bytes;
	size_t size;
};

/* Maps a log and checks it. Close it in any case. */
int log_open(struct drive_log *log, int fd, uint64_t image_bytes, struct fault *fault);
void log_close(struct drive_log *log);
/* The record after `previous`, or the first after NULL; NULL after the last. */
const struct log_record *log_next(const struct drive_log *log, const struct log_record *previous);

#endif
