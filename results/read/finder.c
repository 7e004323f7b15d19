#include "results/read/finder.h"

#include <string.h>

#include "base/index.h"

#define SPACE " \t\r\n"

/* One of these opens fio's document, in fio's order or sorted. */
static const char *const opening_keys[] = { "\"fio version\"", "\"client_stats\"", "\"disk_util\"",
					    "\"global options\"", "\"jobs\"" };

/* Most of fio's bytes are in tables that no metric needs, and json-c is slow to build them. */
static const char *const unread_tables[] = {
	"\"slat_ns\":",	   "\"iodepth_level\":", "\"iodepth_submit\":", "\"iodepth_complete\":",
	"\"latency_ns\":", "\"latency_us\":",	 "\"latency_ms\":",
};

/* One pass over a document, which copies what json-c is to parse. */
struct json_scan {
	const char *at;
	char *out;
	const char *last_string; /* in the copy */
	size_t depth, values;
	size_t unread_depth; /* not 0 inside an unread table */
	char *unread_start;
};

static bool starts_with_any(const char *text, const char *const *starts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (text[0] == starts[i][0] && text[1] == starts[i][1] &&
		    starts_with(text, starts[i]))
			return true;
	return false;
}

struct finder finder_start(struct arena *arena, const char *text, size_t size)
{
	struct finder finder = { .arena = arena, .text = text, .end = text + size };

	if (starts_with(text, "\xef\xbb\xbf"))
		finder.text += 3;
	finder.at = finder.text;
	/* "nan" grows to "null". */
	finder.compact = arena_alloc(arena, size + size / 3 + 2, 1);
	return finder;
}

/* Job names and notes have braces too, so not every brace opens a document. */
static bool opens_document(const struct finder *finder, const char *brace, const char *expected)
{
	const char *key = brace + 1 + strspn(brace + 1, SPACE);

	if (brace == expected || brace[-1] == '\n')
		return *key == '"' || key == finder->end;
	return starts_with_any(key, opening_keys, COUNT_OF(opening_keys));
}

static size_t line_of(const struct finder *finder, const char *place)
{
	size_t line = 1;

	for (const char *at = finder->text; at < place; at++)
		line += *at == '\n';
	return line;
}

static void copy_string(struct json_scan *scan, const char *end)
{
	const char *at = scan->at;
	char *out = scan->out;

	scan->last_string = out;
	*out++ = *at++;
	while (at < end && *at != '"') {
		if (*at == '\\' && at + 1 < end)
			*out++ = *at++;
		*out++ = *at++;
	}
	if (at < end)
		*out++ = *at++;
	scan->at = at;
	scan->out = out;
}

static void open_value(struct json_scan *scan)
{
	*scan->out = '\0';
	scan->depth++;
	scan->values += !scan->unread_depth;
	if (!scan->unread_depth && scan->last_string &&
	    starts_with_any(scan->last_string, unread_tables, COUNT_OF(unread_tables))) {
		scan->unread_depth = scan->depth;
		scan->unread_start = scan->out + 1;
	}
	*scan->out++ = *scan->at++;
}

static void close_value(struct json_scan *scan)
{
	if (scan->unread_start && scan->depth == scan->unread_depth) {
		scan->out = scan->unread_start;
		scan->unread_depth = 0;
	}
	scan->depth--;
	scan->last_string = NULL;
	*scan->out++ = *scan->at++;
}

/* fio prints what printf makes of a division by zero, which is not JSON. */
static void copy_other(struct json_scan *scan)
{
	const char *word = scan->at + (*scan->at == '-');

	if ((*word == 'n' && starts_with(word, "nan")) ||
	    (*word == 'i' && starts_with(word, "inf"))) {
		scan->out = stpcpy(scan->out, "null");
		scan->at = word + 3;
		return;
	}
	scan->values += *scan->at == ',' && !scan->unread_depth;
	*scan->out++ = *scan->at++;
}

/* Space between two words must stay, or a damaged "12 34" would read as 1234. */
static void skip_space(struct json_scan *scan)
{
	char before = scan->out[-1];

	scan->at += strspn(scan->at, SPACE);
	if (before != ':' && before != ',' && before != '"' && before != '{')
		*scan->out++ = ' ';
}

/* Returns NULL, or what is wrong. */
static const char *scan_document(struct json_scan *scan, const char *end)
{
	do {
		if (scan->at == end)
			return "is cut off";
		switch (*scan->at) {
		case ' ':
		case '\t':
		case '\r':
		case '\n':
			skip_space(scan);
			break;
		case '"':
			copy_string(scan, end);
			break;
		case '{':
		case '[':
			open_value(scan);
			break;
		case '}':
		case ']':
			close_value(scan);
			break;
		default:
			copy_other(scan);
		}
		if (scan->depth > MAX_NESTING)
			return "is nested deeper than the limit of 32 levels";
		if (scan->values > MAX_DOCUMENT_VALUES)
			return "has more than the limit of 2,000,000 values";
	} while (scan->depth);
	return NULL;
}

static struct json_object *parse(struct finder *finder, size_t size, const char **problem)
{
	struct json_tokener *tokener = must(json_tokener_new_ex(MAX_NESTING + 1));
	struct json_object *document = json_tokener_parse_ex(tokener, finder->compact, (int)size);
	size_t stop = json_tokener_get_parse_end(tokener), from = stop > 30 ? stop - 30 : 0;

	if (!document)
		*problem = arena_printf(finder->arena, "is damaged near '%.*s'",
					(int)(size - from < 50 ? size - from : 50),
					finder->compact + from);
	json_tokener_free(tokener);
	return document;
}

struct json_object *finder_next(struct finder *finder)
{
	static const char signal_note[] = "terminating on signal";
	struct json_object *document = NULL;
	const char *start = finder->at, *problem;
	/* Documents may also be the items of an array. */
	const char *expected = start + strspn(start, SPACE "[,");
	struct json_scan scan = { .out = finder->compact };

	while (start < finder->end && (*start != '{' || !opens_document(finder, start, expected)))
		start++;
	finder->signalled =
		memmem(finder->at, start - finder->at, signal_note, sizeof(signal_note) - 1);
	if (start == finder->end)
		return NULL;
	scan.at = start;
	problem = scan_document(&scan, finder->end);
	if (!problem)
		document = parse(finder, scan.out - finder->compact, &problem);
	if (problem)
		finder->error = arena_printf(finder->arena, "the JSON that starts on line %zu %s",
					     line_of(finder, start), problem);
	finder->hash = hash_bytes(finder->compact, scan.out - finder->compact);
	finder->at = scan.at;
	return document;
}
