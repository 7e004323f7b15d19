/* The tree_ options. Every engine accepts all of them, so one set of overrides serves all jobs. */
#include "engines/adapter/adapter.h"

#define OPTION(option, field, kind)                                                        \
	.name = "tree_" option, .lname = "tree_" option, .type = (kind),                   \
	.off1 = offsetof(struct engine_options, tree.field), .category = FIO_OPT_C_ENGINE, \
	.group = FIO_OPT_G_INVALID
#define VALUE(word, value, meaning)                                \
	{                                                          \
		.ival = (word), .oval = (value), .help = (meaning) \
	}

struct fio_option tree_option_table[] = {
	{ OPTION("name", name, FIO_OPT_STR_STORE), .def = "fiotree",
	  .help = "Name of the tree inside 'directory': one path component" },
	{ OPTION("source", source, FIO_OPT_STR_STORE),
	  .help = "extract: an archive, or gen:PROFILE[,entries=N][,seed=N] (default gen:source); "
		  "copy: a folder" },
	{ OPTION("from", from, FIO_OPT_STR_STORE),
	  .help = "copy: the name of another tree in 'directory'; wins over tree_source" },
	{ OPTION("data", data, FIO_OPT_STR), .def = "real", .help = "What files hold",
	  .posval = { VALUE("real", DATA_REAL, "The source's bytes"),
		      VALUE("synthetic", DATA_SYNTHETIC, "The source's sizes, with seeded bytes"),
		      VALUE("none", DATA_NONE, "Nothing; read only stats") } },
	{ OPTION("decode", decode_inline, FIO_OPT_STR), .def = "before",
	  .help = "When an archive is decompressed",
	  .posval = { VALUE("before", false, "Off the clock and off the target"),
		      VALUE("inline", true, "On the clock, as tar zxf does") } },
	{ OPTION("preserve", preserve, FIO_OPT_STR_STORE),
	  .help = "Attributes to keep, from mode,times,owner,xattr, or none (default: what "
		  "tar xpf keeps for this user)" },
	{ OPTION("fsync", fsync, FIO_OPT_STR), .def = "none", .help = "What is fsynced on the way",
	  .posval = { VALUE("none", FSYNC_NONE, "Nothing"),
		      VALUE("file", FSYNC_FILE, "Each file, before it is closed"),
		      VALUE("dir", FSYNC_DIR, "The folder, after each change in it"),
		      VALUE("all", FSYNC_ALL, "Both") } },
	{ OPTION("settle", settle, FIO_OPT_STR), .def = "syncfs",
	  .help = "The last timed step, shown as sync latency",
	  .posval = { VALUE("syncfs", SETTLE_SYNCFS, "Sync the filesystem"),
		      VALUE("umount", SETTLE_UMOUNT, "Sync it and unmount 'directory'"),
		      VALUE("none", SETTLE_NONE, "Leave deferred work untimed") } },
	{ OPTION("stats", stats, FIO_OPT_STR_STORE),
	  .help = "Path of a JSON side file: work and settle time, CPU, calls, device counters" },
	{ OPTION("trace", trace, FIO_OPT_STR), .def = "none",
	  .help = "Block requests to trace for the side file",
	  .posval = { VALUE("none", TRACE_NONE, "Only the device's counters"),
		      VALUE("writes", TRACE_WRITES, "Count sync, async and metadata writes"),
		      VALUE("seeks", TRACE_SEEKS, "Also follow every request's sector") } },
	{ OPTION("placement", scatter, FIO_OPT_STR), .def = "together",
	  .help = "Where new folders go on the disk",
	  .posval = { VALUE("together", false, "Where the filesystem likes: near their parent"),
		      VALUE("scattered", true, "Spread over the block groups (ext2 and ext4)") } },
	{ OPTION("reclaim", reclaim_seconds, FIO_OPT_INT), .def = "0", .maxval = 3600,
	  .help = "delete: seconds to wait, as part of settling, for the space to come back" },
	{ OPTION("host", host, FIO_OPT_STR_STORE),
	  .help = "HOST in the .HOST.N suffix of trees and side files (default: the host name)" },
	{ OPTION("shared", shared, FIO_OPT_BOOL), .def = "0",
	  .help = "spool, read, command: the jobs of a numjobs work in one tree" },
	{ OPTION("files", files, FIO_OPT_INT), .def = "10000", .minval = 1, .maxval = 1000000000,
	  .help = "spool: files that each job writes" },
	{ OPTION("file_size", file_size, FIO_OPT_STR_VAL), .def = "2048",
	  .help = "spool: bytes in each file" },
	{ OPTION("files_per_folder", files_per_folder, FIO_OPT_INT), .def = "100", .minval = 1,
	  .maxval = 1000000000, .help = "spool: files in each folder" },
	{ OPTION("command", command, FIO_OPT_STR_STORE),
	  .help = "command: what sh -c runs inside the tree" },
	{ OPTION("prepare", prepare, FIO_OPT_STR_STORE),
	  .help = "command: a source to extract off the clock, if the tree is missing" },
	{ .name = NULL },
};
