/* Which of fio's own options work with a tree. The rest are refused, also ones yet to come. */
#include "engines/adapter/adapter.h"

/* clang-format off */
static const char *const working[] = {
	/* The job and its place among others */
	"name", "description", "ioengine", "directory", "bs", "number_ios", "numjobs", "thread",
	"stonewall", "new_group", "wait_for", "startdelay", "exitall", "exitall_on_error",
	"exit_what", "exec_prerun", "exec_postrun", "kb_base", "unit_base",
	/* Pace and limits */
	"rate_iops", "rate_process", "thinktime", "thinktime_spin", "thinktime_blocks",
	"max_latency",
	/* Who runs it, and where */
	"uid", "gid", "nice", "prio", "prioclass", "cpumask", "cpus_allowed", "cpus_allowed_policy",
	"numa_cpu_nodes", "numa_mem_policy", "cgroup", "cgroup_nodelete", "cgroup_weight", "lockmem",
	/* Reporting */
	"group_reporting", "unified_rw_reporting", "clat_percentiles", "lat_percentiles",
	"slat_percentiles", "percentile_list", "significant_figures", "disk_util", "disable_slat",
	"clocksource", "error_dump", "job_start_clock_id",
	/* Logs */
	"write_lat_log", "write_iops_log", "write_bw_log", "write_hist_log", "per_job_logs",
	"log_entries", "log_avg_msec", "log_hist_msec", "log_hist_coarseness", "log_max_value",
	"log_window_value", "log_prio", "log_compression", "log_compression_cpus",
	"log_store_compressed", "log_unix_epoch", "log_alternate_epoch",
	"log_alternate_epoch_clock_id", "bwavgtime", "iopsavgtime",
	/* Common in [global], and about offsets or fio's own files, of which there are none */
	"randrepeat", "allrandrepeat", "randseed", "norandommap", "softrandommap",
	"random_generator", "invalidate", "fadvise_hint", "allow_mounted_write",
	NULL
};
/* clang-format on */

static const struct advice {
	const char *option, *instead;
} advice[] = {
	{ "filename", "use directory and tree_name" },
	{ "size", "the tree's source decides the size" },
	{ "nrfiles", "use tree_source=gen:PROFILE,entries=N or tree_files" },
	{ "rw", "the engine decides the direction" },
	{ "runtime", "a job is one pass over a tree; number_ios ends it early" },
	{ "time_based", "a job is one pass over a tree" },
	{ "loops", "a job is one pass over a tree; fiotree-run repeats it" },
	{ "iodepth", "use numjobs" },
	{ "rate", "use rate_iops" },
	{ "fsync", "use tree_fsync" },
	{ "fdatasync", "use tree_fsync" },
	{ "fsync_on_close", "use tree_fsync" },
	{ "end_fsync", "use tree_settle" },
	{ "unlink", "use the delete engine" },
	{ NULL, "it would do nothing, or make a number false" },
};

static bool is_set(const struct thread_options *options, const struct fio_option *option)
{
	size_t index = (size_t)(option - fio_options);

	return (options->set_options[index / 64] >> index % 64) & 1;
}

static bool is_listed(const char *name)
{
	for (const char *const *known = working; *known; known++)
		if (!strcmp(*known, name))
			return true;
	return false;
}

static unsigned long long default_of(const struct fio_option *option)
{
	if (!option->def)
		return 0;
	for (const struct value_pair *pair = option->posval; pair->ival; pair++)
		if (!strcmp(pair->ival, option->def))
			return pair->oval;
	return strtoull(option->def, NULL, 10);
}

/* Job files often spell out defaults, such as direct=0 or verify=none. */
static bool changes_nothing(const struct thread_options *options, const struct fio_option *option)
{
	const void *value = (const char *)options + option->off1;

	if (!strcmp(option->name, "rw"))
		return options->td_ddir == job_direction();
	if (!strcmp(option->name, "fallocate"))
		return options->fallocate_mode == FIO_FALLOCATE_NONE;
	if (!option->off1 || option->off2 || option->cb)
		return false;
	switch (option->type) {
	case FIO_OPT_BOOL:
		return (*(const unsigned *)value != 0) == (default_of(option) != !!option->neg);
	case FIO_OPT_INT:
	case FIO_OPT_STR:
	case FIO_OPT_STR_SET:
		return *(const unsigned *)value == default_of(option);
	case FIO_OPT_STR_VAL_TIME:
		return !*(const unsigned long long *)value && !default_of(option);
	default:
		return false;
	}
}

int check_stock_options(struct thread_data *td, struct fault *fault)
{
	for (const struct fio_option *option = fio_options; option->name; option++) {
		const struct advice *hint = advice;

		if (!is_set(&td->o, option) || is_listed(option->name) ||
		    changes_nothing(&td->o, option))
			continue;
		while (hint->option && strcmp(hint->option, option->name) != 0)
			hint++;
		return fault_set(fault, EINVAL,
				 "the option '%s' does not work with this engine: %s", option->name,
				 hint->instead);
	}
	if (read_only && this_workload->direction != DIRECTION_READ)
		return fault_set(fault, EROFS, "this engine writes, and fio has --readonly");
	return 0;
}
