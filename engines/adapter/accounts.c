/* What fio's own accounts would miss: jobs that move no bytes, children, a late settle step. */
#include "engines/adapter/adapter.h"
#include "engines/job/entries.h"
#include "engines/job/lines.h"

/*
 * Terse version 3 has no columns for trim, so there a delete counts as write. With JSON beside
 * it, the direction stays what programs expect.
 */
enum fio_ddir direction_for(const struct config *config)
{
	static const enum fio_ddir directions[] = { DDIR_READ, DDIR_WRITE, DDIR_TRIM };
	const enum fio_ddir direction = directions[config_direction(config)];
	const bool lacks_trim = (output_format & FIO_OUTPUT_TERSE) && terse_version == 3 &&
				!(output_format & FIO_OUTPUT_JSON);

	return direction == DDIR_TRIM && lacks_trim ? DDIR_WRITE : direction;
}

bool accounts_keep_runtime(struct thread_data *td, enum fio_ddir direction)
{
	const bool fio_keeps_it = td->io_bytes[direction];

	td->ts.runtime[direction] = fio_keeps_it ? 0 : mtime_since_now(&td->start);
	return !fio_keeps_it;
}

void accounts_complete(struct thread_data *td, enum fio_ddir direction, const struct job *job)
{
	td->ts.usr_time += job->task.child_user_ns / 1000000;
	td->ts.sys_time += job->task.child_system_ns / 1000000;
	if (lines_doubt(job).reason)
		td->o.clat_percentiles = td->o.lat_percentiles = td->ts.clat_percentiles =
			td->ts.lat_percentiles = 0;
	if (!td->io_bytes[direction])
		td->ts.runtime[direction] = (job->total_ns + 999999) / 1000000;
}

void accounts_add_late_end(struct thread_data *td, enum fio_ddir direction, uint64_t settle_ns)
{
	td->ts.runtime[direction] = td->ts.total_run_time = mtime_since_now(&td->epoch);
	if (!settle_ns)
		return;
	td->ts.total_io_u[DDIR_SYNC]++;
	add_sync_clat_sample(&td->ts, settle_ns);
}

/* A job that is preparing or settling does no entries, which fio would take for a steady rate. */
void steady_state_watch(struct thread_data *td, bool watch)
{
	if (!td->ss.dur)
		return;
	td->ss.ramp_time = watch ? td->o.ss_ramp_time : INT64_MAX;
	if (td->ss.ramp_time)
		td->ss.state &= ~FIO_SS_RAMP_OVER;
	else
		td->ss.state |= FIO_SS_RAMP_OVER;
}

void steady_state_follow(struct thread_data *td, struct job *job)
{
	if (!job->start_ns)
		steady_state_watch(td, true);
	else if (entries_have_ended(job))
		steady_state_watch(td, false);
}
