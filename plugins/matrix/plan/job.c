#include "plugins/matrix/plan/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/index.h"

#define ENGINE_PREFIX "libfiotree-"
/* fio cuts a longer line in two, and takes the rest for another option. */
#define LINE_LIMIT 8000
/* Traces and profiles name their own files, and some engines their own device or server. */
#define OTHER_PLACES \
	"read_iolog replay_redirect merge_blktrace_file profile libblkio_path rbdname pool nfs_url http_host hostname namenode serverip volume brick"
#define INCLUDE "include"
#define MOST_INCLUDES 256
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define LEFT_DOUBLE_QUOTE "\xe2\x80\x9c"
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

struct words options_last_of_each(const struct words *options)
{
	struct words kept = { 0 };
	struct arena scratch = { 0 };
	struct index names = { 0 };
	bool *is_last = arena_alloc(&scratch, options->count, sizeof(*is_last));

	for (size_t i = options->count; i--;)
		is_last[i] = index_is_new(&scratch, &names, options->item[i],
					  strcspn(options->item[i], "="));
	for (size_t i = 0; i < options->count; i++)
		if (is_last[i])
			words_add(&kept, options->item[i]);
	arena_free(&scratch);
	return kept;
}

bool job_can_hold_path(const char *path)
{
	for (const char *at = path; *at; at++)
		if ((unsigned char)*at < 0x80 && !strchr(NAME_CHARACTERS "/.+@", *at))
			return false;
	return true;
}

const char *job_path_alias(const char *path, struct fault *fault)
{
	int fd;

	if (job_can_hold_path(path))
		return path;
	fd = open(path, O_PATH | O_CLOEXEC);
	if (fd >= 0)
		return path_of_descriptor(fd);
	fault_errno(fault, "cannot open %s", path);
	return NULL;
}

static bool climbs(const char *path)
{
	struct words components = words_split(path, "/");

	return words_have(&components, "..");
}

static bool is_on_target(const char *path)
{
	const char *rest = path + strlen(JOB_PLACE);

	return starts_with(path, JOB_PLACE) && (!*rest || *rest == '/') && !strstr(rest, "${") &&
	       !climbs(rest);
}

static bool is_relative(const char *path)
{
	return *path != '/' && strcmp(path, "-") != 0 && !strstr(path, "${") && !climbs(path);
}

/* fio separates several paths with colons. */
static bool all_paths(const char *list, bool (*is_fine)(const char *path))
{
	struct words paths = words_split(list, ":");

	for (size_t i = 0; i < paths.count; i++)
		if (!is_fine(paths.item[i]))
			return false;
	return paths.count;
}

static const char *shell_habit_in(const char *path)
{
	if (strpbrk(path, "\"'") || strstr(path, LEFT_DOUBLE_QUOTE))
		return ": fio takes the quotes as part of the path, so leave them out";
	if (strstr(path, "$FIOTREE_DIR"))
		return ": fio replaces a variable only if its name is in braces";
	return "";
}

static int check_option(const char *name, const char *value, const char *where, struct fault *fault)
{
	bool stays = true;

	if (!*name || name[strspn(name, NAME_CHARACTERS)])
		return fault_set(fault, EINVAL, "%s: \"%s\" is not the name of a fio option", where,
				 name);
	if (!strcmp(name, "tree_stats"))
		return fault_set(fault, EINVAL, "%s: fiotree-run sets tree_stats itself", where);
	if (!strcmp(name, "ioscheduler"))
		return fault_set(
			fault, EINVAL,
			"%s: fio would leave the disk's scheduler changed; use sysfs = queue/scheduler=%s",
			where, value);
	/* $jobname puts the name into paths, where its dot could join another. */
	if (is_one_of(name, OTHER_PLACES) || (!strcmp(name, "name") && *value == '.'))
		stays = false;
	else if (is_one_of(name, "directory opendir"))
		stays = all_paths(value, is_on_target);
	else if (is_one_of(name, "filename filename_format"))
		stays = all_paths(value, is_on_target) || all_paths(value, is_relative);
	else if (is_one_of(name, "name write_iolog write_bw_log write_lat_log write_iops_log "
				 "write_hist_log"))
		stays = is_relative(value);
	if (!stays)
		return fault_set(fault, EINVAL, "%s: %s=%s can point outside the target, %s%s",
				 where, name, value, JOB_PLACE, shell_habit_in(value));
	return 0;
}

int job_check_added(const char *option, const char *where, struct fault *fault)
{
	char *value = pool_printf("%s", option);
	const char *name = strsep(&value, "=");

	if (strpbrk(option, ";#\r\n") || strlen(option) > LINE_LIMIT)
		return fault_set(
			fault, EINVAL,
			"%s: a fio option cannot hold ; or # or a line break, or over %d bytes",
			where, LINE_LIMIT);
	if (starts_with(name, INCLUDE) ||
	    is_one_of(name, "directory opendir filename filename_format ioengine"))
		return fault_set(
			fault, EINVAL,
			"%s: %s cannot be set here: each phase keeps its engine, and stays on the target",
			where, name);
	return check_option(name, value ? value : "", where, fault);
}

static int find_workload(const struct job_file *job, struct job_section *section,
			 struct fault *fault)
{
	const char *name = strstr(options_find(&section->options, "ioengine", ""), ENGINE_PREFIX);

	if (!name || strchr(name, '/'))
		return 0;
	section->workload = workload_find(path_stem(name + strlen(ENGINE_PREFIX)));
	return section->workload
		       ? 0
		       : fault_set(fault, EINVAL, "%s: fiotree has no engine %s", job->path, name);
}

static bool names_its_place(const struct words *options)
{
	const char *files =
		options_find(options, "filename", options_find(options, "filename_format", NULL));

	return options_find(options, "directory", NULL) ||
	       (files ? all_paths(files, is_on_target) : !!options_find(options, "opendir", NULL));
}

static int finish_sections(struct job_file *job, struct fault *fault)
{
	for (size_t i = 0; i < job->section_count; i++) {
		struct job_section *section = &job->sections[i];

		if (find_workload(job, section, fault))
			return -1;
		if (!section->workload && !names_its_place(&section->options) &&
		    !is_one_of(options_find(&section->options, "ioengine", ""), "null cpuio exec"))
			return fault_set(
				fault, EINVAL,
				"%s: job %zu would work outside the target; give it directory=%s",
				job->path, i + 1, JOB_PLACE);
	}
	if (!job->section_count)
		return fault_set(fault, EINVAL, "%s has no job section", job->path);
	if (job->section_count == 1 &&
	    !strcmp(options_find(&job->sections->options, "directory", JOB_PLACE), JOB_PLACE))
		job->workload = job->sections->workload;
	return 0;
}

struct job_reader {
	struct job_file *job;
	struct job_section global;
	struct job_section *current;
	const char *where;
	struct words pieces; /* of the text so far, with the included files in their places */
	size_t length;
	unsigned int include_count, depth;
};

static int read_header(struct job_reader *reader, char *line, struct fault *fault)
{
	struct job_file *job = reader->job;

	line[strlen(line) - 1] = '\0';
	if (starts_with(line, "[global")) {
		reader->current = &reader->global;
		return 0;
	}
	if (job->section_count == JOB_MAX_SECTIONS)
		return fault_set(fault, E2BIG, "%s: more than the limit of %d jobs", reader->where,
				 JOB_MAX_SECTIONS);
	job->sections = pool_grow(job->sections, job->section_count, sizeof(*job->sections));
	reader->current = &job->sections[job->section_count++];
	words_add_all(&reader->current->options, &reader->global.options);
	/* fio names a job's files after the job. */
	return check_option("name", *line ? line + 1 : line, reader->where, fault);
}

static int read_option(struct job_reader *reader, char *value, struct fault *fault)
{
	const char *name = trim(strsep(&value, "="));

	value = value ? trim(value) : pool_alloc(1);
	words_add(&reader->current->options, pool_printf("%s=%s", name, value));
	return check_option(name, value, reader->where, fault);
}

static int read_text(struct job_reader *reader, const char *path, const char *text,
		     struct fault *fault);

static void keep_text(struct job_reader *reader, const char *piece)
{
	words_add(&reader->pieces, piece);
	reader->length += strlen(piece);
}

/* As fio does, this looks in the current folder first, and then beside the including file. */
static int read_include(struct job_reader *reader, const char *includer, const char *name,
			struct fault *fault)
{
	const char *path = access(name, F_OK) ? path_from(path_folder(includer), name) : name;
	struct fault cause = { 0 };
	struct stat status;
	const char *text;

	if (++reader->include_count > MOST_INCLUDES)
		return fault_set(
			fault, ELOOP,
			"%s: more than the limit of %d includes; does a file include itself?",
			reader->where, MOST_INCLUDES);
	if (stat(path, &status))
		return fault_errno(fault, "%s: cannot include %s", reader->where, name);
	if (!S_ISREG(status.st_mode))
		return fault_set(fault, EINVAL, "%s: cannot include \"%s\": it is not a plain file",
				 reader->where, name);
	text = file_read(path, JOB_MAX_BYTES - MIN(reader->length, JOB_MAX_BYTES), &cause);
	if (!text)
		return fault_set(fault, cause.code, "%s: %s", reader->where, cause.text);
	reader->depth++;
	if (read_text(reader, path, text, fault))
		return -1;
	reader->depth--;
	keep_text(reader, "\n");
	return 0;
}

/* `whole` is the line as it stands, with its comment and its end. */
static int read_line(struct job_reader *reader, const char *path, const char *whole,
		     struct fault *fault)
{
	char *line = trim(pool_printf("%.*s", (int)strcspn(whole, ";#\n"), whole));

	if (strcspn(whole, "\n") > LINE_LIMIT)
		return fault_set(fault, EINVAL, "%s: the line is longer than %d bytes",
				 reader->where, LINE_LIMIT);
	if (*line && *line != '[' && !reader->current)
		return fault_set(fault, EINVAL, "%s: an option stands before any [section]",
				 reader->where);
	if (*line == '[' && reader->depth)
		return fault_set(fault, EINVAL, "%s: fio allows no [section] in an included file",
				 reader->where);
	/* fio skips one character after the word, whichever it is. */
	if (starts_with(line, INCLUDE)) {
		keep_text(reader, pool_printf("; %s\n", line));
		line += strlen(INCLUDE);
		return read_include(reader, path, trim(line + !!*line), fault);
	}
	keep_text(reader, whole);
	if (!*line)
		return 0;
	if (*line == '[' ? read_header(reader, line, fault) : read_option(reader, line, fault))
		return -1;
	reader->current->end = reader->length;
	return 0;
}

static int read_text(struct job_reader *reader, const char *path, const char *text,
		     struct fault *fault)
{
	unsigned int number = 0;

	if (starts_with(text, BYTE_ORDER_MARK))
		text += strlen(BYTE_ORDER_MARK);
	if (strchr(text, '\r') && !strchr(text, '\n'))
		return fault_set(
			fault, EINVAL,
			"%s: fio cannot read lines that end with CR alone; save it with LF", path);
	while (*text) {
		size_t length = strcspn(text, "\n");

		length += text[length] == '\n';
		reader->where = pool_printf("%s:%u", path, ++number);
		if (read_line(reader, path, pool_printf("%.*s", (int)length, text), fault))
			return -1;
		text += length;
	}
	return 0;
}

int job_parse(struct job_file *job, struct fault *fault)
{
	struct job_reader reader = { .job = job };

	if (read_text(&reader, job->path, job->text, fault))
		return -1;
	job->text = words_join(&reader.pieces, "");
	return finish_sections(job, fault);
}

static bool takes_option(const struct job_section *section, const char *option)
{
	return section->workload || !starts_with(option, "tree_");
}

/* As fio does it: a variable that is not set is empty. The target's place is not known yet. */
static const char *with_variables(const char *text)
{
	struct words pieces = { 0 };
	const char *start, *end;

	for (; (start = strstr(text, "${")) && (end = strchr(start, '}')); text = end + 1) {
		const char *value = getenv(pool_printf("%.*s", (int)(end - start - 2), start + 2));

		if (starts_with(start, JOB_PLACE))
			value = JOB_PLACE;
		words_add(&pieces,
			  pool_printf("%.*s%s", (int)(start - text), text, value ? value : ""));
	}
	words_add(&pieces, text);
	return words_join(&pieces, "");
}

struct words job_effective_options(const struct job_section *section, const struct words *added)
{
	struct words all = { 0 };

	for (size_t i = 0; i < section->options.count; i++)
		words_add(&all, with_variables(section->options.item[i]));
	for (size_t i = 0; i < added->count; i++)
		if (takes_option(section, added->item[i]))
			words_add(&all, with_variables(added->item[i]));
	return options_last_of_each(&all);
}

static void add_with_place(struct words *pieces, const char *text, const char *place)
{
	for (const char *found; (found = strstr(text, JOB_PLACE)); text = found + strlen(JOB_PLACE))
		words_add(pieces, pool_printf("%.*s%s", (int)(found - text), text, place));
	words_add(pieces, text);
}

char *job_compose(const struct job_file *job, const char *place, const struct words *options)
{
	struct words pieces = { 0 };
	size_t done = 0;

	for (size_t s = 0; s < job->section_count; s++) {
		const struct job_section *section = &job->sections[s];

		add_with_place(&pieces,
			       pool_printf("%.*s\n; set by fiotree-run\n",
					   (int)(section->end - done), job->text + done),
			       place);
		done = section->end;
		if (!names_its_place(&section->options))
			words_add(&pieces, pool_printf("directory=%s\n", place));
		for (size_t i = 0; i < options->count; i++)
			if (takes_option(section, options->item[i]))
				add_with_place(&pieces, pool_printf("%s\n", options->item[i]),
					       place);
	}
	add_with_place(&pieces, job->text + done, place);
	return words_join(&pieces, "");
}
