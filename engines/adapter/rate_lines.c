/* fio's text leaves out the rate and latency of a job that moved no bytes. These stand in. */
#include "engines/adapter/adapter.h"

struct totals {
	uint64_t entries, samples, min_ns, max_ns;
	double sum_ns;
	uint64_t bins[FIO_IO_U_PLAT_NR];
};

static void add_job(struct totals *totals, const struct thread_stat *figures,
		    enum fio_ddir direction)
{
	const struct io_stat *latency = &figures->clat_stat[direction];

	totals->entries += figures->total_io_u[direction];
	totals->samples += latency->samples;
	totals->sum_ns += latency->mean.u.f * (double)latency->samples;
	totals->min_ns = min(totals->min_ns, latency->min_val);
	totals->max_ns = max(totals->max_ns, latency->max_val);
	for (size_t i = 0; i < FIO_IO_U_PLAT_NR; i++)
		totals->bins[i] += figures->io_u_plat[FIO_CLAT][direction][i];
}

static int add_percentiles(struct thread_data *td, struct totals *totals, struct buffer *text)
{
	fio_fp64_t *list = td->o.percentile_list;
	unsigned long long *values = NULL, least, most;
	unsigned count =
		calc_clat_percentiles(totals->bins, totals->samples, list, &values, &most, &least);
	int result = buffer_printf(text, "    clat percentiles (usec):");

	for (unsigned i = 0; !result && i < count; i++)
		result = buffer_printf(text, "%s %5.2fth=[%7.1f]", i % 4 ? "," : "\n     |",
				       list[i].u.f, (double)values[i] / 1e3);
	free(values);
	return result || buffer_printf(text, "\n");
}

int describe_rate(struct thread_data *td, enum fio_ddir direction, const struct job *job,
		  struct buffer *text)
{
	const uint64_t milliseconds = td->ts.runtime[direction];
	const unsigned jobs = td->o.group_reporting ? job->config.jobs : 1;
	struct totals totals = { .min_ns = UINT64_MAX };

	if (td->o.group_reporting ? job->config.job_index || job->team->moved_bytes
				  : job->task.bytes)
		return 0;
	/* Job 0's clones follow it. */
	for (unsigned i = 0; i < jobs; i++)
		add_job(&totals, &tnumber_to_td(td->thread_number - 1 + i)->ts, direction);
	if (!totals.samples || !milliseconds)
		return 0;
	if (buffer_printf(text,
			  "  %s: IOPS=%" PRIu64 ", BW=0B/s (0B/%" PRIu64 "msec), jobs=%u\n"
			  "    clat (usec): min=%.1f, max=%.1f, avg=%.2f\n",
			  io_ddir_name(direction), totals.entries * 1000 / milliseconds,
			  milliseconds, jobs, (double)totals.min_ns / 1e3,
			  (double)totals.max_ns / 1e3,
			  totals.sum_ns / (double)totals.samples / 1e3))
		return -1;
	return td->o.clat_percentiles ? add_percentiles(td, &totals, text) : 0;
}
