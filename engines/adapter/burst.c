#include "engines/adapter/burst.h"

#include "engines/job/entries.h"
#include "engines/job/lines.h"

#define LONGEST_BURST 256
/* Short enough not to delay a signal or a status report; and not to blur a log of rates. */
#define BURST_NS 2000000
#define LOGGED_BURST_NS 200000

bool burst_is_allowed(struct thread_data *td, enum fio_ddir direction, const struct job *job)
{
	const struct thread_options *options = &td->o;

	return !job->config.entries_per_second && !job->config.think_ns &&
	       !options->max_latency[direction] && !td->lat_log && !td->clat_log &&
	       !td->clat_hist_log && !per_unit_log(td->bw_log) && !per_unit_log(td->iops_log) &&
	       options->stats && !options->disable_lat && !options->disable_clat;
}

/* Adds to the count, the mean and the sum of squared deviations, by Chan's formula. */
static void merge_stat(struct io_stat *into, const struct io_stat *more)
{
	const double before = (double)into->samples, added = (double)more->samples;
	const double shift = more->mean.u.f - into->mean.u.f;

	into->min_val = min(into->min_val, more->min_val);
	into->max_val = max(into->max_val, more->max_val);
	into->mean.u.f += shift * added / (before + added);
	into->S.u.f += more->S.u.f + shift * shift * before * added / (before + added);
	into->samples += more->samples;
}

static struct io_stat stat_of(const uint64_t *latencies, size_t count)
{
	struct io_stat stat = { .min_val = UINT64_MAX, .samples = count };
	uint64_t total = 0;

	for (size_t i = 0; i < count; i++) {
		total += latencies[i];
		stat.min_val = min(stat.min_val, latencies[i]);
		stat.max_val = max(stat.max_val, latencies[i]);
	}
	stat.mean.u.f = (double)total / (double)count;
	for (size_t i = 0; i < count; i++) {
		const double deviation = (double)latencies[i] - stat.mean.u.f;

		stat.S.u.f += deviation * deviation;
	}
	return stat;
}

/* The bins that percentiles come from; fio's stat.h describes them. */
static unsigned fine_bin(uint64_t ns)
{
	const unsigned shift = 63 - __builtin_clzll(ns | FIO_IO_U_PLAT_VAL) - FIO_IO_U_PLAT_BITS;
	const uint64_t bin = ((uint64_t)shift << FIO_IO_U_PLAT_BITS) + (ns >> shift);

	return bin < FIO_IO_U_PLAT_NR ? bin : FIO_IO_U_PLAT_NR - 1;
}

/* The lines "lat (nsec)", "lat (usec)" and "lat (msec)" of fio's text. */
static uint64_t *coarse_bin(struct thread_stat *ts, uint64_t ns)
{
	static const uint64_t ends[FIO_IO_U_LAT_M_NR] = { 2,   4,   10,	 20,   50,   100,
							  250, 500, 750, 1000, 2000, UINT64_MAX };
	uint64_t *bins = ns < 1000	? ts->io_u_lat_n
			 : ns < 1000000 ? ts->io_u_lat_u
					: ts->io_u_lat_m;
	const uint64_t units = ns < 1000 ? ns : ns < 1000000 ? ns / 1000 : ns / 1000000;
	unsigned bin = 0;

	while (units >= ends[bin])
		bin++;
	return &bins[bin];
}

/* Each of the latencies stands for `weight` operations. */
static void book_latencies(struct thread_stat *ts, enum fio_ddir direction,
			   const uint64_t *latencies, size_t count, uint64_t weight)
{
	struct io_stat stat = stat_of(latencies, count);

	stat.samples *= weight;
	stat.S.u.f *= (double)weight;
	merge_stat(&ts->clat_stat[direction], &stat);
	merge_stat(&ts->lat_stat[direction], &stat);
	for (size_t i = 0; i < count; i++) {
		const unsigned bin = fine_bin(latencies[i]);

		if (ts->clat_percentiles)
			ts->io_u_plat[FIO_CLAT][direction][bin] += weight;
		if (ts->lat_percentiles)
			ts->io_u_plat[FIO_LAT][direction][bin] += weight;
		*coarse_bin(ts, latencies[i]) += weight;
	}
}

void burst_run(struct thread_data *td, enum fio_ddir direction, struct job *job)
{
	uint64_t latencies[LONGEST_BURST], bytes = 0;
	const uint64_t longest_ns =
		td->bw_log || td->iops_log || td->ss.dur ? LOGGED_BURST_NS : BURST_NS;
	const bool has_lines = job->workload->opaque;
	const uint64_t count =
		has_lines ? lines_take(job, UINT_MAX, false)
			  : entries_do_burst(job, latencies, LONGEST_BURST, longest_ns, &bytes);

	if (!count)
		return;
	if (has_lines)
		book_latencies(&td->ts, direction, &job->lines.latency_ns, 1, count);
	else
		book_latencies(&td->ts, direction, latencies, count, 1);
	td->io_issues[direction] += count;
	td->io_blocks[direction] += count;
	td->this_io_blocks[direction] += count;
	td->io_bytes[direction] += bytes;
	td->this_io_bytes[direction] += bytes;
	td->bytes_done[direction] += bytes;
	td->ts.total_io_u[direction] += count;
	/* Each was submitted and completed by itself: the bin for 1 to 4 at once. */
	io_u_mark_depth(td, count);
	td->ts.io_u_submit[1] += count;
	td->ts.total_submit += count;
	td->ts.io_u_complete[1] += count;
	td->ts.total_complete += count;
}
