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
	"max_latency", "runtime",
	/* Checked against the workload, in read_config() and below */
	"time_based", "loops", "ramp_time", "steadystate", "steadystate_duration",
	"steadystate_ramp_time", "steadystate_check_interval",
	/* Who runs it, and where */
	"uid", "gid", "nice", "prio", "prioclass", "cpumask", "cpus_allowed", "cpus_allowed_policy",
	"numa_cpu_nodes", "numa_mem_policy", "cgroup", "cgroup_nodelete", "cgroup_weight", "lockmem",
	/* Reporting */
	"group_reporting", "unified_rw_reporting", "clat_percentiles", "lat_percentiles",
	"slat_percentiles", "percentile_list", "significant_figures", "disk_util", "disable_slat",
	"stats", "clocksource", "error_dump", "job_start_clock_id",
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
	{ "filesize", "use tree_file_size, or size= in a generated tree" },
	{ "nrfiles", "use tree_source=gen:PROFILE,entries=N or tree_files" },
	{ "rw", "the engine decides the direction" },
	{ "iodepth", "use numjobs" },
	{ "direct", "files go through the page cache, as those of the real tools do" },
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

static bool is_zero(const struct thread_options *options, unsigned offset)
{
	return !offset || !*(const unsigned long long *)((const char *)options + offset);
}

/* Job files often spell out defaults, such as direct=0, or undo an inherited value with one. */
static bool changes_nothing(const struct thread_options *options, const struct fio_option *option,
			    enum direction direction)
{
	static const enum td_ddir directions[] = { TD_DDIR_READ, TD_DDIR_WRITE, TD_DDIR_TRIM };
	const void *value = (const char *)options + option->off1;

	if (!strcmp(option->name, "rw"))
		return options->td_ddir == directions[direction];
	if (!strcmp(option->name, "fallocate"))
		return options->fallocate_mode == FIO_FALLOCATE_NONE;
	if (!option->off1)
		return false;
	switch (option->type) {
	case FIO_OPT_BOOL:
		return (*(const unsigned *)value != 0) == (default_of(option) != !!option->neg);
	case FIO_OPT_INT:
	case FIO_OPT_STR:
	case FIO_OPT_STR_SET:
		return !option->off2 && !option->cb &&
		       *(const unsigned *)value == default_of(option);
	case FIO_OPT_ULL:
	case FIO_OPT_STR_VAL:
	case FIO_OPT_STR_VAL_TIME:
	case FIO_OPT_STR_VAL_ZONE:
		return is_zero(options, option->off1) && is_zero(options, option->off2) &&
		       is_zero(options, option->off3) && !default_of(option);
	default:
		return false;
	}
}

/* The value that undoes the option in a job's section; NULL if there may be none. */
static const char *harmless_value(const struct fio_option *option, enum direction direction)
{
	static const char *const direction_words[] = { "read", "write", "trim" };

	if (!strcmp(option->name, "rw"))
		return direction_words[direction];
	if (!strcmp(option->name, "fallocate"))
		return "none";
	if (option->type == FIO_OPT_STR_SET || !strcmp(option->name, "size") ||
	    !strcmp(option->name, "rate"))
		return "0";
	return option->off1 && !option->off2 && !option->cb ? option->def : NULL;
}

static void refuse(struct buffer *reasons, const char *name, const char *why, const char *value)
{
	if (buffer_printf(reasons, OPTION_REFUSED "%s", name, why) ||
	    (value ? buffer_printf(reasons, " (%s=%s undoes it)\n", name, value)
		   : buffer_printf(reasons, "\n")))
		must(NULL);
}

void refuse_stock_options(struct thread_data *td, const struct config *config,
			  struct buffer *reasons)
{
	const enum direction direction = config_direction(config);

	for (const struct fio_option *option = fio_options; option->name; option++) {
		const struct advice *hint = advice;

		if (!is_set(&td->o, option) || is_listed(option->name) ||
		    changes_nothing(&td->o, option, direction))
			continue;
		while (hint->option && strcmp(hint->option, option->name) != 0)
			hint++;
		refuse(reasons, option->name, hint->instead, harmless_value(option, direction));
	}
	if (td->ss.dur && !this_workload->restart)
		refuse(reasons, "steadystate", ONE_PASS_ONLY, NULL);
	else if (td->ss.dur && (td->ss.state & FIO_SS_BW))
		refuse(reasons, "steadystate", "many entries move no bytes; use iops or iops_slope",
		       NULL);
	if (read_only && direction != DIRECTION_READ)
		refuse(reasons, "--readonly", "this job writes", NULL);
}
