/*
 * Drives a job from fio's I/O loop. fio believes that it is working through one endless file;
 * each I/O it hands over becomes one entry, and a last one the settle step.
 */
#include "core/os/os.h"
#include "engines/adapter/burst.h"
#include "engines/job/entries.h"
#include "engines/job/lines.h"
#include "engines/job/side_file.h"
#include "engines/job/summary.h"

struct engine {
	struct job job;
	enum fio_ddir direction;
	char *directory, *prerun, *postrun;
	bool keeps_runtime, reported;
};

/* The job keeps these limits itself: fio would end it before its settle step. See also pace.h. */
static void take_over_limits(struct thread_data *td)
{
	td->o.number_ios = td->o.timeout = td->o.ramp_time = 0;
	td->o.time_based = 1;
	td->flags &= ~TD_F_CHECK_RATE;
	td->o.thinktime = 0;
}

/* Since 3.42, fio notes ramp_time in a state of its own, which this function sets. */
#pragma weak td_ramp_period_init
int td_ramp_period_init(struct thread_data *td); /* NOLINT(readability-redundant-declaration) */

static int end_fio_ramp(struct thread_data *td)
{
	return td_ramp_period_init ? td_ramp_period_init(td) : 0;
}

/* A status report waits for every job's CPU time, and meanwhile no other job can end. */
static void answer_status_request(struct thread_data *td, const struct job *job)
{
	if (!td->update_rusage)
		return;
	td->update_rusage = 0;
	if (job->start_ns)
		update_rusage_stat(td);
	fio_sem_up(td->rusage_sem);
}

static bool is_steady(const struct thread_data *td)
{
	return td->ss.state & FIO_SS_ATTAINED;
}

/* Asked during every wait. A job that was killed would leave the others waiting for ever. */
static bool should_stop(void *context)
{
	struct thread_data *td = context;
	const struct job *job = &((struct engine *)td->io_ops_data)->job;
	unsigned jobs = job->config.jobs, index = job->config.job_index;
	/* fio numbers threads from 1, and makes clones from the last index down. */
	unsigned first = td->thread_number - 1 - (index ? jobs - index : 0);

	answer_status_request(td, job);
	for (unsigned i = first; i < first + jobs; i++) {
		const struct thread_data *other = tnumber_to_td(i);

		if (other->runstate >= TD_EXITED && (other->sig || other->error))
			return true;
	}
	return td->terminate && !is_steady(td);
}

static void configure(struct thread_data *td, struct engine *engine)
{
	struct job *job = &engine->job;

	read_config(td, &job->config, &job->fault);
	job->config.jobs = job->team->jobs;
	job->config.directory = engine->directory = find_directory(td, td->subjob_number);
	engine->direction = direction_for(&job->config);
	engine->keeps_runtime = status_interval;
	pose_as_endless_file(td, engine->direction);
	take_over_limits(td);
	engine->prerun = take_hook(&td->o.exec_prerun);
	engine->postrun = take_hook(&td->o.exec_postrun);
	/* A forked job leaves fio's session, and would go on after fio is killed. */
	if (!td->o.use_thread && os_die_with_parent())
		fault_errno(&job->fault, "cannot tie the job to fio");
}

/* A failure is reported from prep(): one from here would not stop later jobs. */
static int init(struct thread_data *td)
{
	struct team *team = td->io_ops_data;
	struct engine *engine;
	struct config config;

	/* Without create_serialize, which is refused, fio calls setup() only after this. */
	if (!team) {
		is_refused(td, &config);
		td_verror(td, EINVAL, engine_ops.name);
		return 1;
	}
	td->io_ops_data = engine = must(calloc(1, sizeof(*engine)));
	engine->job.workload = this_workload;
	engine->job.team = team;
	engine->job.on_server = is_backend;
	engine->job.task.interruption = (struct interruption){ should_stop, td };
	configure(td, engine);
	await_start(td);
	if (!engine->job.fault.code)
		run_hook(engine->prerun, td->o.name, "prerun", &engine->job.fault);
	job_open(&engine->job);
	return 0;
}

static void report_failure(struct thread_data *td, struct engine *engine)
{
	if (!engine->reported)
		report_fault(td, &engine->job.fault, engine->job.task.command.last_lines,
			     team_fail(engine->job.team));
	engine->reported = true;
}

static int prep(struct thread_data *td, struct io_u *io_u)
{
	struct engine *engine = td->io_ops_data;
	struct job *job = &engine->job;

	if (burst_is_allowed(td, engine->direction, job))
		burst_run(td, engine->direction, job);
	if (td->ss.dur)
		steady_state_follow(td, job);
	if (engine->keeps_runtime)
		engine->keeps_runtime = accounts_keep_runtime(td, engine->direction);
	switch (job_next_step(job)) {
	case JOB_ENTRY:
		return 0;
	case JOB_SETTLE:
		io_u->ddir = DDIR_SYNC;
		return 0;
	case JOB_DONE:
		accounts_complete(td, engine->direction, job);
		break;
	case JOB_FAILED:
		report_failure(td, engine);
		break;
	}
	td->done = 1;
	return 1;
}

/* fio waited for a whole batch of lines, and is to count this line's share of that time. */
static bool take_line(struct job *job, struct io_u *io_u)
{
	const bool has_line = lines_take(job, 1, true);
	struct timespec *start = &io_u->issue_time;
	int64_t ns;

	fio_gettime(start, NULL);
	ns = start->tv_sec * 1000000000LL + start->tv_nsec - (int64_t)job->lines.latency_ns;
	if (ns < 0)
		ns = 0;
	*start = io_u->start_time = (struct timespec){ ns / 1000000000, ns % 1000000000 };
	return has_line;
}

static enum fio_q_status queue(struct thread_data *td, struct io_u *io_u)
{
	struct job *job = &((struct engine *)td->io_ops_data)->job;
	uint64_t bytes = 0;
	bool counts;

	if (io_u->ddir == DDIR_SYNC)
		counts = job_settle(job);
	else
		counts = this_workload->opaque ? take_line(job, io_u) : entries_do_one(job, &bytes);
	/* fio counts nothing for DDIR_WAIT. */
	if (!counts)
		io_u->ddir = DDIR_WAIT;
	io_u->xfer_buflen = bytes;
	return FIO_Q_COMPLETED;
}

/* At a steady state fio leaves its I/O loop at once, so the rest of the job happens here. */
static void finish_steady_job(struct thread_data *td, struct engine *engine)
{
	struct job *job = &engine->job;
	bool settles;

	entries_end(job, "steadystate");
	settles = job_next_step(job) == JOB_SETTLE;
	if (settles)
		job_settle(job);
	if (job_next_step(job) == JOB_DONE)
		accounts_add_late_end(td, engine->direction, settles ? job->settle_ns : 0);
}

static void summarize(struct thread_data *td, const struct engine *engine)
{
	const struct job *job = &engine->job;
	struct buffer warnings = { 0 }, figures = { 0 };

	if (!summary_of_warnings(job, &warnings) && warnings.size)
		print_warning(warnings.bytes);
	if ((output_format & FIO_OUTPUT_NORMAL) && !summary_of_figures(job, &figures) &&
	    !describe_rate(td, engine->direction, job, &figures))
		log_info("%s", figures.bytes);
	buffer_free(&warnings);
	buffer_free(&figures);
}

static void cleanup(struct thread_data *td)
{
	struct engine *engine = td->io_ops_data;
	struct fault postrun_fault = { 0 };
	struct job *job;
	char *side;

	if (!engine)
		return;
	job = &engine->job;
	if (!job->total_ns && job->start_ns && is_steady(td) && !td->error)
		finish_steady_job(td, engine);
	if (!job->total_ns)
		fault_set(&job->fault, EINTR,
			  "stopped early, after %llu entries; no figure is valid",
			  (unsigned long long)job->entries);
	side = side_file_write(job);
	if (job->fault.code)
		report_failure(td, engine);
	else
		summarize(td, engine);
	if (side && job->on_server)
		log_info(SIDE_TAG "%s\n", side);
	free(side);
	job_close(job);
	/* As in fio, the results stand whatever becomes of it. */
	if (run_hook(engine->postrun, td->o.name, "postrun", &postrun_fault))
		log_err("%s: %s: %s\n", engine_ops.name, td->o.name, postrun_fault.text);
	/* A forked job ends with _exit(). */
	log_info_flush();
	free(engine->prerun);
	free(engine->postrun);
	free(engine->directory);
	free(engine);
}

static int no_file(struct thread_data *td, struct fio_file *file)
{
	(void)td;
	(void)file;
	return 0;
}

struct ioengine_ops engine_ops = {
	.version = FIO_IOOPS_VERSION,
	.flags = FIO_SYNCIO | FIO_NOEXTEND,
	.setup = engine_setup,
	.init = init,
	.post_init = end_fio_ramp,
	.prep = prep,
	.queue = queue,
	.cleanup = cleanup,
	.open_file = no_file,
	.close_file = no_file,
	.unlink_file = no_file,
	.invalidate = no_file,
	.options = fio_tree_options,
	.option_struct_size = sizeof(struct engine_options),
};
