/* The order of a report's parts, for the formats that people read from top to bottom. */
#ifndef RESULTS_RENDER_OUTLINE_H
#define RESULTS_RENDER_OUTLINE_H

#include "results/render/sheet.h"

/* Each function gets the `page` of write_outline(). A list may have a title and no items. */
struct outline_writer {
	void (*title)(void *page, const char *title);
	void (*table)(void *page, const struct comparison *table);
	void (*list)(void *page, const char *title, enum tone tone, struct sentences items);
};

void write_outline(const struct outline_writer *writer, void *page, const struct comparison *first);

#endif
