#include "engines/job/summary.h"

#include <inttypes.h>

static int begin_line(const struct job *job, struct buffer *text)
{
	return buffer_printf(text, "fiotree-%s: %s: ", job->workload->name, job->config.job_name);
}

int summary_of_figures(const struct job *job, struct buffer *text)
{
	if (begin_line(job, text) ||
	    buffer_printf(text, "%" PRIu64 " %s in %.3f s of work + %.3f s to settle%s%s\n",
			  job->entries, job->workload->opaque ? "command" : "entries",
			  (double)job->work_ns / 1e9, (double)(job->total_ns - job->work_ns) / 1e9,
			  job->stopped_by ? ", stopped by " : "",
			  job->stopped_by ? job->stopped_by : ""))
		return -1;
	return operations_describe(job->task.operation ? &job->operations : &job->fsyncs, text);
}

static int say_not_kept(const struct job *job, struct buffer *text)
{
	const char *separator = "the target cannot keep: ";

	if (begin_line(job, text))
		return -1;
	for (unsigned i = 0; keep_names[i]; i++) {
		if (!(job->task.not_kept & 1U << i))
			continue;
		if (buffer_printf(text, "%s%s", separator, keep_names[i]))
			return -1;
		separator = ", ";
	}
	if (job->task.skipped &&
	    buffer_printf(text, "; entries left out: %" PRIu64, job->task.skipped))
		return -1;
	return buffer_printf(text, "\n");
}

int summary_of_warnings(const struct job *job, struct buffer *text)
{
	if (job->settled_by == job->config.job_index && job->task.not_kept &&
	    say_not_kept(job, text))
		return -1;
	if (job->settling.note &&
	    (begin_line(job, text) || buffer_printf(text, "%s\n", job->settling.note)))
		return -1;
	if (job->workload->opaque && job->stopped_by &&
	    (begin_line(job, text) ||
	     buffer_printf(text, "runtime ended the command before it was done\n")))
		return -1;
	return 0;
}
