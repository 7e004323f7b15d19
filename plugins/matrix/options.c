#include "plugins/matrix/options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "plugins/matrix/plan/plan.h"

#define HELP_COLUMNS 80

static const char usage[] =
	"Usage:\n"
	" fiotree-run --fs TYPES [--mode OPTIONS]... [options]\n"
	" fiotree-run --directory DIR [options]\n"
	" fiotree-run MATRIX [options]\n"
	" fiotree-run --replay-cut SAMPLE_FOLDER SEED\n"
	"\n"
	"Find the filesystem, mkfs options and mount mode on which your program or a tree\n"
	"workload runs fastest, and whether its data survives a power cut there.\n"
	"MATRIX is a matrix file, or the name of a shipped one.\n"
	"\n"
	"Examples:\n"
	" sudo fiotree-run --fs ext4,xfs,btrfs --command 'git clone \"$FIOTREE_HOME/r\"'\n"
	" sudo fiotree-run --fs ext4,xfs --command '$FIOTREE_HOME/save-files' \\\n"
	"     --check '$FIOTREE_HOME/check-files'\n"
	" sudo fiotree-run --fs ext4 --mode defaults --mode sync,noatime\n"
	" fiotree-run --directory /mnt/test --source linux.tar.xz\n"
	" sudo fiotree-run mine.ini --best 5% --budget 10m\n"
	"\n"
	"Options:\n"
	"     --fs TYPES        filesystems to compare on loop images: ext4,xfs\n"
	"     --mode OPTIONS    mount options to compare: sync,noatime; may be repeated\n"
	"     --directory DIR   work in a new folder below DIR: no mkfs, mount or root\n"
	"     --command LINE    time this shell line, in a new folder on each filesystem\n"
	"     --prepare LINE    run this line there first, off the clock\n"
	"     --check LINE      cut the power, then run this line there; 0 means sound\n"
	"     --input PATH      a file or folder that the work reads; may be repeated\n"
	"     --env NAME=VALUE  a variable for those three lines; may be repeated\n"
	"     --source SOURCE   the tree: an archive, or gen:PROFILE[,entries=N][,seed=N]\n"
	"     --repeats N       samples of each configuration (default 10)\n"
	"     --until PERCENT   go on until each differs from the baseline or is so close\n"
	"     --best PERCENT    go on until one is so close to the best; drop the losers\n"
	"     --budget TIME     start no round that would end after TIME: 90s, 10m\n"
	"     --scale FACTOR    multiply generated trees, spool files and image sizes\n"
	"     --set KEY=VALUE   replace a key of [matrix]; may be repeated\n"
	"     --full            print every finding and note\n"
	" -o, --output DIR      the result folder (default fiotree-results/NAME-TIME)\n"
	" -n, --dry-run         check the matrix and show what would run\n"
	"     --resume          finish a run, or extend it with --repeats or --until\n"
	"     --erase DEVICE    allow all data on DEVICE to be destroyed; may be repeated\n"
	"     --replay-cut      rebuild what a power cut left, and judge it again\n"
	" -h, --help            show this help\n"
	" -V, --version         show the version\n"
	"\n"
	"In those lines, $FIOTREE_HOME is the matrix file's folder, or else the current\n"
	"one. Append a line to $FIOTREE_DONE for each finished operation: that gives a\n"
	"rate and latencies, and the check finds there the lines from before the cut.\n"
	"\n"
	"FIO names the fio program.\n"
	"Exit status: 0 fine, 1 a sample failed, 2 bad input or no table.\n";

static const struct option flags[] = {
	{ "fs", required_argument, NULL, 'f' },
	{ "mode", required_argument, NULL, 'm' },
	{ "directory", required_argument, NULL, 'k' },
	{ "source", required_argument, NULL, 'k' },
	{ "repeats", required_argument, NULL, 'k' },
	{ "scale", required_argument, NULL, 'k' },
	{ "until", required_argument, NULL, 'k' },
	{ "budget", required_argument, NULL, 'k' },
	{ "command", required_argument, NULL, 'k' },
	{ "prepare", required_argument, NULL, 'k' },
	{ "check", required_argument, NULL, 'k' },
	{ "input", required_argument, NULL, 'k' },
	{ "env", required_argument, NULL, 'E' },
	{ "best", required_argument, NULL, 'k' },
	{ "full", no_argument, NULL, 'F' },
	{ "set", required_argument, NULL, 's' },
	{ "output", required_argument, NULL, 'o' },
	{ "dry-run", no_argument, NULL, 'n' },
	{ "resume", no_argument, NULL, 'r' },
	{ "erase", required_argument, NULL, 'e' },
	{ "help", no_argument, NULL, 'h' },
	{ "version", no_argument, NULL, 'V' },
	{ NULL, 0, NULL, 0 },
};

static void print_shipped(const char *title, const struct words *names)
{
	size_t column = 0;

	printf("\n%s:\n", title);
	for (size_t i = 0; i < names->count; i++) {
		if (column + 1 + strlen(names->item[i]) > HELP_COLUMNS) {
			putchar('\n');
			column = 0;
		}
		printf(" %s", names->item[i]);
		column += 1 + strlen(names->item[i]);
	}
	putchar('\n');
}

static int print_help(struct fault *fault)
{
	struct program_paths places;
	struct words matrices, filesystems;

	if (places_find(&places, fault))
		return -1;
	matrices = shipped_names(&places, "matrices", "*.ini");
	filesystems = shipped_names(&places, FILESYSTEMS_FOLDER, "*.ini");
	fputs(usage, stdout);
	print_shipped("Matrices", &matrices);
	print_shipped("Filesystems", &filesystems);
	puts(" and any TYPE that has a mkfs.TYPE, such as ext4, xfs and btrfs");
	return 0;
}

static int add_values(struct words *values, const char *flag, const char *text,
		      const char *separators, struct fault *fault)
{
	struct words given = words_split(text, separators);

	if (!given.count || strpbrk(text, "[];#\"'\r\n"))
		return fault_set(fault, EINVAL, "%s cannot take \"%s\"; use a matrix file for that",
				 flag, text);
	words_add_all(values, &given);
	return 0;
}

/* Quotes the value of NAME=VALUE, so that a key which takes words sees one. */
static const char *as_one_word(const char *assignment)
{
	char *value = pool_printf("%s", assignment);
	const char *name = strsep(&value, "=");
	struct words pieces = { 0 };

	if (!value || !strpbrk(value, " \t\r\n'\""))
		return assignment;
	while (value)
		words_add(&pieces, strsep(&value, "'"));
	return pool_printf("%s='%s'", name, words_join(&pieces, "'\"'\"'"));
}

static int take_flag(int letter, const char *name, struct runner_options *options,
		     struct fault *fault)
{
	switch (letter) {
	case 'f':
		return add_values(&options->filesystems, "--fs", optarg, ", ", fault);
	case 'm':
		return add_values(&options->modes, "--mode", optarg, "", fault);
	case 'k':
		words_add(&options->overrides, pool_printf("%s=%s", name, optarg));
		return 0;
	case 'E':
		words_add(&options->overrides, pool_printf("env=%s", as_one_word(optarg)));
		return 0;
	case 's':
		words_add(&options->overrides, optarg);
		return 0;
	case 'e':
		words_add(&options->erase, optarg);
		return 0;
	case 'o':
		options->output = optarg;
		return *optarg ? 0 : fault_set(fault, EINVAL, "--output needs a folder");
	case 'n':
		options->dry_run = true;
		return 0;
	case 'F':
		options->full = true;
		return 0;
	case 'r':
		options->resume = true;
		return 0;
	case 'h':
		return print_help(fault) ? -1 : 1;
	default:
		puts("fiotree-run " FIOTREE_VERSION);
		return 1;
	}
}

int options_parse(int argc, char **argv, struct runner_options *options, struct fault *fault)
{
	int letter, index = 0, status;

	while ((letter = getopt_long(argc, argv, ":o:nhV", flags, &index)) != -1) {
		if (letter == '?' || letter == ':')
			return fault_set(fault, EINVAL, "%s %s; see fiotree-run --help",
					 letter == '?' ? "unknown option" : "no value after",
					 letter == '?' && optopt &&
							 !starts_with(argv[optind - 1], "--")
						 ? pool_printf("-%c", optopt)
						 : argv[optind - 1]);
		status = take_flag(letter, flags[index].name, options, fault);
		if (status)
			return status;
	}
	if (argc - optind > 1)
		return fault_set(fault, EINVAL, "one matrix at a time: %s or %s", argv[optind],
				 argv[optind + 1]);
	options->matrix = argv[optind];
	if (options->matrix && (options->filesystems.count || options->modes.count))
		return fault_set(fault, EINVAL,
				 "--fs and --mode stand in for a matrix file such as %s",
				 options->matrix);
	if (!options->matrix && !options->filesystems.count && !options->modes.count &&
	    !options->overrides.count)
		return fault_set(fault, EINVAL,
				 "name a matrix, --fs or --directory; see fiotree-run --help");
	return 0;
}

static const char *text_of_flags(const struct runner_options *options)
{
	const bool names_type = options->filesystems.count;
	const char *text = "[matrix]\n";
	bool is_directory = false;

	for (size_t i = 0; i < options->overrides.count; i++)
		is_directory |= starts_with(options->overrides.item[i], "directory=");
	if (!names_type && !is_directory)
		text = "[matrix]\ntype = ext4\n";
	for (size_t i = 0; i < options->filesystems.count; i++)
		text = pool_printf("%s[fs %s]\ntype = %s\n", text, options->filesystems.item[i],
				   options->filesystems.item[i]);
	for (size_t i = 0; i < options->modes.count; i++)
		text = pool_printf("%s[mode %s]\nmount = %s\n", text, options->modes.item[i],
				   options->modes.item[i]);
	return text;
}

static bool can_be_matrix(const char *path)
{
	struct stat status;

	return !stat(path, &status) && !S_ISDIR(status.st_mode);
}

static bool sets_guest(const struct runner_options *options)
{
	for (size_t i = 0; i < options->overrides.count; i++) {
		const struct words parts =
			words_split(lower_case(options->overrides.item[i]), "= ");

		if (parts.count > 1 && !strcmp(parts.item[0], "guest"))
			return !setting_is_off(&(struct setting){ .value = parts.item[1] });
	}
	return false;
}

/* With a guest, a study runs on FFS itself. */
static const char *find_matrix(const struct runner_options *options,
			       const struct program_paths *places, struct fault *fault)
{
	const char *name = options->matrix;
	const char *file = pool_printf("%s%s", name, strchr(name, '.') ? "" : ".ini");
	const char *shipped = pool_printf("%s/matrices/%s", places->jobs, file);
	const char *on_ffs = pool_printf("%s/matrices/ffs/%s", places->jobs, file);
	const struct words names = shipped_names(places, "matrices", "*.ini");

	if (strchr(name, '/') || can_be_matrix(name))
		return name;
	if (sets_guest(options) && can_be_matrix(on_ffs))
		return on_ffs;
	if (can_be_matrix(shipped))
		return shipped;
	fault_set(fault, ENOENT, "there is no matrix file %s; the shipped ones are: %s", name,
		  words_join(&names, " "));
	return NULL;
}

int options_load_matrix(const struct runner_options *options, const struct program_paths *places,
			struct matrix *matrix, struct fault *fault)
{
	*matrix = (struct matrix){ .name = "matrix",
				   .path = "the command line",
				   .folder = places->current,
				   .text = text_of_flags(options) };
	if (options->matrix) {
		matrix->path = find_matrix(options, places, fault);
		if (!matrix->path)
			return -1;
		matrix->name = path_stem(matrix->path);
		matrix->folder = path_folder(path_from(places->current, matrix->path));
		matrix->text = file_read(matrix->path, MATRIX_MAX_BYTES, fault);
	}
	if (!matrix->text || matrix_parse(matrix, fault))
		return -1;
	for (size_t i = 0; i < options->overrides.count; i++)
		if (matrix_override(matrix, options->overrides.item[i], places->current, fault))
			return -1;
	return 0;
}
