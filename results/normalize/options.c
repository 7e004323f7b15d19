/* The names, defaults and units are those of fio's options.c and parse.c. */
#include "results/normalize/options.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
	MAX_SETTINGS = 1000 /* more than fio has, so that a damaged file cannot take long */
};

struct option_rule {
	const char *name, *alias;
	enum setting_kind kind;
	const char *fallback; /* fio's default */
	double seconds;	      /* for a time: what a bare 1 stands for */
};

/* Any other option is a SETTING_METHOD whose default is not known. */
static const struct option_rule rules[] = {
	{ "rw", "readwrite", SETTING_WORK, .fallback = "read" },
	{ "bs", "blocksize", SETTING_WORK, .fallback = "4k" },
	{ "bsrange", "blocksize_range", .kind = SETTING_WORK },
	{ "bssplit", NULL, .kind = SETTING_WORK },
	{ "size", NULL, .kind = SETTING_WORK },
	{ "io_size", "io_limit", .kind = SETTING_WORK },
	{ "number_ios", NULL, SETTING_WORK, .fallback = "0" },
	{ "nrfiles", "nr_files", SETTING_WORK, .fallback = "1" },
	{ "filesize", NULL, .kind = SETTING_WORK },
	{ "numjobs", NULL, SETTING_WORK, .fallback = "1" },
	{ "loops", NULL, SETTING_WORK, .fallback = "1" },
	{ "rwmixread", NULL, SETTING_WORK, .fallback = "50" },
	{ "rwmixwrite", NULL, SETTING_WORK, .fallback = "50" },
	{ "percentage_random", NULL, SETTING_WORK, .fallback = "100" },
	{ "random_distribution", NULL, SETTING_WORK, .fallback = "random" },
	{ "sync", NULL, SETTING_WORK, .fallback = "0" },
	{ "fsync", NULL, SETTING_WORK, .fallback = "0" },
	{ "fdatasync", NULL, SETTING_WORK, .fallback = "0" },
	{ "end_fsync", NULL, SETTING_WORK, .fallback = "0" },
	{ "fsync_on_close", NULL, SETTING_WORK, .fallback = "0" },
	{ "verify", NULL, SETTING_WORK, .fallback = "0" },
	{ "read_iolog", NULL, .kind = SETTING_WORK },
	{ "tree_data", NULL, SETTING_WORK, .fallback = "real" },
	{ "tree_settle", NULL, SETTING_WORK, .fallback = "syncfs" },
	{ "tree_shared", NULL, SETTING_METHOD, .fallback = "0" },
	{ "tree_trace", NULL, SETTING_METHOD, .fallback = "none" },
	{ "tree_placement", NULL, .kind = SETTING_METHOD },
	{ "iodepth", NULL, SETTING_METHOD, .fallback = "1" },
	{ "iodepth_batch", "iodepth_batch_submit", SETTING_METHOD, .fallback = "1" },
	{ "iodepth_batch_complete_min", "iodepth_batch_complete", SETTING_METHOD, .fallback = "1" },
	{ "direct", NULL, SETTING_METHOD, .fallback = "0" },
	{ "buffered", NULL, SETTING_METHOD, .fallback = "1" },
	{ "invalidate", NULL, SETTING_METHOD, .fallback = "1" },
	{ "overwrite", NULL, SETTING_METHOD, .fallback = "0" },
	{ "offset", "fileoffset", SETTING_METHOD, .fallback = "0" },
	{ "ba", "blockalign", .kind = SETTING_METHOD },
	{ "mem", "iomem", SETTING_METHOD, .fallback = "malloc" },
	{ "thread", NULL, SETTING_METHOD, .fallback = "0" },
	{ "time_based", NULL, SETTING_METHOD, .fallback = "0" },
	{ "norandommap", NULL, SETTING_METHOD, .fallback = "0" },
	{ "gtod_reduce", NULL, SETTING_METHOD, .fallback = "0" },
	{ "rate", NULL, SETTING_METHOD, .fallback = "0" },
	{ "rate_iops", NULL, SETTING_METHOD, .fallback = "0" },
	{ "runtime", "timeout", SETTING_METHOD, "0", 1 },
	{ "ramp_time", NULL, SETTING_METHOD, "0", 1 },
	{ "steadystate", "ss", .kind = SETTING_METHOD },
	{ "steadystate_duration", "ss_dur", SETTING_METHOD, "0", 1 },
	{ "steadystate_ramp_time", "ss_ramp", SETTING_METHOD, "0", 1 },
	{ "thinktime", NULL, SETTING_METHOD, "0", 1e-6 },
	{ "thinktime_spin", NULL, SETTING_METHOD, "0", 1e-6 },
	{ "latency_target", NULL, SETTING_METHOD, "0", 1e-6 },
	{ "latency_window", NULL, SETTING_METHOD, "0", 1e-6 },
	{ "startdelay", NULL, SETTING_ORDER, "0", 1 },
	{ "log_window_value", "log_max_value", .kind = SETTING_METHOD },
	{ "stonewall", "wait_for_previous", SETTING_ORDER, .fallback = "0" },
	{ "wait_for", NULL, .kind = SETTING_ORDER },
	{ "other_jobs", NULL, SETTING_ORDER, .fallback = "0" }, /* not fio's: see group_jobs() */
};

/* Names of things, seeds, and what only changes fio's output or its handling of errors. */
static const char *const not_identity[] = {
	"name",
	"description",
	"filename",
	"filename_format",
	"unique_filename",
	"directory",
	"opendir",
	"tree_name",
	"tree_host",
	"tree_output",
	"tree_done",
	"tree_setup_from",
	"tree_start_folder",
	"tree_time_syncs",
	"tree_stats",
	"tree_times",
	"replay_redirect",
	"*seed",
	"*randrepeat",
	"write_*log",
	"log_*",
	"per_job_logs",
	"*avgtime",
	"*percentile_list",
	"*_percentiles",
	"group_reporting",
	"new_group",
	"unified_rw_reporting",
	"significant_figures",
	"unit_base",
	"disk_util",
	"clocksource",
	"*_clock_id",
	"exitall_on_error",
	"exit_what",
	"error_dump",
	"allow_mounted_write",
};

static struct option_rule rule_of(const char *name)
{
	for (const struct option_rule *rule = rules; rule < rules + COUNT_OF(rules); rule++)
		if (!strcmp(name, rule->name) || (rule->alias && !strcmp(name, rule->alias)))
			return *rule;
	return (struct option_rule){ name, .kind = starts_with(name, "tree_") ? SETTING_WORK
									      : SETTING_METHOD };
}

const char *option_name(const char *name)
{
	return rule_of(name).name;
}

/* fio prints strings, but a tool that rewrote the JSON may have made numbers of them. */
static const char *value_text(struct json_object *value)
{
	return as_string(value) || !isnan(as_number(value)) ? json_object_get_string(value) : NULL;
}

static const char *option_in(struct json_object *options, const struct option_rule *rule)
{
	const char *value = value_text(member(options, rule->name));

	return value || !rule->alias ? value : value_text(member(options, rule->alias));
}

const char *record_option(const struct job_record *record, const char *name)
{
	struct option_rule rule = rule_of(name);
	const char *value = option_in(record->options, &rule);

	return value ? value : option_in(record->global_options, &rule);
}

bool record_has(const struct job_record *record, const char *name)
{
	const char *value = record_option(record, name);

	return value && strcmp(value, "0") != 0;
}

double record_clones(const struct job_record *record)
{
	const char *numjobs = record_option(record, "numjobs");

	return numjobs ? fmin(fmax(1, strtod(numjobs, NULL)), MAX_JOBS) : 1;
}

/* These two return what the unit multiplies by. */

static double time_unit(const char *unit, double bare)
{
	static const struct {
		const char *start;
		double seconds;
	} units[] = { { "us", 1e-6 }, { "ms", 1e-3 }, { "s", 1 },
		      { "m", 60 },    { "h", 3600 },  { "d", 86400 } };

	for (size_t i = 0; i < COUNT_OF(units); i++)
		if (!strncasecmp(unit, units[i].start, strlen(units[i].start)))
			return units[i].seconds;
	return bare;
}

/* To fio, k and kb are 1024, and ki and kib are 1000. */
static double size_unit(const char *unit)
{
	static const char prefixes[] = "kmgtp";
	const char *prefix = *unit ? strchr(prefixes, tolower((unsigned char)*unit)) : NULL;

	if (!prefix)
		return 1;
	return pow(tolower((unsigned char)unit[1]) == 'i' ? 1000 : 1024,
		   (double)(prefix - prefixes + 1));
}

/* NAN unless the text starts with a digit. */
static double leading_number(const char *text, const struct option_rule *rule, bool *is_whole_text)
{
	char *unit;
	double number = strtod(text, &unit);
	const char *letters = rule->seconds > 0 ? "usecminhorday" : "kmgtpibKMGTPIB";

	*is_whole_text = isdigit((unsigned char)*text) && !unit[strspn(unit, letters)];
	if (!isdigit((unsigned char)*text))
		return NAN;
	return number * (rule->seconds > 0 ? time_unit(unit, rule->seconds) : size_unit(unit));
}

double record_time_ms(const struct job_record *record, const char *name)
{
	const char *text = record_option(record, name);
	struct option_rule rule = rule_of(name);
	bool is_number;
	double seconds = leading_number(text ? text : "0", &rule, &is_number);

	return is_number ? seconds * 1000 : NAN;
}

/* "gen:source,entries=9" for "gen:source,seed=4,entries=9". */
static const char *without_seed(struct arena *arena, const char *recipe)
{
	const char *seed = strstr(recipe, ",seed=");

	if (!seed || !starts_with(recipe, "gen:"))
		return recipe;
	return arena_printf(arena, "%.*s%s", (int)(seed - recipe), recipe,
			    strchrnul(seed + 1, ','));
}

static const char *engine_name(const char *engine)
{
	const char *slash = strrchr(engine, '/');

	if (slash)
		return slash + 1;
	return starts_with(engine, "external:") ? strchr(engine, ':') + 1 : engine;
}

struct work_option make_setting(struct arena *arena, const char *name, const char *value)
{
	struct option_rule rule = rule_of(name);
	struct work_option setting = { rule.name, *value ? value : "1", .kind = rule.kind };
	bool is_number;

	setting.number = leading_number(setting.value, &rule, &setting.is_number);
	if (setting.is_number)
		setting.key = arena_printf(arena, "%.15g", setting.number);
	else if (!strcmp(name, "ioengine"))
		setting.key = engine_name(value);
	else if (!strcmp(rule.name, "rw") && !strcmp(value, "readwrite"))
		setting.key = "rw";
	else
		setting.key = without_seed(arena, value);
	if (rule.fallback && setting.is_number)
		setting.is_default =
			setting.number == leading_number(rule.fallback, &rule, &is_number);
	else if (rule.fallback)
		setting.is_default = !strcmp(value, rule.fallback);
	return setting;
}

struct work_option default_setting(struct arena *arena, const char *name)
{
	const char *fallback = rule_of(name).fallback;

	if (fallback)
		return make_setting(arena, name, fallback);
	return (struct work_option){ name, .key = "", .number = NAN };
}

static const char *key_of(struct arena *arena, const struct job_record *record, const char *name)
{
	const char *value = record_option(record, name);

	return value ? make_setting(arena, name, value).key : default_setting(arena, name).key;
}

bool same_option(struct arena *arena, const struct job_record *one, const struct job_record *other,
		 const char *name)
{
	return !strcmp(key_of(arena, one, name), key_of(arena, other, name));
}

static bool is_identity(const char *name)
{
	for (size_t i = 0; i < COUNT_OF(not_identity); i++)
		if ((*not_identity[i] == '*' || *not_identity[i] == *name) &&
		    !fnmatch(not_identity[i], name, 0))
			return false;
	return true;
}

static bool is_declared(const char *name, const struct sentences *declared)
{
	for (size_t i = 0; declared && i < declared->count; i++)
		if (!strcmp(option_name(declared->items[i]), option_name(name)))
			return true;
	return false;
}

static void add_options(struct arena *arena, struct identity *identity, struct json_object *options,
			const struct sentences *declared)
{
	if (!json_object_is_type(options, json_type_object))
		return;
	json_object_object_foreach(options, name, value) {
		bool asked = is_declared(name, declared);
		struct work_option setting;

		if (!value_text(value) || (!asked && !is_identity(name)))
			continue;
		setting = make_setting(arena, name, value_text(value));
		if (asked && !setting.is_number)
			setting.key = setting.value;
		if (asked)
			setting.kind = SETTING_DECLARED;
		if (identity->count < MAX_SETTINGS)
			identity_set(arena, identity, &setting);
	}
}

struct identity *record_identity(struct arena *arena, const struct job_record *record,
				 const struct sentences *declared)
{
	const char *file = record_option(record, "filename");
	struct identity *identity;

	if (!record->options && !record->global_options)
		return NULL;
	identity = arena_alloc(arena, 1, sizeof(*identity));
	add_options(arena, identity, record->global_options, declared);
	add_options(arena, identity, record->options, declared);
	if (file && starts_with(file, "/dev/") && !starts_with(file, "/dev/shm/") &&
	    !is_declared("filename", declared))
		identity->device = file;
	return identity;
}
