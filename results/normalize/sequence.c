/* Tells a later report of one run from a second run of the same jobs. */
#include <math.h>
#include <string.h>

#include "results/normalize/options.h"

/* A job's counters can move on by this share while its runtime, in milliseconds, stands still. */
#define ROUNDING 0.005

static bool same_jobs(const struct fio_run *run, const struct fio_run *next)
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

static bool has_ramp(const struct fio_run *run)
{
	for (size_t i = 0; i < run->count; i++)
		if (record_has(&run->records[i], "ramp_time"))
			return true;
	return false;
}

/* The run had been going for at least so long when it was printed. */
static double least_age_ms(const struct fio_run *run)
{
	struct arena arena = { 0 };
	size_t count;
	const struct job_record **records = run_records(&arena, run, &count);
	double age = fmax(fmax(0, (run->elapsed_s - 1) * 1000), span_ms(records, count));

	for (size_t i = 0; i < count; i++)
		age = fmax(age, records[i]->runtime_ms + record_time_ms(records[i], "ramp_time"));
	arena_free(&arena);
	return age;
}

/* Within one run, counters only grow, and only while the job runs; extremes only widen. */
static bool can_follow(const struct job_record *record, const struct job_record *next)
{
	if (next->io_bytes < record->io_bytes || next->total_ios < record->total_ios ||
	    next->runtime_ms < record->runtime_ms ||
	    next->latency.max_ns < record->latency.max_ns ||
	    next->latency.min_ns > record->latency.min_ns)
		return false;
	if (next->total_ios == record->total_ios && next->io_bytes == record->io_bytes)
		return !(fabs(next->clat_mean_ns - record->clat_mean_ns) >
			 ROUNDING * record->clat_mean_ns);
	return next->runtime_ms > record->runtime_ms + 2 ||
	       next->io_bytes <= record->io_bytes * (1 + ROUNDING);
}

static bool all_can_follow(const struct fio_run *run, const struct fio_run *next)
{
	const struct job_record *later = next->records, *end = later + next->count;

	for (const struct job_record *record = run->records; record < run->records + run->count;
	     record++) {
		if (!record->direction)
			continue;
		while (later < end &&
		       (later->entry != record->entry || later->direction != record->direction))
			later++;
		if (later == end || !can_follow(record, later))
			return false;
	}
	return true;
}

/* The question is whether `next` had begun when `run` was printed. */
bool run_continues(const struct fio_run *run, const struct fio_run *next)
{
	double gap_ms = next->timestamp_ms - run->timestamp_ms;

	if (!same_jobs(run, next) || strcmp(run->path, next->path) != 0 || gap_ms < 0 ||
	    next->elapsed_s < run->elapsed_s)
		return false;
	if (run->count && next->count && run->records[0].start_ms > 0 && !has_ramp(run) &&
	    next->records[0].start_ms > 0)
		return run->records[0].start_ms == next->records[0].start_ms;
	/* "elapsed" is fio's age, rounded up to whole seconds. */
	if (gap_ms > next->elapsed_s * 1000)
		return false;
	if (next->elapsed_s > run->elapsed_s && gap_ms < (next->elapsed_s - 1) * 1000)
		return true;
	if (!run_did_io(run))
		return !(run->count && fabs(run->records[0].error) > 0);
	/* The end of a ramp sets the counters back. */
	if (has_ramp(next) && !isnan(gap_ms))
		return gap_ms < least_age_ms(next);
	return all_can_follow(run, next) && (isnan(gap_ms) || gap_ms < least_age_ms(next));
}
