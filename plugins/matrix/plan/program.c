/* The user's own program: its variables, its inputs, and the options that hand it to the engine. */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "core/workloads/script.h"
#include "plugins/matrix/plan/plan.h"

/* No shell reads these values, but they need a way to name a file beside the matrix. */
static const char *with_home(const char *home, const char *text)
{
	static const char *const spellings[] = { "${" HOME_VARIABLE "}", "$" HOME_VARIABLE };
	struct words pieces = { 0 };

	for (size_t i = 0; i < COUNT_OF(spellings); i++) {
		for (const char *found; (found = strstr(text, spellings[i]));
		     text = found + strlen(spellings[i]))
			words_add(&pieces, pool_printf("%.*s%s", (int)(found - text), text, home));
		words_add(&pieces, text);
		text = words_join(&pieces, "");
		pieces = (struct words){ 0 };
	}
	return text;
}

static bool is_assignment(const char *word)
{
	const char *at = word;

	while (isalnum((unsigned char)*at) || *at == '_')
		at++;
	return *at == '=' && at > word && !isdigit((unsigned char)*word);
}

/* `A = 1` is one assignment, and `A= B=1` is two. */
static struct words assignments_of(const struct setting *setting)
{
	const struct words words = setting_words(setting);
	struct words joined = { 0 };

	for (size_t i = 0; i < words.count; i++) {
		const char *word = words.item[i];

		if (i + 1 < words.count && *words.item[i + 1] == '=')
			word = pool_printf("%s%s", word, words.item[++i]);
		if (i + 1 < words.count && !word[strcspn(word, "=") + !!strchr(word, '=')] &&
		    strchr(word, '=') && !is_assignment(words.item[i + 1]))
			word = pool_printf("%s%s", word, words.item[++i]);
		words_add(&joined, word);
	}
	return joined;
}

/* Other keys lose the quotes round their whole value, so "A=1 B=2" could be one variable or two. */
static bool is_ambiguous(const struct setting *setting, const struct words *words)
{
	struct words inside;

	if (words->count != 1 || !strchr("\"'", *setting->value))
		return false;
	inside = words_split(words->item[0], " \t");
	return inside.count > 1 && is_assignment(inside.item[1]);
}

int environment_add(const char *home, const struct settings *settings, struct words *environment,
		    struct fault *fault)
{
	for (size_t i = 0; i < settings->count; i++) {
		const struct setting *setting = &settings->item[i];
		struct words words;

		if (setting->key != key_find("env"))
			continue;
		words = assignments_of(setting);
		if (is_ambiguous(setting, &words))
			return fault_set(
				fault, EINVAL,
				"%s: env = %s could be one variable or several; put quotes round a value alone, as in A=\"1 2\"",
				setting->where, setting->value);
		for (size_t w = 0; w < words.count; w++) {
			const char *word = words.item[w];

			if (!is_assignment(word))
				return fault_set(
					fault, EINVAL,
					"%s: env takes NAME=VALUE, not \"%s\"; quote a value that holds spaces",
					setting->where, word);
			if (is_one_of(pool_printf("%.*s", (int)strcspn(word, "="), word),
				      HOME_VARIABLE " FIOTREE_DIR FIOTREE_DONE"))
				return fault_set(fault, EINVAL, "%s: fiotree-run sets %.*s itself",
						 setting->where, (int)strcspn(word, "="), word);
			words_add(environment, with_home(home, word));
		}
	}
	*environment = options_last_of_each(environment);
	return 0;
}

int inputs_resolve(const struct plan *plan, struct phase *phase, struct fault *fault)
{
	for (size_t i = 0; i < phase->settings.count; i++) {
		const struct setting *setting = &phase->settings.item[i];
		struct words names = { 0 };

		if (setting->key != key_find("input"))
			continue;
		/* A shell has already made one word of a path with spaces. */
		if (*setting->value && !access(path_from(setting->folder, setting->value), F_OK))
			words_add(&names, setting->value);
		else if (!words_split_quoted(setting->value, &names))
			return fault_set(fault, EINVAL, "%s: input has a quote that is not closed",
					 setting->where);
		for (size_t n = 0; n < names.count; n++) {
			const char *path = path_from(
				setting->folder, with_home(plan->matrix->folder, names.item[n]));

			if (access(path, R_OK))
				return fault_errno(fault, "%s: cannot read the input %s",
						   setting->where, path);
			words_add(&phase->inputs, path);
		}
	}
	return 0;
}

bool runs_commands(const struct job_file *job)
{
	for (size_t i = 0; i < job->section_count; i++)
		if (job->sections[i].workload && job->sections[i].workload->opaque)
			return true;
	return false;
}

static int add_encoded(struct step *step, const char *option, const char *value,
		       struct fault *fault)
{
	if (strlen(value) > SCRIPT_MOST_BYTES)
		return fault_set(
			fault, E2BIG,
			"phase %s: its command or its env is over the limit of %d bytes, where signs such as ; and $ count as three; put it in a script",
			step->phase->name, SCRIPT_MOST_BYTES);
	words_add(&step->options, pool_printf("%s=%s", option, value));
	return 0;
}

int program_add_options(const struct plan *plan, const struct planned_cell *cell, struct step *step,
			struct fault *fault)
{
	const char *command = step->phase->command;
	struct words variables = { 0 };

	words_add_all(&step->environment, &cell->target.user_environment);
	if (environment_add(cell_home(plan, cell), &step->phase->settings, &step->environment,
			    fault))
		return -1;
	if (!runs_commands(&step->phase->job))
		return 0;
	/* The variables that fio is started with do not reach a server. */
	if (cell->hosts.count)
		words_add_all(&variables, &cell->target.environment);
	words_add_all(&variables, &step->environment);
	for (size_t i = 0; i < variables.count; i++)
		variables.item[i] = script_encode_word(variables.item[i]);
	if (variables.count && add_encoded(step, "tree_env", words_join(&variables, " "), fault))
		return -1;
	return command ? add_encoded(step, "tree_script", script_encode(command), fault) : 0;
}
