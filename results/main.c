/* fiotree-report: read, normalize, compare, render. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "results/defaults.h"
#include "results/options.h"
#include "results/render/samples.h"

enum {
	MAX_MESSAGES = 20
};

static void complain(const char *message)
{
	struct arena scratch = { 0 };

	fprintf(stderr, "fiotree-report: %s\n",
		locale_lacks_utf8() ? ascii_text(&scratch, message) : message);
	arena_free(&scratch);
}

static void complain_of_all(const struct sentences *list)
{
	for (size_t i = 0; i < list->count && i < MAX_MESSAGES; i++)
		complain(list->items[i]);
	if (list->count > MAX_MESSAGES)
		fprintf(stderr, "fiotree-report: and %zu more\n", list->count - MAX_MESSAGES);
}

static bool names_input(const struct dataset *data, const char *word)
{
	for (size_t i = 0; word && i < data->input_count; i++) {
		const struct input *input = data->inputs[i];
		size_t length = strlen(input->path);

		if (!strcmp(word, input->label) || (!strncmp(word, input->path, length) &&
						    !word[length + strspn(word + length, "/")]))
			return true;
	}
	return false;
}

/* Any word of these options that is not yet an axis may name one of fio's job options. */
static void find_option_axes(struct reader *reader, const struct request *request)
{
	const char *const texts[] = { request->rows, request->columns,
				      names_input(reader->data, request->baseline)
					      ? NULL
					      : request->baseline };
	struct arena *arena = &reader->data->arena;

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		char *rest = texts[i] ? arena_printf(arena, "%s", texts[i]) : NULL, *word;

		while ((word = strsep(&rest, ", "))) {
			bool is_label = texts[i] == request->baseline && !strchr(word, '=');

			word[strcspn(word, "=")] = '\0';
			if (*word && !is_label && dataset_find_axis(reader->data, word) < 0)
				say(arena, &reader->option_axes, "%s", word);
		}
	}
}

static enum status print_comparison(const struct report_options *options,
				    const struct reader *reader)
{
	enum status status = reader->failures.count ? STATUS_FAILED : STATUS_FINE;
	const char *refusal;
	char *error;
	struct comparison *table = comparison_new(reader->data, &options->request, &error);

	if (!table) {
		complain(error);
		free(error);
		return STATUS_BAD_INPUT;
	}
	refusal = options->format->refuse ? options->format->refuse(table) : NULL;
	if (refusal) {
		complain(refusal);
		comparison_free(table);
		return STATUS_BAD_INPUT;
	}
	options->format->render(stdout, table);
	if (!options->format->has_warnings) {
		complain_of_all(&table->alerts);
		complain_of_all(&table->warnings);
	}
	if (table->gate > GATE_PASS && options->format->render != render_text)
		complain_of_all(&table->gate_reasons);
	if (table->gate == GATE_FAIL)
		status = STATUS_FAILED;
	else if (table->gate == GATE_UNDECIDED && status == STATUS_FINE)
		status = STATUS_UNDECIDED;
	comparison_free(table);
	return status;
}

static enum status report(struct report_options *options, struct dataset *data)
{
	struct reader reader = { .data = data, .keep_samples = options->samples };

	options->request.in_percent = options->format->render == render_email;
	name_inputs(data, options->paths, options->path_count);
	if (!options->samples)
		take_defaults(data, &options->request);
	find_option_axes(&reader, &options->request);
	if (!read_inputs(&reader)) {
		complain_of_all(&reader.errors);
		return STATUS_BAD_INPUT;
	}
	if (!options->samples)
		return print_comparison(options, &reader);
	render_samples(stdout, &reader, options->format->render == render_csv);
	complain_of_all(&data->warnings);
	complain_of_all(&reader.failures);
	return reader.failures.count ? STATUS_FAILED : STATUS_FINE;
}

int main(int argc, char **argv)
{
	struct dataset *data = dataset_new();
	struct report_options options = { 0 };
	const char *error = parse_options(&data->arena, &options, argc, argv);
	enum status status = STATUS_FINE;

	if (error) {
		complain(clean_text(&data->arena, error));
		status = STATUS_BAD_INPUT;
	} else if (options.counts_repeats) {
		printf("%zu\n", repeats_for(&options));
	} else if (options.path_count) {
		status = report(&options, data);
	}
	dataset_free(data);
	if (ferror(stdout) || fclose(stdout)) {
		fprintf(stderr, "fiotree-report: cannot write the output: %s\n", strerror(errno));
		status = STATUS_BAD_INPUT;
	}
	return (int)status;
}
