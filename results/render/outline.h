/* The order of a report's parts, for the formats that people read from top to bottom. */
#ifndef RESULTS_RENDER_OUTLINE_H
#define RESULTS_RENDER_OUTLINE_H

#include "results/render/sheet.h"

/* Each function gets the `page`. A list may have no items. */
struct outline_writer {
	void *page;
	bool ascii;
	void (*title)(void *page, const char *title);
	void (*answer)(void *page, struct sentences sentences);
	void (*paragraph)(void *page, enum tone tone, const char *text);
	void (*sheet)(void *page, const struct sheet *sheet);
	void (*list)(void *page, const char *title, enum tone tone, struct sentences items);
};

void write_outline(const struct outline_writer *writer, const struct comparison *first);

#endif
