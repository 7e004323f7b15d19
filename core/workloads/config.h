/* A job's options, parsed and checked in one way for the engines and the runner. */
#ifndef CORE_WORKLOADS_CONFIG_H
#define CORE_WORKLOADS_CONFIG_H

#include <stdalign.h>

#include "base/words.h"
#include "core/side/side.h"
#include "core/sources/quantity.h"

struct workload;

/* The tree_ options that several workloads use. Texts are borrowed, and NULL where not set. */
struct tree_options {
	const char *name, *host, *source, *from, *preserve, *stats, *times, *command, *prepare;
	const char *script, *prepare_script, *env, *output, *done, *start_folder;
	const char *setup_to, *setup_from;
	unsigned data;	 /* enum tree_data */
	unsigned fsync;	 /* enum fsync_policy */
	unsigned settle; /* enum settle */
	unsigned trace;	 /* enum trace_level */
	unsigned decode_inline, scatter, shared, time_syncs;
	uint64_t reclaim_seconds, files, files_per_folder, seed;
	struct range file_size;
};

struct config {
	const struct workload *workload;
	struct tree_options tree;
	/* The struct that the workload's own options are offsets into. */
	alignas(uint64_t) char own[128];

	/* From fio's own options. */
	uint64_t jobs;
	uint64_t entry_limit;	      /* number_ios; 0 for none */
	uint64_t runtime_ns, ramp_ns; /* 0 for none */
	uint64_t loops, kb_base;
	unsigned time_based;

	/* Known only inside fio. */
	const char *job_name;
	const char *directory;
	size_t block_size;
	unsigned job_index;
	uint64_t entries_per_second;			 /* rate_iops; 0 for no limit */
	uint64_t think_ns, think_spin_ns, think_entries; /* thinktime, its spin and its blocks */
	bool is_poisson, read_only, is_thread;
};

enum option_type {
	OPTION_TEXT,   /* const char * */
	OPTION_CHOICE, /* unsigned: the position of the word in `words` */
	OPTION_SWITCH, /* unsigned: 0 or 1 */
	OPTION_NUMBER, /* uint64_t from `least` to `most`, with fio's suffixes */
	OPTION_RANGE,  /* struct range: one such number, or two as 1k-64k */
	OPTION_TIME    /* uint64_t nanoseconds */
};

/* Lists of these end with a NULL name. */
struct tree_option {
	const char *name;
	enum option_type type;
	size_t offset;
	const char *preset; /* the default, as a user would write it; or NULL */
	const char *help;
	const char *const *words; /* ends with NULL */
	uint64_t least, most;
};
#define OPTION_WORDS(...) .words = ((const char *const[]){ __VA_ARGS__, NULL })

/* All tree_ options of all workloads, for `index` from 0; NULL after the last. */
const struct tree_option *tree_option_at(size_t index);
const char *tree_option_preset(const struct workload *workload, const struct tree_option *option);
/* Where its value is kept; NULL for another workload's option. */
void *tree_option_place(struct config *config, const struct tree_option *option);

/*
 * The checked config of a job whose options are NAME=VALUE or NAME; the last of a name wins, and
 * those of fio's that `struct config` lacks are passed over. The fault names all that is wrong.
 */
int config_parse(struct config *config, const struct workload *workload,
		 const struct words *options, struct fault *fault);

/* Its three steps. The last two add to `fault`, with config_refuse(). */
void config_init(struct config *config, const struct workload *workload);
int config_set(struct config *config, const char *name, const char *value, struct fault *fault);
int config_check(const struct config *config, struct fault *fault);
/* Like fault_set(), but keeps earlier reasons. */
int config_refuse(struct fault *fault, const char *format, ...) FORMAT_AT(2);

/* With this in fio's environment, the engines check their jobs' options and end fio with 0 or 1. */
#define CHECK_ONLY_VARIABLE "FIOTREE_CHECK_ONLY"

/* With this one, they shorten fio's start. Only for a local fio with no job of another engine. */
#define QUICK_START_VARIABLE "FIOTREE_QUICK_START"

#define OPTION_REFUSED "the option '%s' does not work with this engine: "
#define ONE_PASS_ONLY "it makes one pass over a tree"

/* Whether several jobs work in one tree. */
static inline bool config_shares_tree(const struct config *config)
{
	return config->tree.shared && config->jobs > 1;
}

#endif
