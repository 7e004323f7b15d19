#include "results/options.h"

#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/values.h"
#include "results/compare/request.h"

static const struct option long_options[] = {
	{ "format", required_argument, NULL, 'f' },
	{ "rows", required_argument, NULL, 'r' },
	{ "columns", required_argument, NULL, 'c' },
	{ "metric", required_argument, NULL, 'm' },
	{ "baseline", required_argument, NULL, 'b' },
	{ "fail-slower", required_argument, NULL, 'g' },
	{ "require", required_argument, NULL, 'q' },
	{ "title", required_argument, NULL, 't' },
	{ "repeats-needed", required_argument, NULL, 'n' },
	{ "under", required_argument, NULL, 'u' },
	{ "full", no_argument, NULL, 'F' },
	{ "samples", no_argument, NULL, 's' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ 0 },
};

static const char *list_formats(struct arena *arena)
{
	const char *names = "";

	for (const struct format *format = formats; format->name; format++)
		names = join(arena, names, ", ", format->name);
	return names;
}

static void print_help(struct arena *arena)
{
	int column = 0;

	printf("Usage:\n"
	       " fiotree-report [options] [LABEL=]PATH...\n"
	       " fiotree-report --samples [--format json|csv] [LABEL=]PATH...\n"
	       " fiotree-report --repeats-needed COMPARISONS [--under until|best]\n"
	       "\n"
	       "Compare fio results. A PATH is a result folder, a file of fio's JSON, a folder\n"
	       "of such files, or - for standard input. The files of one LABEL are repeats.\n"
	       "\n"
	       "Options:\n"
	       "     --format F         text (the default), or another format from below\n"
	       "     --rows AXES        axes down the side, with commas between\n"
	       "     --columns AXIS     the axis across\n"
	       "     --metric A,B,...   what to compare (default: total; iops for other engines)\n"
	       "     --baseline B       AXIS=VALUE or LABEL to compare with (default: the first)\n"
	       "     --fail-slower PCT  fail if a cell is significantly more than PCT%% worse\n"
	       "     --require LIMIT    fail unless [PHASE:]METRIC<=VALUE, or >=; may be repeated\n"
	       "                        for example 'delete:p99<=5ms' or 'entries/s>=20000'\n"
	       "     --require safe     fail unless every configuration survived its power cuts\n"
	       "     --full             print every finding and note\n"
	       "     --title TEXT       the report's title\n"
	       "     --repeats-needed N print the fewest repeats for a table of N comparisons\n"
	       "     --under KEY        the same for a run with the key until or best\n"
	       "     --samples          print one record for each job and direction\n"
	       " -h, --help             print this help\n"
	       " -V, --version          print the version\n"
	       "\n"
	       "Axes: label, phase or job, direction, host, those of the matrix, and for plain\n"
	       "fio output any job option, such as bs or iodepth.\n"
	       "\n"
	       "Formats: %s.\n"
	       "\n"
	       "Metrics, besides any percentile pN or sync-pN:\n",
	       list_formats(arena));
	for (size_t id = 0; id < METRIC_COUNT; id++) {
		if (column + strlen(metrics[id].name) > 77)
			column = printf("\n") - 1;
		column += printf(" %s", metrics[id].name);
	}
	puts("\n\n"
	     "Exit status: 0 fine, 1 a cell or the gate failed, 2 bad usage or input,\n"
	     "3 the gate cannot tell: too few repeats, other work, or a machine that drifted.");
}

static const char *choose_format(struct arena *arena, struct report_options *options,
				 const char *name)
{
	for (options->format = formats; options->format->name; options->format++)
		if (!strcmp(options->format->name, name))
			return NULL;
	return arena_printf(arena, "unknown format '%s'; there are: %s", name, list_formats(arena));
}

static const char *set_gate(struct arena *arena, struct request *request, const char *text)
{
	char *end;

	request->gate = true;
	request->fail_slower = strtod(text, &end);
	if (end > text && (!*end || !strcmp(end, "%")) && isfinite(request->fail_slower) &&
	    request->fail_slower >= 0)
		return NULL;
	return arena_printf(arena,
			    "--fail-slower needs a percentage of 0 or more, such as 5 or 2.5, "
			    "not '%s'",
			    text);
}

static const char *add_requirement(struct arena *arena, struct request *request, const char *text)
{
	struct requirement requirement;

	say(arena, &request->require, "%s", text);
	return parse_requirement(arena, text, &requirement);
}

static const char *take_option(struct arena *arena, struct report_options *options, int option,
			       const char *word)
{
	struct request *request = &options->request;

	switch (option) {
	case 'f':
		return choose_format(arena, options, optarg);
	case 'r':
		request->rows = join(arena, request->rows, ",", optarg);
		return NULL;
	case 'c':
		request->columns = optarg;
		return NULL;
	case 'm':
		request->metric = join(arena, request->metric, ",", optarg);
		return parse_metrics(arena, optarg, &(struct metric_list){ 0 });
	case 'q':
		return add_requirement(arena, request, optarg);
	case 't':
		request->title = clean_text(arena, optarg);
		return NULL;
	case 'n':
		options->counts_repeats = true;
		return parse_whole(optarg, &options->comparisons)
			       ? NULL
			       : "--repeats-needed takes a number of comparisons";
	case 'b':
		request->baseline = join(arena, request->baseline, ",", optarg);
		return *optarg ? NULL : "--baseline is empty";
	case 'g':
		return set_gate(arena, request, optarg);
	case 'u':
		options->steered_by = optarg;
		return is_one_of(optarg, "until best") ? NULL : "--under takes until or best";
	case 'F':
		request->full = true;
		return NULL;
	case 's':
		options->samples = true;
		return NULL;
	case ':':
		return arena_printf(arena, "%s needs a value", word);
	default:
		if (optopt && strncmp(word, "--", 2) != 0)
			word = arena_printf(arena, "-%c", optopt);
		return arena_printf(arena, "unknown option '%s'; see --help", word);
	}
}

static const char *check_samples(const struct report_options *options)
{
	const struct request *request = &options->request;

	if (options->format->render != render_json && options->format->render != render_csv)
		return "--samples prints json or csv";
	if (request->gate || request->rows || request->columns || request->metric ||
	    request->baseline || request->require.count || request->title || request->full)
		return "--samples compares nothing, so it takes no option but --format";
	return NULL;
}

size_t repeats_for(const struct report_options *options)
{
	if (options->steered_by && !strcmp(options->steered_by, "best"))
		return race_rounds_needed(options->comparisons + 1);
	return repeats_needed(options->comparisons, options->steered_by ? MANY_LOOKS : ONE_LOOK);
}

const char *parse_options(struct arena *arena, struct report_options *options, int argc,
			  char **argv)
{
	const char *error = NULL;
	int option;

	while (!error && (option = getopt_long(argc, argv, ":hV", long_options, NULL)) != -1) {
		if (option == 'h')
			print_help(arena);
		if (option == 'V')
			puts("fiotree-report " FIOTREE_VERSION);
		if (option == 'h' || option == 'V')
			return NULL;
		error = take_option(arena, options, option, argv[optind - 1]);
	}
	if (error)
		return error;
	if (options->counts_repeats)
		return optind == argc ? NULL : "--repeats-needed takes no PATH";
	if (options->steered_by)
		return "--under goes with --repeats-needed";
	if (optind == argc)
		return "give a result folder or a file of fio's JSON; see --help";
	options->paths = argv + optind;
	options->path_count = argc - optind;
	if (!options->format)
		choose_format(arena, options, options->samples ? "json" : "text");
	return options->samples ? check_samples(options) : NULL;
}
