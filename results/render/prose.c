#include "results/render/prose.h"

#include <ctype.h>
#include <string.h>

#include "results/compare/answer.h"

const char *tone_colour(enum tone tone)
{
	static const char *const colours[] = {
		[TONE_PLAIN] = "",	 [TONE_QUIET] = "\033[2m",  [TONE_GOOD] = "\033[32m",
		[TONE_BAD] = "\033[31m", [TONE_DOUBT] = "\033[33m", [TONE_LEAD] = BOLD,
	};

	return colours[tone];
}

static void print_wrapped(const struct prose *prose, const char *bullet, const char *text)
{
	size_t room = prose->width - strlen(bullet);

	text = prose->ascii ? ascii_text(prose->arena, text) : text;
	for (const char *lead = bullet; *text; lead = "") {
		size_t length = text_fit(text, room), cut = length;

		/* Not after a number, which would part it from its unit. */
		while (text[length] && cut &&
		       (text[cut] != ' ' || isdigit((unsigned char)text[cut - 1])))
			cut--;
		length = cut ? cut : length;
		fprintf(prose->out, "%*s%.*s\n", (int)strlen(bullet), lead, (int)length, text);
		text += length + strspn(text + length, " ");
	}
}

void prose_paragraph(void *page, enum tone tone, const char *text)
{
	struct prose *prose = page;
	const char *colour = tone_colour(tone);
	bool painted = prose->colour && *colour;

	if (!*text)
		return;
	fprintf(prose->out, "%s%s", prose->started ? "\n" : "", painted ? colour : "");
	print_wrapped(prose, "", text);
	fputs(painted ? RESET : "", prose->out);
	prose->started = true;
}

void prose_title(void *prose, const char *title)
{
	prose_paragraph(prose, TONE_LEAD, title);
}

void prose_answer(void *page, struct sentences sentences)
{
	struct prose *prose = page;

	prose_paragraph(prose, TONE_LEAD, sentences.items[0]);
	for (size_t i = 1; i < sentences.count; i++)
		print_wrapped(prose, "", sentences.items[i]);
}

void prose_list(void *page, const char *title, enum tone tone, struct sentences items)
{
	struct prose *prose = page;

	prose_paragraph(prose, tone == TONE_PLAIN ? TONE_LEAD : tone, title);
	for (size_t i = 0; i < items.count; i++) {
		const char *text = items.items[i], *command = command_in(text);

		if (!*command || command == text || prose->width == SIZE_MAX) {
			print_wrapped(prose, "- ", text);
			continue;
		}
		/* A command that is broken over lines cannot be pasted. */
		print_wrapped(prose, "- ", arena_copy(prose->arena, text, command - text - 1));
		fprintf(prose->out, "  %s\n",
			prose->ascii ? ascii_text(prose->arena, command) : command);
	}
}
