/* A workload is a sequence of entries, each of which fio counts as one I/O. */
#ifndef CORE_WORKLOADS_WORKLOAD_H
#define CORE_WORKLOADS_WORKLOAD_H

#include "core/sources/backend.h"
#include "core/tree/writer.h"
#include "core/workloads/config.h"

struct interruption {
	bool (*is_wanted)(void *context);
	void *context;
};

/* One job's share of a workload. */
struct task {
	const struct config *config;
	int directory;
	const char *tree_name, *from_name; /* with their suffix */
	struct fault *fault;
	struct calls *calls;
	struct interruption interruption;
	bool shared_tree_is_new; /* job 0 has just made it */

	struct root root;
	struct source *source;
	struct writer writer;
	void *state; /* the workload's own, zeroed */

	uint64_t bytes;
	uint64_t freed_bytes; /* counted only with tree_reclaim */
	uint64_t child_user_ns, child_system_ns;
};

enum direction {
	DIRECTION_READ,
	DIRECTION_WRITE,
	DIRECTION_TRIM
};

struct workload {
	const char *name;
	enum direction direction;
	bool opaque;	/* its one operation is no entry, and its bytes and calls are unknown */
	bool can_share; /* several jobs may work in one tree */
	size_t state_size;
	/* Off the clock. */
	int (*open)(struct task *task);
	/* 1 if an entry follows; 0 if none does, after any closing work; -1 on failure. */
	int (*more)(struct task *task);
	/* Does that entry. Returns its enum entry_type, or -1. */
	int (*perform)(struct task *task);
	/* Optional: closes what `state` holds open on the target. May be called again. */
	void (*release)(struct task *task);
	/* Optional: frees the rest of `state`, even after a failed open. */
	void (*close)(struct task *task);
};

extern const struct workload workload_extract, workload_copy, workload_read, workload_delete,
	workload_spool, workload_command;

/* Call task_close() whatever the result. */
int task_open(struct task *task, const struct workload *workload);
/* Lets go of the target, but not of a decoded archive: freeing that is too slow for the clock. */
void task_release(struct task *task, const struct workload *workload);
void task_close(struct task *task, const struct workload *workload);

/* For the workloads: */
int task_open_root(struct task *task, enum root_mode mode);
/* `keep` is the default for tree_preserve; KEEP_AS_TAR is what `tar xpf` keeps for this user. */
#define KEEP_AS_TAR (~0U)
int task_options(const struct task *task, unsigned keep, struct source_options *reading,
		 struct writer_options *writing);
/* more() and perform() for one that writes `source` through `writer`. */
int transfer_more(struct task *task);
int transfer_entry(struct task *task);

#endif
