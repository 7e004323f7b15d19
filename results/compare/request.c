#include "results/compare/request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "results/compare/comparison.h"

struct suffix {
	const char *name;
	double factor;
};

static const struct suffix times[] = { { "ns", 1 },   { "us", 1e3 },   { "µs", 1e3 },
				       { "μs", 1e3 }, { "ms", 1e6 },   { "s", 1e9 },
				       { "m", 60e9 }, { "min", 60e9 }, { "h", 3600e9 },
				       { 0 } };
static const struct suffix counts[] = {
	{ "", 1 }, { "k", 1e3 }, { "M", 1e6 }, { "G", 1e9 }, { 0 }
};
/* As the report prints them: kB is 1,000 bytes. */
static const struct suffix sizes[] = { { "B", 1 },
				       { "kB", 1e3 },
				       { "MB", 1e6 },
				       { "GB", 1e9 },
				       { "TB", 1e12 },
				       { "KiB", 0x1p10 },
				       { "MiB", 0x1p20 },
				       { "GiB", 0x1p30 },
				       { "TiB", 0x1p40 },
				       { "kbit", 1e3 / 8 },
				       { "Mbit", 1e6 / 8 },
				       { "Gbit", 1e9 / 8 },
				       { 0 } };
static const struct suffix factors[] = { { "", 1 }, { "x", 1 }, { 0 } };
static const struct suffix shares[] = { { "%", 0.01 }, { 0 } };

static const struct {
	const struct suffix *suffixes;
	bool per_second; /* "/s" may follow */
	const char *examples;
} units[] = {
	[UNIT_NS] = { times, false, "250us, 5ms or 1.5s" },
	[UNIT_COUNT] = { counts, false, "20000, 20k or 2M" },
	[UNIT_PER_SECOND] = { counts, true, "20000, 20k/s or 2M/s" },
	[UNIT_BYTES] = { sizes, false, "500kB, 2GB or 64MiB, with a capital B for bytes" },
	[UNIT_BYTES_PER_SECOND] = { sizes, true,
				    "200MB/s or 1GiB/s for bytes, or 800Mbit/s for bits" },
	[UNIT_FACTOR] = { factors, false, "1.5 or 1.5x" },
	[UNIT_SHARE] = { shares, false, "25%" },
};

const char *list_metrics(struct arena *arena, const struct dataset *data)
{
	const char *names = "";

	for (enum metric_id id = 0; id < METRIC_COUNT; id++)
		if (!data || dataset_measures(data, id))
			names = join(arena, names, ", ", metrics[id].name);
	return names;
}

static const char *find_metric(struct arena *arena, const char *name, enum metric_id *id)
{
	*id = metric_find(name);
	if (*id != METRIC_COUNT)
		return NULL;
	return arena_printf(arena,
			    "unknown metric '%s'; there are: %s, and up to %d other percentiles "
			    "such as p95 or sync-p99.9",
			    name, list_metrics(arena, NULL), METRIC_SLOTS - METRIC_FIRST_ASKED);
}

const char *parse_metrics(struct arena *arena, const char *text, struct metric_list *list)
{
	char *rest = text ? arena_printf(arena, "%s", text) : NULL, *name;

	while ((name = strsep(&rest, ", "))) {
		size_t place = 0;
		enum metric_id id;
		const char *error = *name ? find_metric(arena, name, &id) : NULL;

		if (error)
			return error;
		if (!*name)
			continue;
		while (place < list->count && list->ids[place] != id)
			place++;
		list->ids[place] = id;
		list->count += place == list->count;
	}
	return text && !list->count ? "--metric is empty" : NULL;
}

/* Case counts where it can change the meaning: b is a bit and B a byte, m is milli and M mega. */
static bool is_suffix(const char *text, const char *name)
{
	if (strcasecmp(text, name) != 0)
		return false;
	for (size_t i = 0; name[i]; i++)
		if (strchr("bBmM", name[i]) && text[i] != name[i])
			return false;
	return true;
}

/* NAN unless the text is a number with one of the unit's suffixes. Only 0 needs none. */
static double parse_limit(char *text, enum unit unit)
{
	size_t length = strlen(text);
	double number;
	char *end;

	if (units[unit].per_second && length > 2 && !strcmp(text + length - 2, "/s"))
		text[length - 2] = '\0';
	number = strtod(text, &end);
	if (end == text || strcspn(text, "xX") < (size_t)(end - text))
		return NAN;
	end = trim(end);
	for (const struct suffix *suffix = units[unit].suffixes; suffix->name; suffix++)
		if (is_suffix(end, suffix->name))
			return number * suffix->factor;
	return number == 0 && !*end ? 0 : NAN;
}

static const char *parse_parts(struct arena *arena, char *text, struct requirement *requirement)
{
	char *sign = strpbrk(text, "<>"), *name = text, *colon, *value;
	const char *error;
	enum unit unit;

	if (!sign && !strcasecmp(trim(text), "safe")) {
		requirement->metric = METRIC_COUNT;
		return NULL;
	}
	if (!sign || sign[1] != '=')
		return "it needs <= or >=, as in 'delete:p99<=5ms'; quote it for the shell. Or give 'safe'";
	requirement->at_most = *sign == '<';
	*sign = '\0';
	colon = strrchr(text, ':');
	if (colon) {
		*colon = '\0';
		requirement->phase = clean_text(arena, trim(text));
		name = colon + 1;
	}
	name = trim(name);
	error = find_metric(arena, name, &requirement->metric);
	if (error)
		return error;
	unit = metrics[requirement->metric].unit;
	value = trim(sign + 2);
	/* In 'MB/s>=200', the metric's name is the unit. */
	if (!strcmp(name, "MB/s") && !value[strspn(value, "0123456789.")])
		value = arena_printf(arena, "%sMB", value);
	requirement->limit = parse_limit(value, unit);
	if (isfinite(requirement->limit))
		return NULL;
	return arena_printf(arena, "a limit for %s is written like %s",
			    metrics[requirement->metric].name, units[unit].examples);
}

const char *parse_requirement(struct arena *arena, const char *text,
			      struct requirement *requirement)
{
	const char *error;

	*requirement = (struct requirement){ .text = clean_text(arena, text) };
	error = parse_parts(arena, arena_printf(arena, "%s", text), requirement);
	return error ? arena_printf(arena, "--require '%s': %s", text, error) : NULL;
}
