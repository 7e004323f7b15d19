/* The user's own program: its variables, its inputs, and the options that hand it to the engine. */
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/plan/plan.h"

/* No shell reads these values, but they need a way to name a file beside the matrix. */
static const char *with_home(const struct plan *plan, const char *text)
{
	static const char *const spellings[] = { "${" HOME_VARIABLE "}", "$" HOME_VARIABLE };
	struct words pieces = { 0 };

	for (size_t i = 0; i < COUNT_OF(spellings); i++) {
		for (const char *found; (found = strstr(text, spellings[i]));
		     text = found + strlen(spellings[i]))
			words_add(&pieces, pool_printf("%.*s%s", (int)(found - text), text,
						       plan->matrix->folder));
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

int environment_add(const struct plan *plan, const struct settings *settings,
		    struct words *environment, struct fault *fault)
{
	for (size_t i = 0; i < settings->count; i++) {
		const struct setting *setting = &settings->item[i];
		struct words words;

		if (setting->key != key_find("env"))
			continue;
		words = assignments_of(setting);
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
			words_add(environment, with_home(plan, word));
		}
	}
	*environment = options_last_of_each(environment);
	return 0;
}

int inputs_resolve(const struct plan *plan, struct phase *phase, struct fault *fault)
{
	for (size_t i = 0; i < phase->settings.count; i++) {
		const struct setting *setting = &phase->settings.item[i];
		struct words names = setting_words(setting);

		if (setting->key != key_find("input"))
			continue;
		/* A shell has already made one word of a path with spaces. */
		if (*setting->value && !access(path_from(setting->folder, setting->value), F_OK))
			names = words_split(setting->value, "");
		for (size_t n = 0; n < names.count; n++) {
			const char *path =
				path_from(setting->folder, with_home(plan, names.item[n]));

			if (access(path, R_OK))
				return fault_errno(fault, "%s: cannot read the input %s",
						   setting->where, path);
			words_add(&phase->inputs, path);
		}
	}
	return 0;
}

int program_add_options(const struct plan *plan, const struct planned_cell *cell, struct step *step,
			struct fault *fault)
{
	if (environment_add(plan, &cell->settings, &step->environment, fault) ||
	    environment_add(plan, &step->phase->settings, &step->environment, fault))
		return -1;
	if (step->phase->command)
		words_add(&step->options, "tree_command=eval \"$FIOTREE_COMMAND\"");
	return 0;
}
