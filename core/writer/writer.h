/* Creates a source's entries below a root, with the calls that GNU tar makes. */
#ifndef CORE_WRITER_WRITER_H
#define CORE_WRITER_WRITER_H

#include "core/sources/source.h"
#include "core/tree/root.h"
#include "core/tree/unfinished.h"

enum fsync_policy {
	FSYNC_NONE = 0,
	FSYNC_FILE = 1,
	FSYNC_DIR = 2,
	FSYNC_ALL = FSYNC_FILE | FSYNC_DIR
};

struct writer_options {
	unsigned keep;
	unsigned fsync;
	bool scatter;
	bool folders_may_exist, files_may_exist;
	struct calls *calls;
};

struct writer {
	struct writer_options options;
	struct folders folders;
	struct folders link_targets;
	struct unfinished unfinished;
	mode_t masked; /* permission bits that creating an entry may drop */
};

/* `top` has the root's own attributes. Call writer_free() whatever the result. */
int writer_init(struct writer *writer, const struct root *root, const struct entry *top,
		const struct writer_options *options);
/* Creates the entry that `source` just gave; adds the file bytes written to `bytes`. */
int writer_put(struct writer *writer, struct source *source, const struct entry *entry,
	       uint64_t *bytes);
int writer_finish(struct writer *writer);
void writer_free(struct writer *writer);

#endif
