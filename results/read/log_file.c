#include "results/read/log_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

/* Later than this, a time is counted from 1970 (log_unix_epoch). */
#define EPOCH_MS 1e11

enum {
	SURVEYED_LINES = 1000
};

const char *const log_directions[LOG_DIRECTIONS] = { "read", "write", "trim" };

struct log_line {
	double ms, value, block_bytes;
	size_t direction;
};

struct log {
	gzFile file;
	struct log_facts *facts;
	bool averaged;
	double origin_ms, window_ms;
};

static bool next_line(struct log *log, struct log_line *line)
{
	double fields[4];
	char text[256], *at, *end;

	do
		at = gzgets(log->file, text, sizeof(text));
	while (at && !at[strspn(at, " \t\r\n")]);
	if (!at)
		return false;
	for (size_t i = 0; i < COUNT_OF(fields); i++) {
		fields[i] = strtod(at, &end);
		log->facts->damaged |= end == at || !(fields[i] >= 0 && fields[i] < 0x1p64);
		at = end + strspn(end, ", ");
	}
	log->facts->damaged |= fields[2] >= LOG_DIRECTIONS;
	if (log->facts->damaged)
		return false;
	*line = (struct log_line){ fields[0], fields[1], fields[3], (size_t)fields[2] };
	return true;
}

static int by_size(const void *left, const void *right)
{
	return (*(const double *)left > *(const double *)right) -
	       (*(const double *)left < *(const double *)right);
}

/* fio's windows may be longer than log_avg_msec, so they are taken from the lines themselves. */
static void survey(struct log *log)
{
	double gaps[SURVEYED_LINES], last[LOG_DIRECTIONS] = { NAN, NAN, NAN }, first = NAN;
	size_t count = 0;
	struct log_line line;

	for (size_t i = 0; i < SURVEYED_LINES && next_line(log, &line); i++) {
		first = fmin(first, line.ms);
		log->averaged |= line.block_bytes == 0 && line.value > 0;
		if (line.ms > last[line.direction])
			gaps[count++] = line.ms - last[line.direction];
		last[line.direction] = line.ms;
	}
	qsort(gaps, count, sizeof(*gaps), by_size);
	log->window_ms = count ? gaps[(count - 1) / 2] : first < EPOCH_MS ? first : 1;
	if (!log->averaged)
		log->window_ms = 1;
	log->origin_ms = first > EPOCH_MS ? first - log->window_ms * log->averaged : 0;
}

static void add_window(const struct log *log, struct curve *curve, const struct log_line *line,
		       double last_ms)
{
	double gap_ms = line->ms - last_ms;
	/* A window in which nothing finished has no line. */
	double ms = gap_ms > 0 && gap_ms < 1.5 * log->window_ms ? gap_ms
								: fmin(log->window_ms, line->ms);

	if (curve->metric == METRIC_LATENCY)
		curve_add_latency(curve, (line->ms - ms / 2) * 1e6, line->value, 1, NAN);
	else
		curve_add_amount(curve, (line->ms - ms) * 1e6, line->ms * 1e6,
				 line->value * (curve->metric == METRIC_IOPS ? 1 : 1024) * ms /
					 1000);
}

static void add_io(struct curve *curve, const struct log_line *line)
{
	if (curve->metric == METRIC_LATENCY)
		curve_add_latency(curve, line->ms * 1e6, line->value, 1, line->value);
	else
		curve_add_amount(curve, line->ms * 1e6, (line->ms + 1) * 1e6,
				 curve->metric == METRIC_IOPS ? 1 : line->block_bytes);
}

void read_log_file(const char *path, unsigned int directions, struct curve *curve,
		   struct log_facts *facts)
{
	struct log log = { gzopen(path, "rbe"), .facts = facts };
	double last[LOG_DIRECTIONS] = { 0 };
	struct log_line line;
	int error;

	if (!log.file) {
		facts->damaged = true;
		return;
	}
	survey(&log);
	facts->damaged |= gzrewind(log.file) != 0;
	facts->averaged |= log.averaged;
	facts->window_ns = fmax(facts->window_ns, log.window_ms * 1e6);
	curve_expect(curve, log.window_ms * 1e6);
	while (next_line(&log, &line)) {
		line.ms -= log.origin_ms;
		if ((directions & 1U << line.direction) && log.averaged)
			add_window(&log, curve, &line, last[line.direction]);
		else if (directions & 1U << line.direction)
			add_io(curve, &line);
		last[line.direction] = line.ms;
	}
	gzerror(log.file, &error);
	facts->damaged |= error != Z_OK;
	gzclose(log.file);
}
