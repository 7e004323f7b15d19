/* Tells a later report of one run from a second run of the same jobs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/index.h"
#include "results/normalize/run.h"

double run_span_ms(const struct run *run)
{
	struct arena arena = { 0 };
	struct index groups = { 0 };
	double *longest = arena_alloc(&arena, run->count, sizeof(double)), span = 0;

	for (size_t i = 0; i < run->count; i++) {
		const struct record *record = &run->records[i];
		size_t group = index_add(&arena, &groups, &record->group, sizeof(record->group));

		longest[group] = fmax(longest[group], record->runtime_ms);
	}
	for (size_t i = 0; i < groups.count; i++)
		span += longest[i];
	arena_free(&arena);
	return span;
}

bool run_did_io(const struct run *run)
{
	for (size_t i = 0; i < run->count; i++)
		if (run->records[i].direction)
			return true;
	return false;
}

static bool same_jobs(const struct run *run, const struct run *next)
{
	struct json_object *a = member(run->document, "jobs"), *b = member(next->document, "jobs");
	static const char *const keys[] = { "jobname", "groupid", "job options" };

	if (!json_length(a) || json_length(a) != json_length(b) ||
	    !json_object_equal(member(run->document, "global options"),
			       member(next->document, "global options")))
		return false;
	for (size_t i = 0; i < json_length(a); i++)
		for (size_t key = 0; key < COUNT_OF(keys); key++)
			if (!json_object_equal(member(item_at(a, i), keys[key]),
					       member(item_at(b, i), keys[key])))
				return false;
	return true;
}

static double bytes_and_ios(const struct run *run)
{
	double sum = 0;

	for (size_t i = 0; i < run->count; i++)
		sum += run->records[i].io_bytes + fmax(0, run->records[i].total_ios);
	return sum;
}

/* The longest ramp_time. As in fio, a bare number is seconds. */
static double ramp_ms(const struct run *run)
{
	static const struct {
		const char *start;
		double ms;
	} units[] = { { "us", 1e-3 }, { "ms", 1 }, { "m", 60e3 }, { "h", 3600e3 }, { "", 1e3 } };
	double longest = 0;

	for (size_t i = 0; i < run->count; i++) {
		const char *text = record_option(&run->records[i], "ramp_time");
		char *unit;
		double number = strtod(text ? text : "0", &unit);
		size_t j = 0;

		while (strncasecmp(unit, units[j].start, strlen(units[j].start)) != 0)
			j++;
		longest = fmax(longest, number * units[j].ms);
	}
	return longest;
}

/* The question is whether `next` had begun when `run` was printed. */
bool run_continues(const struct run *run, const struct run *next)
{
	double gap_ms = next->timestamp_ms - run->timestamp_ms;

	if (!same_jobs(run, next) || gap_ms < 0 || next->elapsed_s < run->elapsed_s)
		return false;
	/* "elapsed" is fio's age, rounded up to whole seconds. */
	if (gap_ms > next->elapsed_s * 1000)
		return false;
	if (next->elapsed_s > run->elapsed_s && gap_ms < (next->elapsed_s - 1) * 1000)
		return true;
	if (run_span_ms(run) == 0)
		return !(run->count && fabs(run->records[0].error) > 0);
	/* The end of a ramp sets the counters back. */
	if (ramp_ms(next) > 0 && !isnan(gap_ms))
		return gap_ms < ramp_ms(next) + run_span_ms(next);
	if (bytes_and_ios(next) < bytes_and_ios(run) || run_span_ms(next) < run_span_ms(run))
		return false;
	return isnan(gap_ms) || gap_ms < run_span_ms(next);
}
