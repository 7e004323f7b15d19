/* Two cells of one run, round by round. docs/statistics.md has the method and its reasons. */
#include <math.h>

#include "results/stats/stats.h"

/* Under repeated looks, this share of the chance of an error goes to "no overlap at all". */
#define APART_SHARE 0.25

/* The test for many looks leaves part of its chance unused. The last look gets this share. */
#define LAST_LOOK_SHARE 0.3

/* The t of a trimmed mean has longer tails than Student's: up to 1.4 times, in simulations. */
#define TRIMMED_TAILS 1.5

double student_p(double t, size_t freedom)
{
	double angle = atan(fabs(t) / sqrt((double)freedom)), cosine = cos(angle), sum = 0;
	bool odd = freedom % 2;
	double term = odd ? cosine : 1;

	for (size_t power = odd; power + 2 <= freedom; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	sum *= sin(angle);
	return fmax(0, 1 - (odd ? (angle + sum) / M_PI_2 : sum));
}

double anytime_p(double t, size_t freedom)
{
	double n = (double)freedom + 1, share = t * t / (double)freedom;

	return fmin(1, sqrt(n + 1) * pow((1 + share / (n + 1)) / (1 + share), n / 2));
}

/* Where values repeat, they come in steps: the smallest one, as a log ratio. Otherwise 0. */
static double resolution(const struct summary *a, const struct summary *b)
{
	double step = NAN, last = NAN;
	bool repeats = false;

	for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
		bool from_a = j == b->count || (i < a->count && a->values[i] < b->values[j]);
		double value = from_a ? a->values[i++] : b->values[j++];

		repeats |= value == last;
		if (value > last)
			step = fmin(step, log(value / last));
		last = value;
	}
	return repeats && isfinite(step) ? step : 0;
}

static struct centre find_centre(const struct summary *logs, double step)
{
	struct centre centre = trimmed_mean(logs->values, logs->count, (logs->count - 2) / 5);

	/* Counts and whole milliseconds often agree by chance, which is no sign of precision. */
	centre.error = fmax(centre.error, step / sqrt(6 * (double)centre.kept));
	return centre;
}

/* It includes the chance of an error that the test for "no overlap at all" uses up. */
static double p_of_t(double t, const struct centre *centre, double apart_p, enum looks looks)
{
	double once, always;

	if (looks == MANY_LOOKS)
		return anytime_p(t, centre->kept - 1) / (1 - APART_SHARE);
	once = student_p(t, centre->kept - 1) * (centre->trimmed ? TRIMMED_TAILS : 1);
	if (looks == ONE_LOOK)
		return once + apart_p;
	always = p_of_t(t, centre, apart_p, MANY_LOOKS);
	return fmin(always, once / LAST_LOOK_SHARE);
}

/* The t from which on a difference is significant; infinite if none is. */
static double critical_t(const struct centre *centre, double apart_p, enum looks looks)
{
	double low = 0, high = 1000;

	if (p_of_t(high, centre, apart_p, looks) > ALPHA)
		return INFINITY;
	while (high - low > 1e-9) {
		double middle = (low + high) / 2;

		*(p_of_t(middle, centre, apart_p, looks) > ALPHA ? &low : &high) = middle;
	}
	return high;
}

double least_p(size_t a, size_t b, enum looks looks)
{
	return fmin(1, smallest_p(a, b) / (looks == ONE_LOOK ? 1 : APART_SHARE));
}

static bool lie_apart(const struct summary *a, const struct summary *b)
{
	return a->min > b->max || a->max < b->min;
}

struct difference compare_rounds(const struct summary *a, const struct summary *b,
				 const struct summary *log_ratios, enum looks looks)
{
	struct centre centre = find_centre(log_ratios, resolution(a, b));
	double apart_p = least_p(a->count, b->count, looks);
	double t = centre.mean != 0 ? fmin(fabs(centre.mean) / centre.error, 1e9) : 0;
	double reach = critical_t(&centre, apart_p, looks) * centre.error;
	struct difference found = { .p = fmin(1, p_of_t(t, &centre, apart_p, looks)),
				    .ratio = exp(centre.mean),
				    .low = exp(centre.mean - reach),
				    .high = exp(centre.mean + reach),
				    .paired = true };

	if (lie_apart(a, b) || found.p < apart_p)
		found.p = apart_p;
	if (apart_p > ALPHA) {
		found.low = found.high = NAN;
		return found;
	}
	/* Beyond these two ratios, the cells would not overlap. */
	found.low = fmax(found.low, a->min / b->max);
	found.high = fmin(found.high, a->max / b->min);
	return found;
}

/* Each look gets a share of the chance of an error, and the shares 1 / (n (n + 1)) add up to 1. */
double repeated_p(const struct summary *a, const struct summary *b, double p)
{
	double looks = fmax((double)a->count, (double)b->count);

	if (lie_apart(a, b))
		return least_p(a->count, b->count, MANY_LOOKS);
	return fmin(1, p * looks * (looks + 1) / (1 - APART_SHARE));
}
