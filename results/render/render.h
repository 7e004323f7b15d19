/* Output formats. The caller checks the stream for errors when it closes it. */
#ifndef RESULTS_RENDER_RENDER_H
#define RESULTS_RENDER_RENDER_H

#include <stdio.h>

#include "results/compare/comparison.h"

struct format {
	const char *name;
	void (*render)(FILE *out, const struct comparison *table);
	bool has_warnings; /* if not, they go to standard error */
	/* Returns why the format cannot show the table, or NULL. It may be NULL itself. */
	const char *(*refuse)(const struct comparison *table);
};

/* Ends with a row of NULLs. */
extern const struct format formats[];

void render_text(FILE *out, const struct comparison *table);
void render_markdown(FILE *out, const struct comparison *table);
void render_email(FILE *out, const struct comparison *table);
void render_csv(FILE *out, const struct comparison *table);
void render_json(FILE *out, const struct comparison *table);
void render_junit(FILE *out, const struct comparison *table);
void render_benchstat(FILE *out, const struct comparison *table);
void render_pts(FILE *out, const struct comparison *table);
void render_bencher(FILE *out, const struct comparison *table);
void render_github_action(FILE *out, const struct comparison *table);
const char *refuse_mixed_directions(const struct comparison *first);
void render_html(FILE *out, const struct comparison *table);
void render_svg(FILE *out, const struct comparison *table);

/* Cleans the text and escapes it for XML or HTML, in an element or a quoted attribute. */
void put_xml(FILE *out, const char *text);

#endif
