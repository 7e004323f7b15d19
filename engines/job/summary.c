#include "engines/job/summary.h"

#include <inttypes.h>

#include "engines/job/lines.h"

static int begin_line(const struct job *job, struct buffer *text)
{
	return buffer_printf(text, "fiotree-%s: %s: ", job->workload->name, job->config.job_name);
}

int summary_of_figures(const struct job *job, struct buffer *text)
{
	const char *unit = !job->workload->opaque    ? "entries"
			   : job->task.command.lines ? "operations"
						     : "command";

	if (begin_line(job, text) ||
	    buffer_printf(text, "%" PRIu64 " %s in %.3f s of work + %.3f s to settle%s%s%s\n",
			  job->entries, unit, (double)job->work_ns / 1e9,
			  (double)(job->total_ns - job->work_ns) / 1e9,
			  job->stopped_by ? ", stopped by " : "",
			  job->stopped_by ? job->stopped_by : "",
			  job->task.has_warmed_cache ? " (the set-up warmed the cache)" : ""))
		return -1;
	if (job->sync_calls_note.code)
		return 0;
	if (job->task.operation ? operations_describe(&job->operations, text)
				: latency_describe(&job->fsyncs, "fsync", text))
		return -1;
	return latency_describe(&job->due_latency, "from due", text);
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

static int add_line(const struct job *job, const char *line, struct buffer *text)
{
	return line && (begin_line(job, text) || buffer_printf(text, "%s\n", line)) ? -1 : 0;
}

int summary_of_warnings(const struct job *job, struct buffer *text)
{
	if (job->settled_by == job->config.job_index && job->task.not_kept &&
	    say_not_kept(job, text))
		return -1;
	if (add_line(job, job->settling.note.text, text) ||
	    add_line(job, lines_doubt(job).text, text))
		return -1;
	if (job->task.command.killed)
		return add_line(job, KILLED_PROCESSES_WARNING, text);
	if (job->task.command.is_cut_short && !job->task.command.lines)
		return add_line(job, "runtime ended the command before it was done", text);
	return 0;
}
