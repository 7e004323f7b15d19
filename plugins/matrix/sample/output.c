/* What the user's commands printed: kept in the sample's folder, and quoted when one fails. */
#include <fcntl.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/text.h"
#include "plugins/matrix/sample/steps.h"

#define SAVED_BYTES (64 << 10)
#define QUOTED_BYTES 2048
#define QUOTED_LINES 8

int sample_save_output(const struct sample *sample, const char *name, const char *text,
		       struct fault *fault)
{
	const size_t length = strlen(text);

	return file_write(path_from(sample->files, name), text + length - MIN(length, SAVED_BYTES),
			  fault);
}

/* Empty when the file cannot be read: the failure that is being reported matters more. */
static char *end_of_file(const char *path)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	const off_t size = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
	char *text = pool_alloc(QUOTED_BYTES + 1);
	const ssize_t length =
		size < 0 ? -1 : pread(fd, text, QUOTED_BYTES, size - MIN(size, QUOTED_BYTES));

	for (ssize_t i = 0; i < length; i++)
		if (!text[i] || text[i] == '\t')
			text[i] = ' ';
	if (fd >= 0)
		close(fd);
	return text;
}

const char *sample_record_tail(struct sample *sample, const char *name)
{
	const struct words lines = words_split(end_of_file(path_from(sample->files, name)), "\r\n");
	struct json_object *tail = json_new_array();
	struct arena scratch = { 0 };

	for (size_t i = lines.count - MIN(lines.count, QUOTED_LINES); i < lines.count; i++)
		json_append(tail, json_from_text(clean_text(&scratch, lines.item[i])));
	arena_free(&scratch);
	json_put(sample->record, "output_tail", tail);
	return as_string(item_at(tail, json_length(tail) - 1));
}

/* The usual first mistake is a path that counts from the folder where the run was started. */
static const char *advice_on_paths(const struct sample *sample, const char *command,
				   const char *complaint)
{
	const char *home = options_find(&sample->spec->target.environment, HOME_VARIABLE, NULL);
	const struct words words = words_split(command ? command : "", " \t\n\"'<>;&|()=");

	for (size_t i = 0; home && i < words.count; i++) {
		const char *word = words.item[i];

		if (*word != '/' && word[strspn(word, "./")] && strstr(complaint, word) &&
		    !access(path_from(home, word), F_OK))
			return pool_printf(
				"; the command runs in a new folder, so you may mean \"$" HOME_VARIABLE
				"/%s\"",
				word);
	}
	return "";
}

const char *sample_quote_output(struct sample *sample, const struct attempt *attempt)
{
	const char *side = attempt->failed_side_file, *name, *last;

	if (!attempt->step->config.workload || !attempt->step->config.workload->opaque)
		return "";
	if (sample->spec->hosts.count)
		return side && *attempt->remote_output ? pool_printf(": %s", attempt->remote_output)
						       : "";
	/* One of several jobs has the same suffix on both of its files. */
	name = pool_printf("%s" OUTPUT_SUFFIX "%s", attempt->stem,
			   side ? side + strlen(attempt->stem) + strlen(SIDE_SUFFIX) : "");
	last = sample_record_tail(sample, name);
	if (!last)
		return "";
	return pool_printf(": %.300s (more in the sample's %s)%s", last, name,
			   advice_on_paths(sample, attempt->step->phase->command, last));
}

void sample_blame_command(struct sample *sample)
{
	json_put(sample->record, "command_failed", must(json_object_new_boolean(true)));
}
