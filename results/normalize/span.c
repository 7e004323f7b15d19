/*
 * Newer releases of fio print when each job started. For the others, the starts follow from the
 * options, as in run_threads() of fio's backend.c, except for the pauses of its polling loop. So
 * the span is worked out with the shortest pauses and with the longest, and counts only if both
 * agree.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/normalize/options.h"

#define AGREEMENT 0.02

struct pauses {
	double after_job_ms, after_delay_ms;
};

static const struct pauses shortest = { 100, 0 }, longest = { 300, 100 };

struct stretch {
	double start, end;
};

/* The records of one host. */
struct schedule {
	const struct job_record **records;
	struct stretch *stretches;
	size_t count;
	bool delayed; /* startdelay puts some jobs behind others, and that wait counts */
};

static int by_start(const void *left, const void *right)
{
	const struct stretch *a = left, *b = right;

	return (a->start > b->start) - (a->start < b->start);
}

static double covered_ms(struct schedule *schedule)
{
	struct stretch *stretches = schedule->stretches;
	double covered = 0, end;

	qsort(stretches, schedule->count, sizeof(*stretches), by_start);
	end = stretches[0].start;
	for (size_t i = 0; i < schedule->count; i++) {
		if (!schedule->delayed)
			end = fmax(end, stretches[i].start);
		covered += fmax(0, stretches[i].end - end);
		end = fmax(end, stretches[i].end);
	}
	return covered;
}

static struct stretch stretch_from(const struct job_record *record, double start)
{
	start += record->offset_ms;
	return (struct stretch){ start, start + record->runtime_ms };
}

static bool use_printed_starts(struct schedule *schedule)
{
	for (size_t i = 0; i < schedule->count; i++) {
		const struct job_record *record = schedule->records[i];

		if (!(record->start_ms > 0))
			return false;
		schedule->stretches[i] = stretch_from(record, record->start_ms);
	}
	return true;
}

static bool same_text(const char *a, const char *b)
{
	return a && b ? !strcmp(a, b) : a == b;
}

/* When the job that record `i` waits for has ended: -INFINITY if none, NAN if it is not listed. */
static double end_of_wait(const struct schedule *schedule, size_t i)
{
	const char *name = record_option(schedule->records[i], "wait_for");
	double end = NAN;

	if (same_text(name, record_option(schedule->records[0], "wait_for")))
		return -INFINITY;
	for (size_t j = 0; j < i; j++)
		if (same_text(name, schedule->records[j]->job))
			end = fmax(end, schedule->stretches[j].end);
	return end;
}

static double simulate(struct schedule *schedule, const struct pauses *pauses)
{
	double barrier = 0, end_of_all = 0;

	for (size_t i = 0; i < schedule->count; i++) {
		const struct job_record *record = schedule->records[i];
		double delay = schedule->delayed ? record_time_ms(record, "startdelay") : 0;
		double wait = end_of_wait(schedule, i), start;

		if (i && record->group != schedule->records[i - 1]->group &&
		    record->group_start != GROUP_AT_ONCE) {
			/* fio lets later jobs pass a stonewall job that is still delayed. */
			if (record->group_start == GROUP_START_UNKNOWN || schedule->delayed)
				return NAN;
			barrier = end_of_all + pauses->after_job_ms;
		}
		start = fmax(barrier, wait + pauses->after_job_ms);
		start = fmax(start, delay > 0 ? delay + pauses->after_delay_ms : 0);
		start += record_time_ms(record, "ramp_time");
		if (isnan(delay) || isnan(wait) || isnan(start))
			return NAN;
		schedule->stretches[i] = stretch_from(record, start);
		end_of_all = fmax(end_of_all, schedule->stretches[i].end);
	}
	return covered_ms(schedule);
}

static double span_on_host(struct schedule *schedule)
{
	const struct job_record *first = schedule->records[0];
	double first_delay = record_time_ms(first, "startdelay"), low, high;

	for (size_t i = 0; i < schedule->count; i++) {
		const struct job_record *record = schedule->records[i];

		if (record->staggered)
			return NAN;
		schedule->delayed |= record->entry != first->entry &&
				     record_time_ms(record, "startdelay") != first_delay;
	}
	if (use_printed_starts(schedule))
		return covered_ms(schedule);
	low = simulate(schedule, &shortest);
	high = simulate(schedule, &longest);
	return fabs(high - low) <= AGREEMENT * low ? (low + high) / 2 : NAN;
}

/* Hosts have their own clocks. They start together, so the slowest counts. */
double span_ms(const struct job_record *const *records, size_t count)
{
	struct arena arena = { 0 };
	struct schedule schedule = { arena_alloc(&arena, count, sizeof(void *)),
				     .stretches =
					     arena_alloc(&arena, count, sizeof(struct stretch)) };
	bool *done = arena_alloc(&arena, count, sizeof(*done));
	double slowest = 0;

	for (size_t i = 0; i < count && !isnan(slowest); i++) {
		double span;

		if (done[i])
			continue;
		schedule.count = 0;
		schedule.delayed = false;
		for (size_t j = i; j < count; j++)
			if (same_text(records[i]->host, records[j]->host)) {
				schedule.records[schedule.count++] = records[j];
				done[j] = true;
			}
		span = span_on_host(&schedule);
		slowest = span <= slowest ? slowest : span;
	}
	arena_free(&arena);
	return slowest;
}
