/* The tree_ options. Every engine accepts all of them, so one set of overrides serves all jobs. */
#include <string.h>

#include "core/workloads/workload.h"

#define AT(field) offsetof(struct config, tree.field)
#define MOST_FILES 1000000000

static const struct tree_option common[] = {
	{ "tree_name", OPTION_TEXT, AT(name), "fiotree",
	  .help = "Name of the tree inside 'directory': one path component" },
	{ "tree_source", OPTION_TEXT, AT(source), NULL,
	  .help = "extract: an archive, or gen:PROFILE[,entries=N][,seed=N] (default gen:source); "
		  "copy: a folder" },
	{ "tree_from", OPTION_TEXT, AT(from), NULL,
	  .help = "copy: the name of another tree in 'directory'; wins over tree_source" },
	{ "tree_data", OPTION_CHOICE, AT(data), "real",
	  "What files hold: the source's bytes, seeded bytes, or nothing (read only stats)",
	  OPTION_WORDS("real", "synthetic", "none") },
	{ "tree_decode", OPTION_CHOICE, AT(decode_inline), "before",
	  "When an archive is decompressed: off the clock, or on it as tar zxf does",
	  OPTION_WORDS("before", "inline") },
	{ "tree_preserve", OPTION_TEXT, AT(preserve), NULL,
	  .help = "Attributes to keep, from mode,times,owner,xattr, or none (default: what "
		  "tar xpf keeps for this user)" },
	{ "tree_fsync", OPTION_CHOICE, AT(fsync), "none",
	  "What is fsynced: each file before its close, the folder after each change, or both",
	  OPTION_WORDS("none", "file", "dir", "all") },
	{ "tree_settle", OPTION_CHOICE, AT(settle), "syncfs",
	  "The last timed step, shown as sync latency: sync the filesystem, also unmount it, or "
	  "leave deferred work untimed",
	  .words = settle_names },
	{ "tree_stats", OPTION_TEXT, AT(stats), NULL,
	  .help = "Path of a JSON side file: work and settle time, CPU, calls, device counters" },
	{ "tree_times", OPTION_TEXT, AT(times), NULL,
	  .help = "Path of a binary file for the time at which each entry was done" },
	{ "tree_trace", OPTION_CHOICE, AT(trace), "none",
	  "Block requests to trace for the side file: kinds of write, or every request's sector",
	  OPTION_WORDS("none", "writes", "seeks") },
	{ "tree_placement", OPTION_CHOICE, AT(scatter), "together",
	  "Where new folders go: near their parent, or spread over the block groups (ext2, ext4)",
	  OPTION_WORDS("together", "scattered") },
	{ "tree_reclaim", OPTION_NUMBER, AT(reclaim_seconds), "0",
	  "delete: seconds to wait, as part of settling, for the space to come back",
	  .most = 3600 },
	{ "tree_host", OPTION_TEXT, AT(host), NULL,
	  .help = "HOST in the .HOST.N suffix of trees and side files (default: the host name)" },
	{ "tree_start_folder", OPTION_TEXT, AT(start_folder), NULL,
	  .help = "A shared folder with an empty file for each tree_host, to start them together" },
	{ "tree_shared", OPTION_SWITCH, AT(shared), "0",
	  .help = "The jobs of a numjobs work in one tree" },
	{ "tree_files", OPTION_NUMBER, AT(files), "10000",
	  "spool: files that each job writes; mix: messages, files at the start, or files in a package",
	  .least = 1, .most = MOST_FILES },
	{ "tree_file_size", OPTION_RANGE, AT(file_size), "2048",
	  "Bytes in each file, or a range such as 1k-64k", .most = LARGEST_FILE },
	{ "tree_files_per_folder", OPTION_NUMBER, AT(files_per_folder), "100",
	  "spool: files in each folder", .least = 1, .most = MOST_FILES },
	{ "tree_seed", OPTION_NUMBER, AT(seed), "1",
	  "meta, mix: the seed of the random order and choices", .most = UINT64_MAX },
	{ "tree_command", OPTION_TEXT, AT(command), NULL,
	  .help = "command: what sh -c runs inside the tree" },
	{ "tree_script", OPTION_TEXT, AT(script), NULL,
	  .help = "command: tree_command with %XX escapes, such as %3B for a semicolon" },
	{ "tree_prepare_script", OPTION_TEXT, AT(prepare_script), NULL,
	  .help = "command: runs first, off the clock; with %XX escapes" },
	{ "tree_env", OPTION_TEXT, AT(env), NULL,
	  .help = "command: its variables, as NAME=VALUE with spaces between; with %XX escapes" },
	{ "tree_output", OPTION_TEXT, AT(output), NULL,
	  .help = "command: path of a file for the start and end of what it prints" },
	{ "tree_done", OPTION_TEXT, AT(done), NULL,
	  .help = "command: path of a file for its lines in $FIOTREE_DONE" },
	{ "tree_time_syncs", OPTION_SWITCH, AT(time_syncs), "0",
	  .help = "command: trace its time in fsync and its kin; needs root" },
	{ "tree_prepare", OPTION_TEXT, AT(prepare), NULL,
	  .help = "A source to extract off the clock, if the tree is missing" },
	{ "tree_setup_to", OPTION_TEXT, AT(setup_to), NULL,
	  .help = "meta, mix: do only the work that is off the clock, and save its result in PATH.N" },
	{ "tree_setup_from", OPTION_TEXT, AT(setup_from), NULL,
	  .help = "meta, mix: start from what tree_setup_to saved, so that a cold cache stays cold" },
	{ 0 },
};

#define WORKLOAD_ADDRESS(name) &workload_##name,
const struct workload *const workloads[] = { EACH_WORKLOAD(WORKLOAD_ADDRESS) NULL };

const struct workload *workload_find(const char *name)
{
	const struct workload *const *row = workloads;

	while (*row && strcmp((*row)->name, name) != 0)
		row++;
	return *row;
}

const struct tree_option *tree_option_at(size_t index)
{
	const struct workload *const *next = workloads;

	for (const struct tree_option *option = common;; option = (*next++)->options) {
		for (; option && option->name; option++)
			if (!index--)
				return option;
		if (!*next)
			return NULL;
	}
}

const char *tree_option_preset(const struct workload *workload, const struct tree_option *option)
{
	const size_t length = strlen(option->name);

	for (const char *const *preset = workload->presets; preset && *preset; preset++)
		if (!strncmp(*preset, option->name, length) && (*preset)[length] == '=')
			return *preset + length + 1;
	return option->preset;
}

void *tree_option_place(struct config *config, const struct tree_option *option)
{
	for (const struct tree_option *own = config->workload->options; own && own->name; own++)
		if (own == option)
			return config->own + option->offset;
	for (const struct tree_option *known = common; known->name; known++)
		if (known == option)
			return (char *)config + option->offset;
	return NULL;
}
