#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/workloads/workload.h"

#define AT(field) offsetof(struct config, field)

/* Those of fio's own options that change what a job does to its tree. */
static const struct tree_option stock[] = {
	{ "numjobs", OPTION_NUMBER, AT(jobs), .least = 1, .most = UINT32_MAX },
	{ "number_ios", OPTION_NUMBER, AT(entry_limit), .most = INT64_MAX },
	{ "loops", OPTION_NUMBER, AT(loops), .most = UINT32_MAX },
	{ "kb_base", OPTION_NUMBER, AT(kb_base), .least = 1000, .most = 1024 },
	{ "runtime", OPTION_TIME, .offset = AT(runtime_ns) },
	{ "timeout", OPTION_TIME, .offset = AT(runtime_ns) },
	{ "ramp_time", OPTION_TIME, .offset = AT(ramp_ns) },
	{ "time_based", OPTION_SWITCH, .offset = AT(time_based) },
	{ 0 },
};

int config_refuse(struct fault *fault, const char *format, ...)
{
	size_t used = fault->code ? strlen(fault->text) : 0;
	char reason[sizeof(fault->text)];
	va_list values;

	va_start(values, format);
	vsnprintf(reason, sizeof(reason), format, values);
	va_end(values);
	if (!used)
		return fault_set(fault, EINVAL, "%s", reason);
	snprintf(fault->text + used, sizeof(fault->text) - used, "; %.*s",
		 (int)(sizeof(reason) - sizeof("; ")), reason);
	return -1;
}

static int read_choice(const struct tree_option *option, const char *value, unsigned *choice,
		       struct fault *fault)
{
	char words[256] = "";
	size_t used = 0;

	for (unsigned i = 0; option->words[i]; i++) {
		if (!strcmp(option->words[i], value)) {
			*choice = i;
			return 0;
		}
		if (used < sizeof(words))
			used += (size_t)snprintf(words + used, sizeof(words) - used, "%s%s",
						 i ? ", " : "", option->words[i]);
	}
	return config_refuse(fault, "%s=%s: give one of %s", option->name, value, words);
}

static int read_number(const struct config *config, const struct tree_option *option,
		       const char *value, void *place, struct fault *fault)
{
	const bool takes_range = option->type == OPTION_RANGE;
	struct range range;
	const char *end = range_parse(value, config->kb_base, &range);

	if (!end || *end || (!takes_range && range.least != range.most) ||
	    range.least < option->least || range.most > option->most)
		return config_refuse(fault,
				     "%s=%s: give a whole number from %" PRIu64 " to %" PRIu64 "%s",
				     option->name, value, option->least, option->most,
				     takes_range ? ", or a range such as 1k-64k" : "");
	if (takes_range)
		*(struct range *)place = range;
	else
		*(uint64_t *)place = range.least;
	return 0;
}

static int read_value(struct config *config, const struct tree_option *option, const char *value,
		      void *place, struct fault *fault)
{
	switch (option->type) {
	case OPTION_TEXT:
		*(const char **)place = value;
		return 0;
	case OPTION_CHOICE:
		return read_choice(option, value, place, fault);
	case OPTION_SWITCH:
		*(unsigned *)place = strcmp(value, "0") != 0;
		if (!*value || !strcmp(value, "0") || !strcmp(value, "1"))
			return 0;
		return config_refuse(fault, "%s=%s: give 0 or 1", option->name, value);
	case OPTION_TIME:
		if (duration_parse(value, place))
			return 0;
		return config_refuse(fault, "%s=%s: give a time such as 30, 500ms or 2m",
				     option->name, value);
	default:
		return read_number(config, option, value, place, fault);
	}
}

/* Another workload's option is checked, and then dropped. */
static int set_option(struct config *config, const struct tree_option *option, const char *value,
		      struct fault *fault)
{
	void *place = tree_option_place(config, option);
	struct range dropped;

	return read_value(config, option, value, place ? place : &dropped, fault);
}

void config_init(struct config *config, const struct workload *workload)
{
	const struct tree_option *option;
	struct fault unused = { 0 };

	*config = (struct config){ .workload = workload,
				   .jobs = 1,
				   .loops = 1,
				   .kb_base = 1024,
				   .block_size = DEFAULT_BLOCK_SIZE };
	for (size_t i = 0; (option = tree_option_at(i)); i++)
		if (tree_option_preset(workload, option))
			set_option(config, option, tree_option_preset(workload, option), &unused);
}

int config_set(struct config *config, const char *name, const char *value, struct fault *fault)
{
	const struct tree_option *option;

	for (size_t i = 0; (option = tree_option_at(i)); i++)
		if (!strcmp(option->name, name))
			return set_option(config, option, value, fault);
	for (option = stock; option->name; option++)
		if (!strcmp(option->name, name))
			return read_value(config, option, value, (char *)config + option->offset,
					  fault);
	return starts_with(name, "tree_") ? config_refuse(fault, "there is no option %s", name) : 0;
}

static void check_name(const char *option, const char *name, struct fault *fault)
{
	struct fault cause = { 0 };

	if (name && root_check_name(option, name, &cause))
		config_refuse(fault, "%s", cause.text);
}

static void check_repeating(const struct config *config, struct fault *fault)
{
	const struct {
		const char *name;
		bool is_set;
		int harmless;
	} options[] = { { "time_based", config->time_based, 0 },
			{ "loops", config->loops > 1, 1 },
			{ "ramp_time", config->ramp_ns > 0, 0 } };

	for (size_t i = 0; !config->workload->restart && i < COUNT_OF(options); i++)
		if (options[i].is_set)
			config_refuse(fault, OPTION_REFUSED ONE_PASS_ONLY " (%s=%d undoes it)",
				      options[i].name, options[i].name, options[i].harmless);
}

int config_check(const struct config *config, struct fault *fault)
{
	const struct workload *workload = config->workload;
	const struct tree_options *tree = &config->tree;
	struct fault cause = { 0 };
	unsigned keep;

	check_name("tree_name", tree->name, fault);
	check_name("tree_from", tree->from, fault);
	check_name("tree_host", tree->host, fault);
	if (tree->preserve && keep_parse(tree->preserve, &keep, &cause))
		config_refuse(fault, "%s", cause.text);
	if (config_shares_tree(config) && !workload->can_share)
		config_refuse(fault, "tree_shared: several %s jobs cannot share one tree",
			      workload->name);
	check_repeating(config, fault);
	if (workload->check)
		workload->check(config, fault);
	return fault->code ? -1 : 0;
}

int config_parse(struct config *config, const struct workload *workload,
		 const struct words *options, struct fault *fault)
{
	config_init(config, workload);
	/* It decides what the sizes mean, wherever it stands. */
	config_set(config, "kb_base", options_find(options, "kb_base", "1024"), fault);
	for (size_t i = 0; i < options->count; i++) {
		const char *option = options->item[i];
		const size_t length = strcspn(option, "=");
		const char *name = pool_printf("%.*s", (int)length, option);
		const struct words later = { options->item + i + 1, options->count - i - 1 };

		if (!options_find(&later, name, NULL))
			config_set(config, name, option + length + (option[length] == '='), fault);
	}
	return config_check(config, fault);
}
