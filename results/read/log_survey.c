/* Finds out what the lines of a log stand for, or why that cannot be told from them. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/read/log_file.h"

/* fio may close a window so much too early, and may write its last line twice within this time. */
#define SLACK_MS 2
/* On a busy machine, it may close one so much too late. */
#define LATE_MS 100
/* Old releases took a rate every half second, whatever the window. */
#define OLD_SAMPLE_MS 499
/* Below this, fio's rounding of each rate to a whole number may cost more than a fifth. */
#define SMALLEST_RATE 5
/* The share of the time of a job that may be estimated, since no line shows it. */
#define MOST_UNSEEN 0.05

enum {
	MAX_GAPS = 10000,
	MAX_PARTS = 100000
};

const char log_averages_single_ios[] =
	"looks like a log that fio compressed, where log_avg_msec gives no true rates, or like one "
	"of single operations that move no bytes";

/* What is known only while a part is being read. */
struct evidence {
	double gaps[MAX_GAPS]; /* between the lines of a direction, without its last gap */
	size_t gap_count;
	double last_gaps[LOG_DIRECTIONS], shortest_gap;
	double longest_pause, squared_pauses; /* between lines of any direction */
	double same_times;		      /* lines at the time of the line before */
	bool lacks_priority;
	bool outlasts_job; /* read as microseconds, an I/O began before the job */
};

struct survey {
	struct arena *arena;
	struct fio_log *log;
	struct log_part part;
	struct evidence seen;
};

static int by_size(const void *left, const void *right)
{
	return (*(const double *)left > *(const double *)right) -
	       (*(const double *)left < *(const double *)right);
}

static bool is_rate(const struct survey *survey)
{
	return survey->log->name.kind == LOG_IOPS || survey->log->name.kind == LOG_BANDWIDTH;
}

static enum line_span find_span(const struct survey *survey)
{
	const struct log_name *name = &survey->log->name;
	const struct log_part *part = &survey->part;
	const struct evidence *seen = &survey->seen;
	/* fio may repeat the time of a window, but no windows are shorter than a millisecond. */
	bool is_crowded = seen->same_times > fmax(LOG_DIRECTIONS, part->lines / 2) &&
			  (name->kind == LOG_IOPS ||
			   part->lines > LOG_DIRECTIONS * (part->last_ms - part->first_ms + 2));

	if (name->kind == LOG_BANDWIDTH && !name->number && starts_with(name->prefix, "agg-") &&
	    part->byte_sum == 0)
		return SPAN_GAP;
	if (name->kind == LOG_HISTOGRAM)
		return SPAN_WINDOW;
	/* Windows have no block size, but nor do many operations of fiotree's engines. */
	if (part->byte_sum == 0 && !survey->log->options.lacks_windows && !is_crowded)
		return SPAN_WINDOW;
	if (name->kind == LOG_IOPS && part->largest > 1)
		return part->byte_sum > 0 ? SPAN_GAP : SPAN_WINDOW;
	if (is_rate(survey) && seen->lacks_priority &&
	    fmin(part->first_ms, seen->shortest_gap) >= OLD_SAMPLE_MS)
		return SPAN_GAP;
	return SPAN_IO;
}

/* The share of the gaps that are a whole number of windows, give or take `late_ms`. */
static double share_on_grid(const double *gaps, size_t count, double window_ms, double late_ms)
{
	double on_grid = 0;

	for (size_t i = 0; i < count; i++)
		on_grid += fabs(remainder(gaps[i], window_ms)) <=
			   fmax(late_ms, 0.1 * window_ms + 0.01 * gaps[i]);
	return on_grid / (double)count;
}

/*
 * No gap is shorter than the window. So the usual gap is the window unless shorter ones occur, and
 * then the shortest must recur and divide the others. Returns whether the lines tell the window.
 */
static bool find_window(struct survey *survey)
{
	struct log_part *part = &survey->part;
	struct evidence *seen = &survey->seen;
	double *gaps = seen->gaps, usual;
	size_t count = seen->gap_count, short_count = 0, shortest_count = 0;
	bool early_start;

	if (!count) {
		part->window_ms = fmax(1, fmin(part->first_ms, 1000));
		for (size_t i = 0; i < LOG_DIRECTIONS; i++)
			if (seen->last_gaps[i] > SLACK_MS)
				part->window_ms = fmax(1, fmin(seen->last_gaps[i], part->first_ms));
		return part->last_ms - part->first_ms < 1.5 * part->window_ms;
	}
	qsort(gaps, count, sizeof(*gaps), by_size);
	part->window_ms = usual = gaps[(count - 1) / 2];
	for (; *gaps <= fmin(SLACK_MS, usual / 4); count--)
		gaps++;
	while (gaps[short_count] < 0.75 * usual - 1)
		short_count++;
	early_start = part->first_ms < 0.75 * usual - 1 &&
		      !(seen->lacks_priority && fabs(part->first_ms - OLD_SAMPLE_MS) < 20 &&
			usual < 1100);
	if (!early_start && 20 * short_count <= count) {
		/* A stall may have any length. */
		while (gaps[count - 1] > 2 * usual)
			count--;
		return share_on_grid(gaps, count, usual, LATE_MS) >= 0.85;
	}
	while (shortest_count < short_count && gaps[shortest_count] <= 1.25 * gaps[0])
		shortest_count++;
	if (shortest_count < 2)
		return false;
	part->window_ms = gaps[shortest_count / 2];
	return part->first_ms >= 0.75 * part->window_ms - 1 &&
	       share_on_grid(gaps, count, part->window_ms, 0) >= 0.9;
}

/* The mean length of the pause into which a random moment falls. The longest may be a stall. */
static double usual_pause_ms(const struct survey *survey)
{
	double longest = survey->seen.longest_pause;
	double rest_ms = survey->part.last_ms - survey->part.first_ms - longest;

	return rest_ms > longest / 10 ? (survey->seen.squared_pauses - longest * longest) / rest_ms
				      : longest;
}

/* Single I/Os show one pause fewer than the job made. NAN if that is too much to estimate. */
static double unseen_ms(const struct survey *survey)
{
	double pause_ms = fmax(0, usual_pause_ms(survey) - 1);

	return pause_ms > MOST_UNSEEN * (survey->part.last_ms - survey->part.first_ms) ? NAN
										       : pause_ms;
}

/* Other clocks count from 1970 or from boot, and old releases counted ramp_time in. */
static double find_origin(const struct survey *survey)
{
	const struct log_part *part = &survey->part;

	if (survey->log->options.starts_at_zero || part->first_ms < fmax(1000, 2 * part->window_ms))
		return 0;
	return part->first_ms -
	       (part->span == SPAN_IO ? fmax(0, unseen_ms(survey)) : part->window_ms);
}

/* Logs of single I/Os are in nanoseconds if microseconds would put hundreds in flight at once. */
static double find_latency_unit(const struct survey *survey)
{
	const struct log_part *part = &survey->part;

	if (survey->log->options.latency_unit_ns > 0)
		return survey->log->options.latency_unit_ns;
	if (is_rate(survey) || survey->log->name.kind == LOG_HISTOGRAM ||
	    !survey->seen.lacks_priority)
		return 1;
	if (part->span == SPAN_IO && survey->seen.outlasts_job &&
	    part->value_sum / 1000 > 300 * (part->last_ms - part->origin_ms + 1))
		return 1;
	return NAN;
}

/* fio ends a log of rates with a whole window, unless it compresses the log. */
static bool ends_in_short_window(const struct survey *survey)
{
	for (size_t i = 0; i < LOG_DIRECTIONS; i++) {
		double share = survey->seen.last_gaps[i] / survey->part.window_ms;

		if (survey->seen.last_gaps[i] > 50 && share > 0.1 && share < 0.75 &&
		    !survey->seen.lacks_priority)
			return true;
	}
	return false;
}

/* On a clock that never goes back, only a pause shows where another run began to append. */
static bool may_hold_several_runs(const struct survey *survey)
{
	const struct log_part *part = &survey->part;
	double pause_ms = survey->seen.longest_pause;
	bool is_long = pause_ms > (part->last_ms - part->origin_ms) / 10;

	if (survey->log->name.number || part->origin_ms <= 0 ||
	    pause_ms <= LATE_MS + 1.5 * part->window_ms)
		return false;
	if (part->span != SPAN_IO)
		return is_long;
	/* An I/O that lasted as long as the pause shows that it was a stall. */
	if (!is_rate(survey) && part->largest * part->unit_ns > 0.5e6 * pause_ms)
		return false;
	return is_long || pause_ms > 10 * usual_pause_ms(survey);
}

static const char *doubt_of_rate(const struct survey *survey, bool knows_window)
{
	const struct log_part *part = &survey->part;
	const struct log_name *name = &survey->log->name;
	/* With no start to count from, regular bursts pass for one window of an unusual length. */
	bool may_be_bursts = part->origin_ms > 0 && part->window_ms > 2000 + LATE_MS &&
			     fabs(remainder(part->window_ms, 5000)) > LATE_MS;

	if (part->span == SPAN_IO)
		return NULL;
	if (part->span == SPAN_WINDOW &&
	    (name->stored_compressed ||
	     (name->kind == LOG_IOPS ? part->largest <= 1 : ends_in_short_window(survey))))
		return log_averages_single_ios;
	if (part->span == SPAN_WINDOW && (!knows_window || may_be_bursts))
		return "has no line for a window without I/O, and its lines do not show how long a "
		       "window is (log_avg_msec)";
	if (part->value_sum > 0 && part->value_sum / part->lines < SMALLEST_RATE)
		return "has rates so low that fio's rounding to whole numbers distorts them";
	return NULL;
}

static const char *doubt_of_latency(const struct survey *survey)
{
	if (survey->part.span != SPAN_IO && survey->log->name.kind != LOG_HISTOGRAM)
		return "has no block sizes: its lines may be operations that move no bytes, or a "
		       "mean or a maximum for each window (log_avg_msec), which do not give the "
		       "mean or the percentiles of all I/Os";
	if (isnan(survey->part.unit_ns))
		return "is from an old fio, and does not show whether it counts microseconds "
		       "(before fio 3.0) or nanoseconds";
	return NULL;
}

static void finish_part(struct survey *survey)
{
	struct log_part *part = &survey->part;
	struct fio_log *log = survey->log;
	bool knows_window = true;

	part->span = find_span(survey);
	part->window_ms = part->span == SPAN_IO ? 1 : log->options.window_ms;
	if (!(part->window_ms > 0))
		knows_window = find_window(survey);
	part->origin_ms = find_origin(survey);
	part->unit_ns = find_latency_unit(survey);
	part->doubt =
		is_rate(survey) ? doubt_of_rate(survey, knows_window) : doubt_of_latency(survey);
	if (may_hold_several_runs(survey))
		part->doubt = "has a long pause, which may be a stall or the time between two runs "
			      "that appended to it";
	if (part->span == SPAN_IO && part->origin_ms > 0 && isnan(unseen_ms(survey)))
		part->time_doubt =
			"has long pauses, on a clock that does not show when the job began";
	if (log->part_count == MAX_PARTS)
		log->problem = "its clock goes back more than 100,000 times";
	else
		ARENA_PUSH(survey->arena, log->parts, log->part_count, *part);
	part->lines = 0;
}

static void start_part(struct survey *survey, const struct log_line *line)
{
	struct evidence *seen = &survey->seen;

	survey->part = (struct log_part){ .first_ms = line->ms,
					  .last_ms = line->ms,
					  .smallest = INFINITY,
					  .carries_bins = survey->log->carried };
	if (survey->log->carried)
		memset(survey->log->carried->lines, 0, sizeof(survey->log->carried->lines));
	seen->gap_count = 0;
	memset(seen->last_gaps, 0, sizeof(seen->last_gaps));
	seen->shortest_gap = INFINITY;
	seen->longest_pause = seen->squared_pauses = seen->same_times = 0;
	seen->lacks_priority = seen->outlasts_job = false;
}

static void note_gap(struct evidence *seen, size_t direction, double gap)
{
	if (seen->last_gaps[direction] > 0 && seen->gap_count < MAX_GAPS)
		seen->gaps[seen->gap_count++] = seen->last_gaps[direction];
	seen->last_gaps[direction] = gap;
	seen->shortest_gap = fmin(seen->shortest_gap, gap);
	seen->same_times += gap <= 0;
}

static void survey_line(void *context, const struct log_line *line)
{
	struct survey *survey = context;
	struct log_part *part = &survey->part;
	struct log_direction *direction = &part->directions[line->direction];
	struct evidence *seen = &survey->seen;

	if (part->lines > 0 && line->ms < part->last_ms - SLACK_MS)
		finish_part(survey);
	if (part->lines == 0)
		start_part(survey, line);
	if (direction->lines++ > 0)
		note_gap(seen, line->direction, line->ms - direction->last_ms);
	else
		direction->first_ms = line->ms;
	seen->longest_pause = fmax(seen->longest_pause, line->ms - part->last_ms);
	seen->squared_pauses += pow(fmax(0, line->ms - part->last_ms), 2);
	seen->lacks_priority |= !line->has_priority;
	seen->outlasts_job |= line->value / 1000 > line->ms + 1;
	direction->last_ms = line->ms;
	part->last_ms = fmax(part->last_ms, line->ms);
	part->lines++;
	if (part->carries_bins)
		part->carries_bins = subtract_carried_bins(survey->log->carried, line);
	part->value_sum += line->value;
	part->byte_sum += line->block_bytes;
	part->smallest = fmin(part->smallest, line->value);
	part->largest = fmax(part->largest, line->value);
}

struct fio_log *survey_log(struct arena *arena, const char *path, struct log_options options)
{
	struct fio_log *log = arena_alloc(arena, 1, sizeof(*log));
	struct survey survey = { arena, .log = log };
	struct log_visitor visitor = { survey_line, &survey, .max_column = options.max_column };
	const char *problem = "this is not the name of a log of fio's";

	*log = (struct fio_log){ path, .options = options };
	if (parse_log_name(path, &log->name)) {
		if (log->name.kind == LOG_HISTOGRAM && log->name.host_length)
			log->carried = arena_alloc(arena, 1, sizeof(*log->carried));
		problem = visit_log_lines(path, &log->name, &visitor);
	}
	if (survey.part.lines > 0)
		finish_part(&survey);
	if (problem && visitor.line_number)
		problem = arena_printf(arena, "%s (line %zu)", problem, visitor.line_number);
	if (problem)
		log->problem = problem;
	return log;
}
