/* The side file: the figures that fio's output has no place for. See docs/side-file.md. */
#ifndef CORE_SIDE_SIDE_H
#define CORE_SIDE_SIDE_H

#include "base/json.h"
#include "base/note.h"

#define SIDE_FORMAT 1
/* Under fio --server, the object reaches the client on a line that starts like this. */
#define SIDE_TAG "fiotree-stats: "

#define KILLED_PROCESSES_WARNING \
	"the command left processes running; they were killed, so their work is not in its time"

enum settle {
	SETTLE_SYNCFS,
	SETTLE_UMOUNT,
	SETTLE_NONE
};

/* By enum settle; ends with NULL. */
extern const char *const settle_names[];

/* What any job can tell. A time of 0, and a NULL or empty text, become null. */
struct side {
	const char *engine, *job, *host, *tree;
	struct side_note error;
	uint64_t job_index, jobs;
	uint64_t start_ns; /* since 1970 */
	uint64_t work_ns, settle_ns;
	uint64_t total_ns; /* from the start to the end of the settle step */
	enum settle settle;
	struct side_note settle_note; /* why the settle step may have left work undone */
	const char *stopped_by;	      /* the option that ended the job early */
};

/* Has every key of the format; those that `struct side` lacks are null, for the caller to fill. */
struct json_object *side_new(const struct side *side);
#endif
