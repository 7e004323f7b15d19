#include "engines/job/lines.h"

#include <sys/param.h>

#include "engines/job/entries.h"
#include "engines/job/side_file.h"

/* Lines that were seen together share the time since the line before them. */
static void book_batch(struct job *job, uint64_t count)
{
	struct line_counts *lines = &job->lines;
	const uint64_t end_ns = now_ns() - job->start_ns;

	lines->untaken = count;
	lines->latency_ns = (end_ns - lines->last_ns) / count;
	lines->last_ns = end_ns;
	lines->batched += count > 1 ? count : 0;
	job->entries += count;
	latency_add(&lines->latency, lines->latency_ns, count);
	series_add(&job->series, end_ns,
		   (struct series_slot){ count, 0, count * lines->latency_ns, lines->latency_ns });
	for (uint64_t i = 0; job->times && i < count; i++)
		times_add(job, job->start_ns + end_ns);
}

static void await_batch(struct job *job)
{
	const struct command_progress *command = &job->task.command;

	if (job->workload->perform(&job->task) < 0)
		return;
	if (command->lines > job->entries)
		book_batch(job, command->lines - job->entries);
	if (job->workload->more(&job->task))
		return;
	if (!job->entries && !command->is_cut_short)
		book_batch(job, 1);
	entries_end(job, command->is_cut_short ? "runtime" : NULL);
}

uint64_t lines_take(struct job *job, uint64_t most, bool waits)
{
	uint64_t count;

	if (!job->lines.untaken && waits)
		await_batch(job);
	count = MIN(job->lines.untaken, most);
	job->lines.untaken -= count;
	return count;
}

struct side_note lines_doubt(const struct job *job)
{
	if (job->task.command.lines && !job->task.command.sees_each_line)
		return (struct side_note){ "unsupported",
					   "this system cannot tell when each line was written" };
	if (job->lines.batched * 10 > job->entries)
		return (struct side_note){
			"lines_batched",
			"the lines of $FIOTREE_DONE came in batches, so only their mean latency is known"
		};
	return (struct side_note){ 0 };
}
