/* Hands the tree_ options to fio's parser, and takes a job's config from it. */
#include "engines/adapter/adapter.h"

#define LARGEST_BLOCK (1U << 30)

struct fio_option fio_tree_options[MOST_OPTIONS + 1];

void declare_options(void)
{
	const struct tree_option *option;

	for (size_t i = 0; i < MOST_OPTIONS && (option = tree_option_at(i)); i++) {
		struct fio_option *declared = &fio_tree_options[i];

		/* fio loads an engine once for each job, and adds to the table the first time. */
		if (declared->name)
			return;
		*declared = (struct fio_option){
			.name = option->name,
			.lname = option->name,
			.type = FIO_OPT_STR_STORE,
			.off1 = offsetof(struct engine_options, values) + i * sizeof(char *),
			.def = tree_option_preset(this_workload, option),
			.help = option->help,
			.category = FIO_OPT_C_ENGINE,
			.group = FIO_OPT_G_INVALID,
		};
		for (size_t word = 0; option->words && option->words[word]; word++)
			declared->posval[word].ival = option->words[word];
	}
}

static void set_option(struct config *config, const struct tree_option *option, const char *value,
		       struct fault *fault)
{
	char digits[24];
	long long number;

	/* Arithmetic, such as (100*4), is fio's to work out. */
	if (option->type != OPTION_TEXT && *value == '(' &&
	    !str_to_decimal(value, &number, 0, NULL, 0, 0)) {
		snprintf(digits, sizeof(digits), "%lld", number);
		value = digits;
	}
	config_set(config, option->name, value, fault);
}

int read_config(struct thread_data *td, struct config *config, struct fault *fault)
{
	char *const *values = ((struct engine_options *)td->eo)->values;

	config_init(config, this_workload);
	config->job_name = td->o.name;
	config->job_index = td->subjob_number;
	config->jobs = td->o.numjobs;
	config->entry_limit = td->o.number_ios;
	config->kb_base = td->o.kb_base;
	config->runtime_ns = td->o.timeout * 1000;
	config->ramp_ns = td->o.ramp_time * 1000;
	config->time_based = td->o.time_based;
	config->loops = td->o.loops;
	config->read_only = read_only;
	config->is_thread = td->o.use_thread;
	for (size_t i = 0; fio_tree_options[i].name; i++)
		if (values[i])
			set_option(config, tree_option_at(i), values[i], fault);
	/* A pause would not slow a command, but only make its lines seem late. */
	if (!this_workload->opaque) {
		config->entries_per_second = td->o.rate_iops[direction_for(config)];
		config->think_ns = td->o.thinktime * 1000ULL;
		config->think_spin_ns = td->o.thinktime_spin * 1000ULL;
		config->think_entries = td->o.thinktime_blocks ? td->o.thinktime_blocks : 1;
	}
	config->is_poisson = td->o.rate_process == RATE_PROCESS_POISSON;
	if (fio_option_is_set(&td->o, bs))
		config->block_size = td->o.bs[direction_for(config)];
	if (config->block_size > LARGEST_BLOCK)
		config_refuse(fault, "the option 'bs' can be 1 GiB at most");
	return config_check(config, fault);
}

/* fio takes a list with colons between, and gives its jobs the folders in turn. */
char *find_directory(const struct thread_data *td, unsigned job_index)
{
	const char *given = getenv("FIOTREE_DIR");
	char *list, *rest, *name, *directory;
	unsigned count = 0;

	if (!td->o.directory)
		return must(strdup(given ? given : "."));
	rest = list = must(strdup(td->o.directory));
	while ((name = get_next_str(&rest)) && count < job_index)
		count++;
	if (name || !count)
		directory = must(strdup(name ? name : list));
	else
		directory = find_directory(td, job_index % count);
	free(list);
	return directory;
}
