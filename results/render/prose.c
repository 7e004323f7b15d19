#include "results/render/prose.h"

#include <ctype.h>
#include <string.h>

enum {
	MAX_LISTED = 25
};

const char *tone_colour(enum tone tone)
{
	static const char *const colours[] = {
		[TONE_PLAIN] = "",	 [TONE_QUIET] = "\033[2m",  [TONE_GOOD] = "\033[32m",
		[TONE_BAD] = "\033[31m", [TONE_DOUBT] = "\033[33m",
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

void prose_paragraph(struct prose *prose, const char *colour, const char *text)
{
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
	prose_paragraph(prose, BOLD, title);
}

void prose_list(void *page, const char *title, enum tone tone, struct sentences items)
{
	struct prose *prose = page;

	prose_paragraph(prose, tone == TONE_PLAIN ? BOLD : tone_colour(tone), title);
	for (size_t i = 0; i < items.count && i < MAX_LISTED; i++)
		print_wrapped(prose, "- ", items.items[i]);
	if (items.count > MAX_LISTED)
		print_wrapped(prose, "- ",
			      arena_printf(prose->arena, "and %zu more, which --format json lists",
					   items.count - MAX_LISTED));
}
