/* The layouts are those of fio's iolog.c, and the bins those of its stat.c. */
#include "results/read/log_lines.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/arena.h"
#include "base/regex.h"

#define DAMAGED "not a log of fio's, or damaged"
#define NOT_INFLATED \
	"this compressed log is damaged, too large, or of another layout: try fio --inflate-log"
/* Endings that users add to a log's name, where fio's client adds that of a host. */
#define NOT_HOSTS                                                                                     \
	"(^|\\.)(bak|old|orig|save|swp|tmp|out|err|txt|csv|json|png|svg|pdf|html|xz|zst|bz2|zip|tar|" \
	"myplot|smooth|trend|.*~)(\\.gz)?$"

enum {
	BINS_PER_DOUBLING = 64,
	NANOSECOND_BINS = MAX_LOG_BINS,
	MICROSECOND_BINS = 19 * BINS_PER_DOUBLING, /* before fio 3.0 */
	FIELDS_BEFORE_BINS = 3,
	MAX_FIELDS = FIELDS_BEFORE_BINS + NANOSECOND_BINS,
	MAX_PLAIN_FIELDS = 8,
	MAX_LINE_BYTES = 24 * MAX_FIELDS,
	MAX_INFLATED_BYTES = 256 << 20,
};

const char *const log_infixes[LOG_KINDS] = { "iops", "bw", "clat", "lat", "clat_hist", "slat" };
const char *const log_directions[LOG_DIRECTIONS] = { "read", "write", "trim" };

static bool skip(const char **at, const char *word)
{
	if (strncmp(*at, word, strlen(word)) != 0)
		return false;
	*at += strlen(word);
	return true;
}

static bool parse_ending(const char *at, struct log_name *name)
{
	size_t length;

	if (at[0] == '.' && isdigit((unsigned char)at[1])) {
		name->number = strtoul(at + 1, NULL, 10);
		at += 1 + strspn(at + 1, "0123456789");
	}
	if (!skip(&at, ".log"))
		return false;
	name->stored_compressed = matches_regex("^\\.fz(\\.|$)", at, 0) && skip(&at, ".fz");
	length = strlen(at);
	if (length >= 3 && !strcmp(at + length - 3, ".gz"))
		length -= 3;
	name->host = at + (length > 0);
	name->host_length = (int)length - (length > 0);
	return !length || (*at == '.' && !matches_regex(NOT_HOSTS, name->host, 0));
}

bool parse_log_name(const char *path, struct log_name *name)
{
	const char *slash = strrchr(path, '/'), *start = slash ? slash + 1 : path;

	for (size_t length = strlen(start); length--;)
		for (enum log_kind kind = 0; start[length] == '_' && kind < LOG_KINDS; kind++) {
			const char *at = start + length + 1;

			*name = (struct log_name){ start, .prefix_length = (int)length,
						   .kind = kind };
			if (skip(&at, log_infixes[kind]) && parse_ending(at, name))
				return true;
		}
	return false;
}

/* How many of fio's own bins each bin of the log holds (log_hist_coarseness); 0 if none fits. */
static size_t bin_stride(size_t bin_count, double *unit_ns)
{
	for (size_t stride = 1; stride <= BINS_PER_DOUBLING; stride *= 2) {
		*unit_ns = bin_count * stride == MICROSECOND_BINS ? 1000 : 1;
		if (bin_count * stride == MICROSECOND_BINS || bin_count * stride == NANOSECOND_BINS)
			return stride;
	}
	return 0;
}

static double bin_start(size_t bin)
{
	if (bin < BINS_PER_DOUBLING)
		return (double)bin;
	return ldexp((double)(BINS_PER_DOUBLING + bin % BINS_PER_DOUBLING),
		     (int)(bin / BINS_PER_DOUBLING) - 1);
}

double log_bin_ns(size_t bin, size_t bin_count)
{
	double unit_ns;
	size_t stride = bin_stride(bin_count, &unit_ns);

	return floor((bin_start(bin * stride) + bin_start((bin + 1) * stride)) / 2) * unit_ns;
}

double log_bin_error(size_t bin_count)
{
	double unit_ns;

	return (double)bin_stride(bin_count, &unit_ns) / BINS_PER_DOUBLING / 2;
}

bool subtract_carried_bins(struct carried_bins *carried, const struct log_line *line)
{
	size_t number = carried->lines[line->direction]++;
	double *earlier = carried->earlier[line->direction][number % 2];
	bool possible = true;

	for (size_t i = 0; i < line->bin_count; i++) {
		carried->own[i] = line->bins[i] - (number < 2 ? 0 : earlier[i]);
		earlier[i] = line->bins[i];
		possible &= carried->own[i] >= 0;
	}
	return possible;
}

/* Returns how many there are, or 0 if the text holds anything else. log_prio writes hexadecimal. */
static size_t split_numbers(char *at, double *fields)
{
	for (size_t count = 0; count < MAX_FIELDS;) {
		at += strspn(at, " \t");
		if (!isdigit((unsigned char)*at))
			return 0;
		fields[count] = (double)strtoull(at, &at, at[1] == 'x' ? 16 : 10);
		if (fields[count++] >= 0x1p63)
			return 0;
		if (*at != ',')
			return at[strspn(at, " \t\r\n")] ? 0 : count;
		at++;
	}
	return 0;
}

/* No direction is above 2, and no block size below 3, except for the 0 of a window. */
static bool has_max_column(const double *fields, size_t count, enum max_column known)
{
	if (count < 6 || fields[3] >= LOG_DIRECTIONS)
		return false;
	if (known != MAX_COLUMN_UNKNOWN)
		return known == MAX_COLUMN_PRESENT;
	return fields[2] >= LOG_DIRECTIONS || fields[3] > 0 || (fields[4] > 0 && fields[2] == 0);
}

/* time, value[, maximum], direction, block size[, offset][, priority][, issue time] */
static bool make_line(struct log_line *line, const double *fields, size_t count,
		      enum max_column known)
{
	size_t shift = has_max_column(fields, count, known);

	if (count < 4 || count > MAX_PLAIN_FIELDS || fields[2 + shift] >= LOG_DIRECTIONS)
		return false;
	*line = (struct log_line){ fields[0], fields[1], fields[3 + shift], shift ? fields[2] : NAN,
				   (size_t)fields[2 + shift],
				   /* A fifth column alone may be an old release's offset. */
				   .has_priority = count > 5 || (count == 5 && fields[4] < 512) };
	return true;
}

/* time, direction, block size, bins */
static bool make_histogram_line(struct log_line *line, const double *fields, size_t count)
{
	double unit_ns;

	if (count <= FIELDS_BEFORE_BINS || !bin_stride(count - FIELDS_BEFORE_BINS, &unit_ns) ||
	    fields[1] >= LOG_DIRECTIONS)
		return false;
	*line = (struct log_line){ fields[0], .max = NAN, .direction = (size_t)fields[1],
				   .bins = fields + FIELDS_BEFORE_BINS,
				   .bin_count = count - FIELDS_BEFORE_BINS };
	return true;
}

static const char *visit_text(gzFile file, enum log_kind kind, struct log_visitor *visitor)
{
	char text[MAX_LINE_BYTES];
	double fields[MAX_FIELDS];
	size_t last_count = 0;

	while (gzgets(file, text, sizeof(text))) {
		char *start = text + (strncmp(text, "\xef\xbb\xbf", 3) ? 0 : 3);
		size_t count = split_numbers(start, fields);
		struct log_line line;

		visitor->line_number++;
		if (!count && *text && !start[strspn(start, " \t\r\n")])
			continue;
		if (count < last_count && !strchr(start, '\n'))
			return DAMAGED;
		if (kind == LOG_HISTOGRAM ? !make_histogram_line(&line, fields, count)
					  : !make_line(&line, fields, count, visitor->max_column))
			return DAMAGED;
		/* log_prio writes values that are as large as an offset. */
		line.has_priority |= count == 5 && strchr(start, 'x');
		visitor->visit(visitor->context, &line);
		last_count = count;
	}
	visitor->line_number = 0;
	return NULL;
}

/* A .fz log is a row of zlib streams. The caller frees *bytes. */
static bool inflate_all(gzFile file, char **bytes, size_t *size)
{
	FILE *out = must(open_memstream(bytes, size));
	unsigned char in[16384], piece[16384];
	z_stream stream = { 0 };
	int state = inflateInit(&stream), got;
	size_t total = 0;

	while ((state == Z_OK || state == Z_STREAM_END) && total <= MAX_INFLATED_BYTES) {
		if (!stream.avail_in && (got = gzread(file, in, sizeof(in))) > 0) {
			stream.next_in = in;
			stream.avail_in = got;
		}
		if (state == Z_STREAM_END && (!stream.avail_in || inflateReset(&stream) != Z_OK))
			break;
		stream.next_out = piece;
		stream.avail_out = sizeof(piece);
		state = inflate(&stream, Z_NO_FLUSH);
		total += fwrite(piece, 1, sizeof(piece) - stream.avail_out, out);
	}
	inflateEnd(&stream);
	if (ferror(out) || fclose(out))
		must(NULL);
	return state == Z_STREAM_END && total <= MAX_INFLATED_BYTES;
}

/*
 * fio stores its struct io_sample: the time, one value or (with log_window_value) two, the
 * direction with flags, the block size, and a word each for the offset and the issue time.
 * Returns whether all the bytes fit that layout. `visitor` may be NULL.
 */
static bool visit_samples(const char *bytes, size_t size, size_t values,
			  const struct log_visitor *visitor)
{
	const uint32_t offset_flag = 1U << 31, max_flag = 1U << 29, issue_flag = 1U << 28;
	size_t at = 0, fixed = (3 + values) * sizeof(uint64_t);

	while (at + fixed <= size) {
		uint64_t words[5];
		uint32_t flags;
		struct log_line line;

		memcpy(words, bytes + at, fixed);
		memcpy(&flags, &words[1 + values], sizeof(flags));
		line = (struct log_line){
			(double)words[0],
			(double)words[1],
			(double)words[2 + values],
			values == 2 && (flags & max_flag) ? (double)words[2] : NAN,
			flags & (issue_flag - 1),
			.has_priority = true
		};
		if (line.direction >= LOG_DIRECTIONS || line.ms >= 0x1p48 ||
		    line.block_bytes >= 0x1p32 || (values == 2 && words[2] && !(flags & max_flag)))
			return false;
		if (visitor)
			visitor->visit(visitor->context, &line);
		at += fixed + sizeof(uint64_t) * (!!(flags & offset_flag) + !!(flags & issue_flag));
	}
	return at == size;
}

static const char *visit_compressed(gzFile file, enum log_kind kind, struct log_visitor *visitor)
{
	const char *problem = NOT_INFLATED;
	char *bytes;
	size_t size;

	if (kind == LOG_HISTOGRAM)
		return "with log_store_compressed, fio leaves the bins out of a histogram log";
	/* The newer layout is tried first, since its unused second value makes the stricter test.
	 */
	for (size_t values = inflate_all(file, &bytes, &size) ? 2 : 0; problem && values; values--)
		if (visit_samples(bytes, size, values, NULL) &&
		    visit_samples(bytes, size, values, visitor))
			problem = NULL;
	free(bytes);
	return problem;
}

const char *visit_log_lines(const char *path, const struct log_name *name,
			    struct log_visitor *visitor)
{
	const int zlib_header = 0x78;
	gzFile file = gzopen(path, "rbe");
	const char *problem;
	int error;

	visitor->line_number = 0;
	if (!file)
		return strerror(errno);
	if (gzungetc(gzgetc(file), file) == zlib_header && name->stored_compressed)
		problem = visit_compressed(file, name->kind, visitor);
	else
		problem = visit_text(file, name->kind, visitor);
	gzerror(file, &error);
	if (error)
		problem =
			error == Z_ERRNO ? strerror(errno) : "its gzip data is cut off or damaged";
	gzclose(file);
	return problem;
}
