/* What a job will do to trees, told before it runs: for the planner and the verifier. */
#ifndef CORE_WORKLOADS_EFFECTS_H
#define CORE_WORKLOADS_EFFECTS_H

#include "core/sources/source.h"
#include "core/workloads/config.h"

/* What becomes of the tree that tree_name names. */
enum tree_fate {
	TREE_UNTOUCHED, /* it is only read */
	TREE_WRITTEN,	/* it equals `source`, or else the tree `from`, or else `folder` */
	TREE_ALTERED,	/* it keeps its names, sizes and content; modes too, unless `loses_modes` */
	TREE_UNKNOWN,	/* it may hold anything */
	TREE_REMOVED
};

/* Texts are the config's, or from the pool; NULL for none. */
struct effects {
	enum tree_fate fate;
	bool needs_tree;    /* the tree must be there at the start */
	const char *source; /* an archive or gen:PROFILE that the job writes, or is handed */
	/* `source` is tree_source, which a matrix may replace. Otherwise other options make it. */
	bool takes_source;
	const char *prepared; /* tree_prepare: extracted off the clock if the tree is missing */
	const char *from;     /* the name of another tree that it reads */
	const char *folder;   /* tree_source, where that is a folder that it reads */
	/* The option that sets the amount of work, and its value: what --scale multiplies. */
	const char *count_option;
	uint64_t count;
	uint64_t extra_entries, extra_bytes; /* that each job holds at most, beside its tree */

	enum tree_data data; /* what the files of a written tree hold */
	bool loses_modes;    /* they are not the source's */
	bool replaces_files; /* at any moment, each file is wholly old or wholly new */
	bool has_setup;	     /* it warms the caches before its clock, unless that is done apart: see
				setup.h */
	bool replaces_mix_files; /* those of earlier mixes go, and `marked` counts its own */
	/* number_ios or runtime may end it early; the side file then has `stopped_by`. */
	bool may_stop_early;
};

struct effects effects_of(const struct config *config);

struct space_need {
	uint64_t inodes, bytes, bytes_in_4k_blocks;
};

/*
 * What all jobs of one host add to the target. `tree` sums up what they write (`source`, `from`
 * or `prepared`); NULL if that is nothing, or not known. A job that may stop early counts as 0.
 */
struct space_need effects_need(const struct config *config, const struct tree_summary *tree);

#endif
