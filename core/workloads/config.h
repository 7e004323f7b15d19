/* A job's options, as plain C. Texts are borrowed, and NULL where not set. */
#ifndef CORE_WORKLOADS_CONFIG_H
#define CORE_WORKLOADS_CONFIG_H

#include <stddef.h>
#include <stdint.h>

enum settle {
	SETTLE_SYNCFS,
	SETTLE_UMOUNT,
	SETTLE_NONE
};

/* The tree_ options, in the types that fio's parser stores. */
struct tree_options {
	char *name, *host, *source, *from, *preserve, *stats, *command, *prepare;
	unsigned data;	 /* enum tree_data */
	unsigned fsync;	 /* enum fsync_policy */
	unsigned settle; /* enum settle */
	unsigned trace;	 /* enum trace_level */
	unsigned decode_inline, scatter, shared, reclaim_seconds, files, files_per_folder;
	unsigned long long file_size;
};

struct config {
	struct tree_options tree;
	const char *job_name;
	const char *directory;
	size_t block_size;
	uint64_t entry_limit; /* 0 for none */
	unsigned job_index, jobs;
};

#endif
