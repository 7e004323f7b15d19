/* Go's benchmark format: one line for each repeat, with each axis as a key in the name. */
#include <math.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "results/compare/answer.h"
#include "results/render/captions.h"
#include "results/render/render.h"

/* A space would end the name, a slash start another key, and a final -N read as GOMAXPROCS. */
static void put_word(FILE *out, const char *text)
{
	mbstate_t state = { 0 };
	wchar_t character;
	size_t length;

	for (; *text && (length = mbrtowc(&character, text, strlen(text), &state)) <= 4;
	     text += length) {
		bool counts_cpus = *text == '-' && !text[1 + strspn(text + 1, "0123456789")];

		if (iswspace(character) || wcschr(L"/\u00a0\u2007\u202f", character) || counts_cpus)
			fputc('_', out);
		else
			fprintf(out, "%.*s", (int)length, text);
	}
}

static void put_name(FILE *out, const struct comparison *table, const struct cell *cell)
{
	fputs("BenchmarkFio", out);
	for (size_t axis = table->data->axis_count; axis-- > 0;) {
		if (!shows_axis(table, axis) ||
		    (axis == AXIS_LABEL && table->data->axes[axis].value_count <= 2))
			continue;
		fputc('/', out);
		put_word(out, table->data->axes[axis].name);
		fputc('=', out);
		put_word(out, point_value(table->data, &cell->point, axis));
	}
}

static const char *unit_of(const struct comparison *table, enum metric_id id)
{
	static const char *const endings[] = {
		[UNIT_NS] = "-ns/op",	  [UNIT_COUNT] = "/op",	   [UNIT_BYTES] = "-B/op",
		[UNIT_FACTOR] = "-ratio", [UNIT_SHARE] = "-share",
	};

	switch (id) {
	case METRIC_TOTAL:
		return "ns/op";
	case METRIC_IOPS:
		return "IO/s";
	case METRIC_ENTRY_RATE:
		return "entries/s";
	case METRIC_BANDWIDTH:
		return "B/s";
	default:
		return arena_printf(table->arena, "%s%s", metrics[id].name,
				    endings[metrics[id].unit]);
	}
}

/* As comments: benchstat would not compare results whose "key: value" lines differ. */
static void put_origin(FILE *out, const struct comparison *table)
{
	const struct axis *labels = &table->data->axes[AXIS_LABEL];
	const double *dates = label_dates(table);

	for (size_t i = 0; i < table->answer->sentences.count; i++)
		fprintf(out, "# %s\n", table->answer->sentences.items[i]);
	for (size_t i = 0; i < table->standings.count; i++)
		if (cell_safety(&table->standings.items[i].overall) == SAFETY_UNSAFE)
			fprintf(out, "# unsafe: %s\n", table->standings.items[i].title);
	for (uint32_t i = 1; i < labels->value_count; i++)
		if (!isnan(dates[i]))
			fprintf(out, "# date of %s: %s\n", labels->values[i],
				format_date(dates[i]).text);
	if (*table_simulation(table))
		fprintf(out, "# %s\n", table_simulation(table));
}

static size_t list_metrics(const struct comparison *first, enum metric_id shown[METRIC_SLOTS])
{
	bool listed[METRIC_SLOTS] = { false };
	size_t count = 0;

	for (const struct comparison *table = first; table; table = table->next) {
		const enum metric_id own[] = { table->metric, METRIC_WORK, METRIC_SETTLE };

		for (size_t i = 0; i < (shows_parts(table) ? COUNT_OF(own) : 1); i++) {
			if (!listed[own[i]])
				shown[count++] = own[i];
			listed[own[i]] = true;
		}
	}
	return count;
}

void render_benchstat(FILE *out, const struct comparison *table)
{
	enum metric_id shown[METRIC_SLOTS];
	const char *units[METRIC_SLOTS];
	size_t count = list_metrics(table, shown);

	put_origin(out, table);
	for (size_t i = 0; i < count; i++) {
		units[i] = unit_of(table, shown[i]);
		fprintf(out, "Unit %s better=%s\n", units[i],
			metrics[shown[i]].higher_is_better ? "higher" : "lower");
	}
	for (const struct cell *cell = table->cells; cell < table->cells + cell_count(table);
	     cell++) {
		for (size_t repeat = 0; repeat < cell->series->count; repeat++) {
			const double *values = cell->series->observations[repeat]->values;
			const char *figures = "";

			for (size_t i = 0; i < count; i++)
				if (isfinite(values[shown[i]]))
					figures = arena_printf(table->arena, "%s %s %s", figures,
							       format_exact(values[shown[i]]).text,
							       units[i]);
			if (!*figures)
				continue;
			put_name(out, table, cell);
			fprintf(out, " 1%s\n", figures);
		}
	}
}
