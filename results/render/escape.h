/* Users' text stays text in every format. put_xml() is in render.h. */
#ifndef RESULTS_RENDER_ESCAPE_H
#define RESULTS_RENDER_ESCAPE_H

#include <stdbool.h>
#include <stdio.h>

#include "base/json.h"

/* These take clean text; NULL is empty. */
void put_csv(FILE *out, const char *text);
void put_markdown(FILE *out, const char *text);

/* One line of CSV from a flat object: its keys, or its values. Arrays are joined by spaces. */
void put_csv_line(FILE *out, struct json_object *object, bool keys);
void put_json(FILE *out, struct json_object *value, bool pretty);

#endif
