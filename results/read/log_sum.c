/* Adds the lines of a surveyed log to curves, totals and distributions. */
#include <math.h>
#include <string.h>

#include "results/read/log_file.h"

/* On a busy machine, fio's sampling thread closes a window up to so much too late. */
#define LATE_MS 50

/* Later latencies are counted in bins, which bounds the memory and costs 0.05% at most. */
enum {
	EXACT_LATENCIES = 1000000,
	BINS_PER_DOUBLING = 1024,
	ROUNDED_BINS = 48 * BINS_PER_DOUBLING
};

struct reading {
	const struct fio_log *log;
	const struct log_part *part;
	double lines; /* read so far, of the part */
	double previous_ms[LOG_DIRECTIONS];
};

struct log_sum *new_log_sum(struct arena *arena, enum log_kind kind)
{
	struct log_sum *sum = arena_alloc(arena, 1, sizeof(*sum));

	sum->curve.metric = kind == LOG_IOPS	    ? METRIC_IOPS
			    : kind == LOG_BANDWIDTH ? METRIC_BANDWIDTH
						    : METRIC_LATENCY;
	sum->latencies.arena = arena;
	return sum;
}

/* The reads of a verify follow the writes, and fio times each direction by itself. */
static void find_stretch(const struct log_part *part, unsigned int directions, double *start_ms,
			 double *end_ms)
{
	const struct log_direction *reads = &part->directions[0], *writes = &part->directions[1];
	double overlap_ms = part->span == SPAN_IO ? 0 : 2;

	*start_ms = part->origin_ms;
	*end_ms = part->last_ms;
	if (reads->lines < 2 || writes->lines < 2 || reads->first_ms < writes->last_ms - overlap_ms)
		return;
	if (directions == 1U << 0)
		*start_ms = part->span == SPAN_IO
				    ? reads->first_ms
				    : fmax(*start_ms, reads->first_ms - part->window_ms);
	else if (directions == 1U << 1)
		*end_ms = writes->last_ms;
}

void assign_log_part(struct log_part *part, unsigned int directions, struct log_sum *sum)
{
	for (size_t i = 0; i < LOG_DIRECTIONS; i++) {
		struct log_direction *direction = &part->directions[i];

		if (!(directions & 1U << i) || direction->lines == 0)
			continue;
		find_stretch(part, directions, &direction->start_ms, &direction->end_ms);
		/* fio rounds the time of an I/O down. */
		direction->end_ms += part->span == SPAN_IO ? 0.5 : 0;
		direction->sum = sum;
		sum->span_ms = fmax(sum->span_ms, direction->end_ms - direction->start_ms);
		sum->window_ms = fmax(sum->window_ms, part->window_ms);
		if (part->span != SPAN_IO)
			sum->ios = sum->bytes = NAN;
		if (part->doubt)
			sum->doubt = part->doubt;
		if (part->time_doubt)
			sum->time_doubt = part->time_doubt;
		curve_expect(&sum->curve, part->window_ms * 1e6);
	}
}

static void add_latency(struct log_sum *sum, double ns, double ios)
{
	if (sum->latencies.count < EXACT_LATENCIES) {
		distribution_add(&sum->latencies, ns, ios);
		return;
	}
	if (!sum->rounded_latencies)
		sum->rounded_latencies =
			arena_alloc(sum->latencies.arena, ROUNDED_BINS, sizeof(double));
	sum->rounded_latencies[lround(
		fmin(log2(fmax(1, ns)) * BINS_PER_DOUBLING, ROUNDED_BINS - 1))] += ios;
}

static void add_io(struct log_sum *sum, const struct log_line *line, double ms, double unit_ns)
{
	double ns = line->value * unit_ns;

	sum->ios++;
	sum->bytes += line->block_bytes;
	if (sum->curve.metric == METRIC_LATENCY) {
		curve_add_latency(&sum->curve, ms * 1e6, ns, 1, ns);
		add_latency(sum, ns, 1);
	} else {
		double amount = sum->curve.metric == METRIC_IOPS ? 1 : line->block_bytes;

		curve_add_amount(&sum->curve, ms * 1e6, (ms + 1) * 1e6, amount);
		sum->amount += amount;
	}
}

static void add_bins(const struct reading *reading, struct log_sum *sum,
		     const struct log_line *line, double at_ms)
{
	struct carried_bins *carried = reading->log->carried;
	const double *bins = line->bins;

	if (carried && reading->part->carries_bins && subtract_carried_bins(carried, line))
		bins = carried->own;
	sum->bin_error = fmax(sum->bin_error, log_bin_error(line->bin_count));
	for (size_t i = 0; i < line->bin_count; i++) {
		double ns = bins[i] > 0 ? log_bin_ns(i, line->bin_count) : NAN;

		if (isnan(ns))
			continue;
		curve_add_latency(&sum->curve, at_ms * 1e6, ns * bins[i], bins[i], ns);
		add_latency(sum, ns, bins[i]);
	}
}

/* A window counts by its length. The last is often a moment long, with one slow I/O in it. */
static void add_latency_window(const struct reading *reading, struct log_sum *sum,
			       const struct log_line *line, double at_ms, double length_ms)
{
	enum window_value value =
		isnan(line->max) ? reading->log->options.window_value : WINDOW_MEAN;
	double unit_ns = reading->part->unit_ns;
	bool has_mean = value != WINDOW_MAX && length_ms >= reading->part->window_ms / 10;
	double weight = has_mean ? length_ms : 0;

	sum->curve.maybe_maxima |= value == WINDOW_MEAN_OR_MAX;
	curve_add_latency(&sum->curve, at_ms * 1e6, line->value * unit_ns * weight, weight,
			  (value == WINDOW_MAX ? line->value : line->max) * unit_ns);
}

static void add_rate(const struct reading *reading, struct log_sum *sum,
		     const struct log_line *line, double end_ms, double length_ms)
{
	const struct log_direction *direction = &reading->part->directions[line->direction];
	double unit = (sum->curve.metric == METRIC_IOPS ? 1 : 1024) * length_ms / 1000;
	double span_ms = direction->end_ms - direction->start_ms;
	/* fio drops the last window, so a job whose log is one window shorter ran just as long. */
	bool ran_to_end = span_ms > 0 && sum->span_ms - span_ms <= 1.1 * reading->part->window_ms;

	curve_add_amount(&sum->curve, (end_ms - length_ms) * 1e6, end_ms * 1e6, line->value * unit);
	sum->amount += line->value * unit * (ran_to_end ? sum->span_ms / span_ms : 1);
	sum->rounding += unit;
}

/* How much of the time since the line before is this line's; the rest was windows without I/O. */
static double line_length_ms(const struct log_part *part, double gap_ms)
{
	double window_ms = part->window_ms;
	bool on_grid = fabs(remainder(gap_ms, window_ms)) <= 0.15 * window_ms;

	if (part->span == SPAN_GAP || gap_ms < 1.85 * window_ms ||
	    (!on_grid && gap_ms < window_ms + LATE_MS))
		return gap_ms;
	return window_ms;
}

static void add_line(const struct reading *reading, const struct log_line *line)
{
	const struct log_part *part = reading->part;
	const struct log_direction *direction = &part->directions[line->direction];
	double ms = fmax(0, line->ms - direction->start_ms);
	double gap_ms = fmax(0, fmin(ms, line->ms - reading->previous_ms[line->direction]));
	double length_ms = line_length_ms(part, gap_ms);
	struct log_sum *sum = direction->sum;

	if (part->span == SPAN_IO)
		add_io(sum, line, ms, part->unit_ns);
	else if (line->bins)
		add_bins(reading, sum, line, ms - length_ms / 2);
	else if (sum->curve.metric == METRIC_LATENCY)
		add_latency_window(reading, sum, line, ms - fmax(1, length_ms) / 2, length_ms);
	else
		add_rate(reading, sum, line, ms, length_ms);
}

static void visit_line(void *context, const struct log_line *line)
{
	struct reading *reading = context;
	const struct fio_log *log = reading->log;

	if (reading->lines == reading->part->lines) {
		/* The log has grown since the survey. */
		if (reading->part == &log->parts[log->part_count - 1])
			return;
		*reading = (struct reading){ log, .part = reading->part + 1 };
	}
	if (reading->lines++ == 0 && log->carried)
		memset(log->carried->lines, 0, sizeof(log->carried->lines));
	if (reading->part->directions[line->direction].sum)
		add_line(reading, line);
	reading->previous_ms[line->direction] = line->ms;
}

void add_up_log(struct fio_log *log)
{
	struct reading reading = { log, .part = log->parts };
	struct log_visitor visitor = { visit_line, &reading,
				       .max_column = log->options.max_column };

	if (log->part_count && !log->problem)
		log->problem = visit_log_lines(log->path, &log->name, &visitor);
}

void take_log_latencies(struct log_sum *sum, double *values)
{
	for (size_t i = 0; sum->rounded_latencies && i < ROUNDED_BINS; i++)
		distribution_add(&sum->latencies, round(exp2((double)i / BINS_PER_DOUBLING)),
				 sum->rounded_latencies[i]);
	sum->rounded_latencies = NULL;
	if (!sum->latencies.count)
		return;
	values[METRIC_LATENCY] = sum->curve.sum / sum->curve.count;
	for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
		if (metrics[id].percentile > 0 && !metrics[id].of_sync)
			values[id] =
				distribution_percentile(&sum->latencies, metrics[id].percentile);
}

void keep_log_histogram(struct arena *arena, struct series *series, const struct log_sum *sum)
{
	if (sum->latencies.count && !series->histogram)
		series->histogram = arena_alloc(arena, 1, sizeof(*series->histogram));
	for (size_t i = 0; i < sum->latencies.count; i++)
		histogram_add(series->histogram, sum->latencies.steps[i].ns,
			      sum->latencies.steps[i].ios);
}
