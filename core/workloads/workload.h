/* A workload is a sequence of entries, each of which fio counts as one I/O. */
#ifndef CORE_WORKLOADS_WORKLOAD_H
#define CORE_WORKLOADS_WORKLOAD_H

#include "core/sources/backend.h"
#include "core/tree/abilities.h"
#include "core/workloads/effects.h"
#include "core/workloads/list.h"
#include "core/writer/writer.h"

struct interruption {
	bool (*is_wanted)(void *context);
	void *context;
};

/* What a job and its opaque workload tell each other. */
struct command_progress {
	int output_file, done_file; /* for save(); -1 for none */
	uint64_t lines;		    /* that $FIOTREE_DONE had when perform() returned */
	bool sees_each_line;	    /* a new line wakes perform() at once */
	bool is_cut_short;	    /* by `deadline_ns` */
	unsigned killed;	    /* processes that it left running when it ended by itself */
	char last_lines[400];	    /* that a failed command printed */
};

/* One job's share of a workload. */
struct task {
	const struct config *config;
	int directory;
	const char *tree_name, *from_name; /* with their suffix */
	struct fault *fault;
	struct calls *calls;
	struct interruption interruption;
	uint64_t deadline_ns;	  /* of `runtime`, for an entry that can be long; 0 for none */
	bool shared_tree_is_new;  /* job 0 has just made it */
	_Atomic uint64_t *shared; /* jobs + 1 zeroed counters that all jobs see */

	struct root root;
	struct source *source;
	struct writer writer;
	void *state; /* the workload's own, zeroed */

	const char *operation; /* optional: perform() names what it did, for latency by kind */
	uint64_t marked;       /* optional: entries that bear its mark now, for verify() */
	uint64_t bytes;
	uint64_t bytes_read;   /* the part of `bytes` that a workload which writes has read */
	bool has_warmed_cache; /* by listing or filling the tree before the clock */
	bool has_probed;
	unsigned target_lacks; /* enum keep */
	unsigned not_kept;     /* the part of that which the job has met */
	uint64_t skipped;      /* entries of a kind that the target lacks */
	uint64_t freed_bytes;  /* counted only with tree_reclaim */
	uint64_t child_user_ns, child_system_ns;
	struct command_progress command;
	const char *failure_reason; /* optional: the side file's error_reason */
};

#define NO_ENTRY ENTRY_TYPES

enum direction {
	DIRECTION_READ,
	DIRECTION_WRITE,
	DIRECTION_TRIM
};

/* One row of the table that the adapter, the planner and the verifier read. */
struct workload {
	const char *name;
	enum direction direction;
	/* Optional, where it depends on the options; see config_direction(). */
	enum direction (*direction_of)(const struct config *config);
	bool opaque;	/* it runs a command, whose entries, bytes and calls are unknown */
	bool can_share; /* several jobs may work in one tree */
	/* Optional: options that only it uses, as offsets into `config.own`. */
	const struct tree_option *options;
	/* Optional: its own defaults for the common options, as NAME=VALUE; ends with NULL. */
	const char *const *presets;
	/* Optional: config_refuse() for each thing that is wrong. Touches no file. */
	void (*check)(const struct config *config, struct fault *fault);
	/* For effects_of(). It may use the pool, since only the runner calls it. */
	void (*describe)(const struct config *config, struct effects *effects);
	/*
	 * Optional: checks what it left at the path `tree`, where `effects` cannot say. `marked` is
	 * the sum over that tree's jobs. 0 if right.
	 */
	int (*verify)(const struct config *config, const char *tree, uint64_t marked,
		      struct fault *fault);

	size_t state_size;
	/* Off the clock. */
	int (*open)(struct task *task);
	/* 1 if an entry follows; 0 if none does, after any closing work; -1 on failure. */
	int (*more)(struct task *task);
	/* Does that entry. Returns its enum entry_type, NO_ENTRY if it did none after all, or -1.
	 */
	int (*perform)(struct task *task);
	/*
	 * Optional: begins another pass after more() gave 0, for loops, time_based, ramp_time and
	 * steadystate. On the clock.
	 */
	int (*restart)(struct task *task);
	/* Optional: writes its own result files, off the clock, even after a failed open. */
	void (*save)(struct task *task);
	/* Optional: closes what `state` holds open on the target. May be called again. */
	void (*release)(struct task *task);
	/* Optional: frees the rest of `state`, even after a failed open. */
	void (*close)(struct task *task);
};

#define WORKLOAD_DECLARATION(name) extern const struct workload workload_##name;
EACH_WORKLOAD(WORKLOAD_DECLARATION)
/* Ends with NULL. */
extern const struct workload *const workloads[];
/* By its name, such as "extract"; or NULL. */
const struct workload *workload_find(const char *name);

static inline enum direction config_direction(const struct config *config)
{
	const struct workload *workload = config->workload;

	return workload->direction_of ? workload->direction_of(config) : workload->direction;
}

/* Call task_close() whatever the result. */
int task_open(struct task *task, const struct workload *workload);
/* Lets go of the target, but not of a decoded archive: freeing that is too slow for the clock. */
void task_release(struct task *task, const struct workload *workload);
void task_close(struct task *task, const struct workload *workload);

/* Adds `base` to `name`, with the suffix .HOST.N where jobs or hosts need names of their own. */
int name_for_job(struct buffer *name, const struct config *config, const char *base,
		 const char *host, bool on_server, bool shared);

/* For the workloads: */
int task_open_root(struct task *task, enum root_mode mode);
/* Before that: extracts tree_prepare, if the tree is missing. */
int task_prepare_tree(struct task *task);
/* Once the root is open: finds which of `wanted` (enum keep) the target lacks. */
int task_probe_target(struct task *task, unsigned wanted);
/* Opens `writer` for `source`, with the attributes that the target can keep. */
int task_open_writer(struct task *task, struct writer_options *writing, unsigned kinds);
/* `keep` is the default for tree_preserve; KEEP_AS_TAR is what `tar xpf` keeps for this user. */
#define KEEP_AS_TAR (~0U)
unsigned config_keep(const struct config *config, unsigned keep);
/* tree_source, or its default. */
const char *config_source(const struct config *config);
int task_options(const struct task *task, unsigned keep, struct source_options *reading,
		 struct writer_options *writing);
/* more() and perform() for one that writes `source` through `writer`. */
int transfer_more(struct task *task);
int transfer_entry(struct task *task);

#endif
