/* The process that serves one image through FUSE, and answers when the model says so. */
#ifndef PLUGINS_MATRIX_DRIVE_SERVER_H
#define PLUGINS_MATRIX_DRIVE_SERVER_H

#include <stdatomic.h>
#include <stddef.h>

#include "plugins/matrix/drive/rebuild.h"

#define METER_MARKS (1 << 17)

struct usage {
	uint64_t busy_ns;
	/* The host waits for a round trip through FUSE whenever it finds the drive idle. */
	uint64_t trips;
	uint64_t late_ns; /* of the replies that left the drive idle */
};

/* Memory that the runner and the server share. */
struct meter {
	/* The runner's. While it is odd the model runs; each new value starts it afresh. */
	atomic_uint period;
	atomic_bool has_stopped_logging;
	uint64_t patience_ns; /* the kernel kills the server this long after `alive_ns` */
	/* The server's. */
	_Atomic uint64_t alive_ns;
	atomic_uint counted_period; /* that the rest is about */
	struct usage total;
	/* The totals before each of the first requests, since a job's clock starts after its I/O.
	 */
	struct {
		uint64_t at_ns;
		struct usage before;
	} marks[METER_MARKS];
	size_t mark_count;
	struct fault fault;
	struct image_state image; /* the runner rebuilds the image while the drive is idle */
};

struct server_files {
	int fuse, image;
	int log; /* or -1 */
};

/* In a new child of `parent`. Returns when nothing uses the file any more, or after a fault. */
void server_run(const struct server_files *files, const struct drive_parameters *drive,
		uint64_t image_bytes, int parent, struct meter *meter);

#endif
