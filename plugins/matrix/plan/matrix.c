#include "plugins/matrix/plan/matrix.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "base/files.h"
#include "base/secrets.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

struct matrix_parser {
	struct matrix *matrix;
	const char *rest;
	unsigned int line;
	const char *where;
	struct settings *settings; /* of the current section */
	enum key_flag kind;
	size_t section_count, setting_count;
	struct fault *fault;
};

struct words shipped_names(const struct program_paths *places, const char *folder,
			   const char *pattern)
{
	struct words names = folder_list(path_from(places->jobs, folder), pattern);

	for (size_t i = 0; i < names.count; i++)
		names.item[i] = path_stem(names.item[i]);
	return names;
}

struct matrix_axis *matrix_axis(const struct matrix *matrix, const char *name)
{
	for (size_t i = 0; i < matrix->axis_count; i++)
		if (!strcasecmp(matrix->axes[i].name, name))
			return &matrix->axes[i];
	return NULL;
}

struct section *sections_find(const struct sections *sections, const char *name)
{
	struct section *similar = NULL;

	for (size_t i = 0; i < sections->count; i++) {
		if (!strcmp(sections->item[i].name, name))
			return &sections->item[i];
		if (!strcasecmp(sections->item[i].name, name))
			similar = &sections->item[i];
	}
	return similar;
}

static char *without_quotes(char *text)
{
	size_t length = strlen(text);

	if (length < 2 || !strchr("\"'", *text) || strchr(text + 1, *text) != text + length - 1)
		return text;
	text[length - 1] = '\0';
	return text + 1;
}

/* A comment starts after a space, outside quotes. A lone quote is an apostrophe. */
static char *without_comment(char *text)
{
	for (char *at = text; *at; at++) {
		char *closing = strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;

		if (closing) {
			at = closing;
		} else if (strchr(";#", *at) && (at == text || isblank((unsigned char)at[-1]))) {
			*at = '\0';
			break;
		}
	}
	return trim(text);
}

static struct sections *values_of_axis(struct matrix *matrix, const char *name)
{
	struct matrix_axis *axis = matrix_axis(matrix, name);

	if (!axis) {
		matrix->axes = pool_grow(matrix->axes, matrix->axis_count, sizeof(*axis));
		axis = &matrix->axes[matrix->axis_count++];
		axis->name = name;
	}
	return &axis->values;
}

static int open_named_section(struct matrix_parser *reader, const char *axis, const char *name)
{
	const bool is_phase = !strcasecmp(axis, "phase");
	struct sections *sections;
	struct section *section;

	if (!*name || !strcasecmp(axis, "matrix") || strpbrk(axis, "=,"))
		return fault_set(
			reader->fault, EINVAL,
			"%s: a section is [matrix], [phase NAME] or [AXIS VALUE], not [%s%s%s]",
			reader->where, axis, *name ? " " : "", name);
	if (++reader->section_count > MATRIX_MAX_SECTIONS)
		return fault_set(reader->fault, E2BIG,
				 "%s: more than the limit of %d sections, so too many cells",
				 reader->where, MATRIX_MAX_SECTIONS);
	sections = is_phase ? &reader->matrix->phases : values_of_axis(reader->matrix, axis);
	section = sections_find(sections, name);
	if (section && !strcmp(section->name, name))
		return fault_set(reader->fault, EINVAL, "%s: [%s %s] already stands at %s",
				 reader->where, axis, name, section->where);
	sections->item = pool_grow(sections->item, sections->count, sizeof(*section));
	section = &sections->item[sections->count++];
	*section = (struct section){ .name = name, .where = reader->where };
	reader->settings = &section->settings;
	reader->kind = is_phase ? IN_PHASE : IN_AXIS;
	return 0;
}

static int open_section(struct matrix_parser *reader, char *header)
{
	char *close = strrchr(without_comment(header), ']'), *name;
	const char *axis;

	if (!close || *without_comment(close + 1))
		return fault_set(reader->fault, EINVAL, "%s: a section's name must end with ]",
				 reader->where);
	*close = '\0';
	name = trim(header + 1);
	axis = strsep(&name, " \t");
	if (name || strcasecmp(axis, "matrix") != 0)
		return open_named_section(
			reader, axis,
			name ? secrets_hidden_in_options(without_quotes(trim(name))) : "");
	reader->settings = &reader->matrix->settings;
	reader->kind = IN_MATRIX;
	return 0;
}

/* Text that was pasted from a page often has no-break spaces. */
static void replace_no_break_spaces(char *line)
{
	for (char *at = line; (at = strstr(at, NO_BREAK_SPACE));) {
		memmove(at, at + 1, strlen(at));
		*at = ' ';
	}
}

static char *take_line(struct matrix_parser *reader)
{
	int length = (int)strcspn(reader->rest, "\r\n");
	char *line = pool_printf("%.*s", length, reader->rest);

	replace_no_break_spaces(line);
	reader->rest += length;
	reader->rest += starts_with(reader->rest, "\r\n") ? 2 : *reader->rest != '\0';
	reader->line++;
	return line + (starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

static const struct key *key_of_line(const char *line)
{
	return key_find(trim(pool_printf("%.*s", (int)strcspn(line, "=:"), line)));
}

/* Removes a backslash at the line's end, unless another one escapes it. */
static bool remove_continuation(char *line)
{
	size_t end = strlen(line), backslashes = 0;

	while (end && isblank((unsigned char)line[end - 1]))
		end--;
	while (backslashes < end && line[end - 1 - backslashes] == '\\')
		backslashes++;
	if (backslashes % 2)
		line[end - 1] = '\0';
	return backslashes % 2;
}

/* A command goes on after a backslash, as it does in a shell. */
static char *next_line(struct matrix_parser *reader)
{
	char *line = take_line(reader);
	const struct key *key = key_of_line(line);
	struct words pieces = { 0 };

	reader->where = pool_printf("%s:%u", reader->matrix->path, reader->line);
	while (key && key->flags & IS_COMMAND && *reader->rest && remove_continuation(line)) {
		words_add(&pieces, line);
		line = take_line(reader);
	}
	words_add(&pieces, line);
	return trim(words_join(&pieces, ""));
}

static char *value_of(const struct key *key, char *text)
{
	const unsigned int flags = key ? key->flags : 0;
	char *plain = without_comment(pool_printf("%s", text));

	if (flags & KEEPS_QUOTES)
		return plain;
	plain = without_quotes(plain);
	if (!(flags & IS_COMMAND) || (key == key_find("age") && !is_age_command(plain)))
		return plain;
	/* The shell needs the quotes round a lone word, such as "$FIOTREE_HOME/my run.sh". */
	return strpbrk(text, " \t") && !starts_with(text, "\"$FIOTREE_HOME/") ? without_quotes(text)
									      : text;
}

static int add_setting(struct matrix_parser *reader, const char *name, char *text)
{
	const struct key *key = key_find(name);
	struct setting setting = { .where = reader->where,
				   .folder = reader->matrix->folder,
				   .line = reader->line };
	const struct setting *earlier;

	if (!reader->settings)
		return fault_set(reader->fault, EINVAL, "%s: \"%s\" stands before any [section]",
				 reader->where, name);
	if (++reader->setting_count > MATRIX_MAX_SETTINGS)
		return fault_set(reader->fault, E2BIG, "%s: more than the limit of %d keys",
				 reader->where, MATRIX_MAX_SETTINGS);
	setting.value = value_of(key, text);
	if (setting_check(&setting, name, reader->kind, reader->fault))
		return -1;
	earlier = setting.key->flags & IS_TARGET
			  ? settings_target(reader->settings)
			  : settings_find(reader->settings, setting.key->name);
	if (earlier && !(setting.key->flags & ADDS_UP))
		return fault_set(reader->fault, EINVAL, "%s: %s conflicts with %s at %s",
				 reader->where, setting.key->name, earlier->key->name,
				 earlier->where);
	settings_add(reader->settings, &setting);
	return 0;
}

static bool is_comment_or_empty(const char *line)
{
	return !*line || strchr(";#", *line);
}

static int read_line(struct matrix_parser *reader, char *line)
{
	char *separator = strpbrk(line, "=:");

	if (is_comment_or_empty(line))
		return 0;
	for (const char *at = line; *at; at++)
		if (iscntrl((unsigned char)*at) && *at != '\t')
			return fault_set(reader->fault, EINVAL,
					 "%s: the line holds a control character", reader->where);
	if (*line == '[')
		return open_section(reader, line);
	if (!separator)
		return fault_set(reader->fault, EINVAL, "%s: expected KEY = VALUE or a [section]",
				 reader->where);
	*separator = '\0';
	return add_setting(reader, trim(line), trim(separator + 1));
}

static int read_lines(struct matrix_parser *reader)
{
	while (*reader->rest)
		if (read_line(reader, next_line(reader)))
			return -1;
	return 0;
}

int matrix_parse(struct matrix *matrix, struct fault *fault)
{
	struct matrix_parser reader = { .matrix = matrix, .rest = matrix->text, .fault = fault };

	if (read_lines(&reader))
		return -1;
	return reader.settings ? 0 : fault_set(fault, EINVAL, "%s has no sections", matrix->path);
}

int matrix_parse_keys(struct matrix *matrix, struct fault *fault)
{
	struct matrix_parser reader = { .matrix = matrix,
					.rest = matrix->text,
					.settings = &matrix->settings,
					.kind = IN_AXIS,
					.fault = fault };

	return read_lines(&reader);
}

const char *matrix_fixed_lines(const char *text)
{
	struct matrix_parser reader = { .matrix = &(struct matrix){ .path = "" }, .rest = text };
	struct words lines = { 0 };

	while (*reader.rest) {
		const char *line = next_line(&reader);
		const struct key *key = key_of_line(line);

		if (!is_comment_or_empty(line) && !(key && key->flags & MAY_CHANGE))
			words_add(&lines, line);
	}
	return words_join(&lines, "\n");
}

static bool is_replaced(const struct setting *old, const struct setting *new)
{
	/* The other variables stay, and the last of a name wins. */
	if (new->key == key_find("env"))
		return false;
	if (old->key == new->key)
		return old->line || !(old->key->flags & ADDS_UP);
	if (!(new->key->flags &IS_TARGET))
		return false;
	return old->key->flags & IS_TARGET ||
	       (old->line && old->key == key_find("devices") && new->key != key_find("image"));
}

int matrix_override(struct matrix *matrix, const char *assignment, const char *folder,
		    struct fault *fault)
{
	char *value = pool_printf("%s", assignment);
	const char *name = trim(strsep(&value, "="));
	struct setting setting = { .where = "the command line", .folder = folder };
	const struct key *key = key_find(name);
	const bool is_of_program = key && key->flags & OF_PROGRAM;
	struct settings *settings = is_of_program ? &matrix->program : &matrix->settings;
	struct settings kept = { 0 };

	if (!value)
		return fault_set(fault, EINVAL, "--set takes KEY=VALUE, not \"%s\"", assignment);
	setting.value = trim(value);
	if (setting_check(&setting, name, is_of_program ? IN_PHASE : IN_MATRIX, fault))
		return -1;
	for (size_t i = 0; i < settings->count; i++)
		if (!is_replaced(&settings->item[i], &setting))
			settings_add(&kept, &settings->item[i]);
	settings_add(&kept, &setting);
	*settings = kept;
	words_add(&matrix->overrides, pool_printf("%s=%s", setting.key->name, setting.value));
	return 0;
}
