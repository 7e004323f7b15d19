/* Paragraphs and lists in plain text. */
#ifndef RESULTS_RENDER_PROSE_H
#define RESULTS_RENDER_PROSE_H

#include <stdio.h>

#include "results/render/sheet.h"

struct prose {
	FILE *out;
	struct arena *arena;
	size_t width;
	bool colour, ascii;
	bool started; /* a blank line goes before the next paragraph */
};

#define BOLD "\033[1m"
#define RESET "\033[0m"

/* The terminal's code for a tone; "" for TONE_PLAIN. */
const char *tone_colour(enum tone tone);
/* These fit struct outline_writer, for a page that starts with its struct prose. */
void prose_paragraph(void *prose, enum tone tone, const char *text);
void prose_title(void *prose, const char *title);
void prose_answer(void *prose, struct sentences sentences);
void prose_list(void *prose, const char *title, enum tone tone, struct sentences items);

#endif
