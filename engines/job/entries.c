#include "engines/job/entries.h"

#include <errno.h>
#include <string.h>

#include "engines/job/side_file.h"

static bool is_time_based(const struct config *config)
{
	return config->time_based && config->runtime_ns;
}

static int next_pass(struct job *job)
{
	return job->workload->restart(&job->task) ? -1 : job->workload->more(&job->task);
}

/* Unless the job is time_based, this ends with a pass, so that the timed passes are whole. */
int entries_ramp(struct job *job)
{
	const struct config *config = &job->config;
	const uint64_t from_ns = now_ns();
	struct task *task = &job->task;
	int more = job->workload->more(task);
	bool is_over = false;

	pace_start(&job->pace, config, from_ns);
	for (uint64_t entries = 1; more > 0 && !is_over; entries++) {
		uint64_t elapsed_ns;

		if (task->interruption.is_wanted(task->interruption.context))
			return fault_set(&job->fault, EINTR, "interrupted during ramp_time");
		more = job->workload->perform(task) < 0 ? -1 : job->workload->more(task);
		elapsed_ns = now_ns() - from_ns;
		is_over = elapsed_ns >= config->ramp_ns && (!more || is_time_based(config));
		if (!more)
			more = next_pass(job);
		pace_advance(&job->pace);
		if (!is_over)
			pace_pause(&job->pace, entries, from_ns + config->ramp_ns,
				   &task->interruption);
	}
	job->ramp_ns = now_ns() - from_ns;
	job->has_looked_ahead = more > 0;
	return more < 0 ? fault_set(&job->fault, EIO, "the source ended early") : 0;
}

static void book_fsync(void *context, uint64_t spent_ns)
{
	latency_add(context, spent_ns, 1);
}

void entries_reset(struct job *job)
{
	job->calls = (struct calls){ .after_fsync = book_fsync, .context = &job->fsyncs };
	job->task.bytes = job->task.bytes_read = 0;
	memset(&job->series, 0, sizeof(job->series));
	memset(&job->operations, 0, sizeof(job->operations));
	memset(&job->fsyncs, 0, sizeof(job->fsyncs));
}

void entries_end(struct job *job, const char *option)
{
	if (job->work_ns)
		return;
	job->stopped_by = option;
	job->work_ns = now_ns() - job->start_ns;
}

bool entries_have_ended(struct job *job)
{
	/* A command keeps the deadline itself, since it must be killed. */
	if (job->task.deadline_ns && !job->workload->opaque && now_ns() >= job->task.deadline_ns)
		entries_end(job, "runtime");
	return job->work_ns;
}

static int look_ahead(struct job *job)
{
	int more = job->workload->more(&job->task);

	if (more)
		return more;
	job->passes++;
	return job->passes < job->config.loops || is_time_based(&job->config) ? next_pass(job) : 0;
}

/* Returns the entry's end. */
static uint64_t book_latency(struct job *job, uint64_t from_ns, uint64_t bytes)
{
	const uint64_t end_ns = now_ns();

	series_add(&job->series, end_ns - job->start_ns,
		   (struct series_slot){ 1, bytes, end_ns - from_ns, end_ns - from_ns });
	if (job->config.entries_per_second) {
		latency_add(&job->due_latency, end_ns - pace_due_ns(&job->pace), 1);
		pace_advance(&job->pace);
	}
	if (job->task.operation)
		operations_add(&job->operations, job->task.operation, end_ns - from_ns);
	return end_ns;
}

/*
 * Looks one entry ahead, so that readdir and the closing work fall inside an entry's latency.
 * `time_ns` is its start and then its end; or 0, to leave it untimed.
 */
static inline bool do_entry(struct job *job, uint64_t *time_ns, uint64_t *bytes)
{
	struct task *task = &job->task;
	const uint64_t bytes_before = task->bytes;
	int more = 1, type = NO_ENTRY;

	job->calls.since_ns = *time_ns;
	if (!job->has_looked_ahead)
		more = look_ahead(job);
	job->has_looked_ahead = true;
	if (more > 0) {
		type = job->workload->perform(task);
		if (job->times && type != NO_ENTRY)
			times_add(job, now_ns());
		more = type < 0 ? -1 : look_ahead(job);
	}
	*bytes = task->bytes - bytes_before;
	if (type >= 0 && type != NO_ENTRY) {
		job->by_type[type]++;
		job->entries++;
		if (*time_ns)
			*time_ns = book_latency(job, *time_ns, *bytes);
	}
	if (more < 0)
		fault_set(&job->fault, EIO, "the source ended early");
	else if (!more || (job->entries && job->entries == job->config.entry_limit))
		entries_end(job, more ? "number_ios" : NULL);
	return type >= 0 && type != NO_ENTRY;
}

bool entries_do_one(struct job *job, uint64_t *bytes)
{
	/* Only the first entry can show that the workload names its operations. */
	const bool is_timed = job->task.calls || job->task.operation || !job->entries ||
			      job->config.entries_per_second;

	return do_entry(job, &(uint64_t){ is_timed ? now_ns() : 0 }, bytes);
}

size_t entries_do_burst(struct job *job, uint64_t *latencies, size_t most, uint64_t longest_ns,
			uint64_t *bytes)
{
	struct task *task = &job->task;
	const bool stages = task->source && task->source->ops->stage;
	uint64_t at_ns = now_ns(), until_ns = at_ns + longest_ns;
	size_t count = 0;

	if (task->deadline_ns && task->deadline_ns < until_ns)
		until_ns = task->deadline_ns;
	while (count < most && at_ns < until_ns && job->entries && !job->work_ns &&
	       !job->fault.code) {
		const int staged = stages ? source_stage(task->source) : 0;
		uint64_t from_ns, moved;

		if (staged < 0)
			break;
		from_ns = at_ns = staged ? now_ns() : at_ns;
		if (!do_entry(job, &at_ns, &moved))
			break;
		latencies[count++] = at_ns - from_ns;
		*bytes += moved;
	}
	return count;
}
