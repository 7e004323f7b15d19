#include "results/render/stopping.h"

#include <math.h>

static struct json_object *new_until(const struct comparison *table)
{
	struct json_object *object = json_new_object(), *open = json_new_array();

	for (size_t i = 0; i < table->open.count; i++)
		json_append(open, json_from_text(table->open.items[i]));
	json_put(object, "percent", json_from_number(100 * table->request.until));
	json_put(object, "decided",
		 must(json_object_new_boolean(!table->open.count && !table->undecidable)));
	json_put(object, "open", open);
	return object;
}

static struct json_object *new_race(const struct standings *standings)
{
	struct json_object *object = json_new_object(), *cells = json_new_array();

	for (size_t i = 0; i < standings->count; i++) {
		const struct standing *standing = &standings->items[i];
		struct json_object *cell = json_new_object();

		json_put_text(cell, "id", standing->overall.series->cell_id);
		json_put_text(cell, "title", standing->title);
		json_put_text(cell, "dropped", why_dropped(standing));
		json_append(cells, cell);
	}
	json_put(object, "percent", json_from_number(100 * standings->race.share));
	json_put(object, "decided", must(json_object_new_boolean(standings->race.decided)));
	json_put(object, "samples_to_go", json_from_number(ceil(standings->race.samples_to_go)));
	json_put(object, "cells", cells);
	return object;
}

void put_stopping(struct json_object *top, const struct comparison *table)
{
	json_put(top, "until", is_under_until(table) ? new_until(table) : NULL);
	json_put(top, "best", table->standings.race.share > 0 ? new_race(&table->standings) : NULL);
}
