/*
 * Drives a job from fio's I/O loop. fio believes that it is working through one endless file;
 * each I/O it hands over becomes one entry, and a last one the settle step.
 */
#include "core/os/os.h"
#include "engines/adapter/adapter.h"
#include "engines/job/side_file.h"

/* Large enough never to end a job, small enough not to overflow fio's sums. */
#define ENDLESS (1ULL << 50)

struct engine {
	struct job job;
	char *directory, *prerun, *postrun;
	bool reported;
};

static void report_fault(struct thread_data *td, const struct fault *fault, bool aloud)
{
	if (aloud)
		log_err("%s: %s: %s\n", engine_ops.name, td->o.name, fault->text);
	td_verror(td, fault->code, engine_ops.name);
}

/* fio takes a list with colons between; one that belongs to a name has a backslash. */
static char *find_directory(struct thread_data *td, struct fault *fault)
{
	const char *given = td->o.directory ? NULL : getenv("FIOTREE_DIR");
	char *list = strdup(td->o.directory ? td->o.directory : given ? given : "."), *rest = list;
	char *first = td->o.directory ? get_next_str(&rest) : list;
	char *directory = first ? strdup(first) : NULL;

	if (!directory || (td->o.directory && get_next_str(&rest))) {
		fault_set(fault, EINVAL,
			  "the option 'directory' must name one folder (write a colon as \\:)");
		free(directory);
		directory = NULL;
	}
	free(list);
	return directory;
}

static void pose_as_endless_file(struct thread_data *td)
{
	struct fio_file *file;
	unsigned int i;

	td->o.td_ddir = job_direction();
	td->o.size = ENDLESS;
	td->o.invalidate_cache = 0;
	td->o.fadvise_hint = F_ADV_NONE;
	/* Saves a clock reading for each entry, which only the refused `runtime` would need. */
	td->ts_cache_mask = 255;
	td->flags |= TD_F_NO_PROGRESS;
	td->flags &= ~TD_F_SCRAMBLE_BUFFERS;
	for_each_file(td, file, i) {
		file->real_file_size = ENDLESS;
	}
}

/* Runs in fio's first process, for every job in turn, before any of them starts. */
static int setup(struct thread_data *td)
{
	static struct team *team;
	struct fault fault = { 0 };

	if (!td->subjob_number && !check_stock_options(td, &fault)) {
		char *directory = find_directory(td, &fault);

		team = directory ? team_new(td->o.numjobs, directory, &fault) : NULL;
		free(directory);
	}
	if (fault.code)
		team = NULL;
	if (!team) {
		fault_set(&fault, EINVAL, "the first job of this numjobs was refused");
		report_fault(td, &fault, !td->subjob_number);
		if (td->o.exitall_error)
			fio_terminate_threads(td->groupid, td->o.exit_what);
		return 1;
	}
	/* A forked job would flush its copy of whatever is still buffered. */
	log_info_flush();
	td->io_ops_data = team;
	pose_as_endless_file(td);
	return 0;
}

/* A status report waits for every job's CPU time, and meanwhile no other job can end. */
static void answer_status_request(struct thread_data *td)
{
	if (!td->update_rusage)
		return;
	td->update_rusage = 0;
	update_rusage_stat(td);
	fio_sem_up(td->rusage_sem);
}

/* Asked during every wait. A job that was killed outright would leave the others waiting for ever.
 */
static bool should_stop(void *context)
{
	struct thread_data *td = context;
	const struct job *job = &((struct engine *)td->io_ops_data)->job;
	unsigned jobs = job->config.jobs, index = job->config.job_index;
	/* fio numbers threads from 1, and makes clones from the last index down. */
	unsigned first = td->thread_number - 1 - (index ? jobs - index : 0);

	if (job->start_ns)
		answer_status_request(td);
	for (unsigned i = first; i < first + jobs; i++) {
		const struct thread_data *other = tnumber_to_td(i);

		if (other->runstate >= TD_EXITED && (other->sig || other->error))
			return true;
	}
	return td->terminate;
}

static int configure(struct thread_data *td, struct engine *engine)
{
	struct job *job = &engine->job;

	read_config(td, &job->config, &job->fault);
	job->config.jobs = job->team->jobs;
	job->config.directory = engine->directory = find_directory(td, &job->fault);
	/* fio would end the job before its settle step. */
	td->o.number_ios = 0;
	engine->prerun = take_hook(&td->o.exec_prerun);
	engine->postrun = take_hook(&td->o.exec_postrun);
	/* A forked job leaves fio's session, and would go on after fio is killed. */
	if (!td->o.use_thread && os_die_with_parent())
		fault_errno(&job->fault, "cannot tie the job to fio");
	return job->fault.code;
}

/* A failure is reported from prep(): one from here would not stop later jobs. */
static int init(struct thread_data *td)
{
	struct team *team = td->io_ops_data;
	struct fault fault = { 0 };
	struct engine *engine = team ? calloc(1, sizeof(*engine)) : NULL;

	td->io_ops_data = engine;
	if (!engine) {
		/* Without create_serialize, fio calls setup() only after this. */
		if (team || !check_stock_options(td, &fault))
			fault_errno(&fault, "cannot start the job");
		report_fault(td, &fault, !td->subjob_number);
		return 1;
	}
	engine->job = (struct job){ .workload = this_workload,
				    .team = team,
				    .on_server = is_backend,
				    .task.interruption = { should_stop, td } };
	pose_as_endless_file(td);
	if (!configure(td, engine))
		run_hook(engine->prerun, td->o.name, "prerun", &engine->job.fault);
	job_open(&engine->job);
	return 0;
}

static void report_failure(struct thread_data *td, struct engine *engine)
{
	if (!engine->reported)
		report_fault(td, &engine->job.fault, team_fail(engine->job.team));
	engine->reported = true;
}

/* fio counts neither the time of a job that moved no bytes, nor a command's children. */
static void complete_accounts(struct thread_data *td, const struct job *job)
{
	if (!td->io_bytes[entry_direction()])
		td->ts.runtime[entry_direction()] = (job->total_ns + 999999) / 1000000;
	td->ts.usr_time += job->task.child_user_ns / 1000000;
	td->ts.sys_time += job->task.child_system_ns / 1000000;
}

static int prep(struct thread_data *td, struct io_u *io_u)
{
	struct engine *engine = td->io_ops_data;

	switch (job_next_step(&engine->job)) {
	case JOB_ENTRY:
		return 0;
	case JOB_SETTLE:
		io_u->ddir = DDIR_SYNC;
		return 0;
	case JOB_DONE:
		complete_accounts(td, &engine->job);
		break;
	case JOB_FAILED:
		report_failure(td, engine);
		break;
	}
	td->done = 1;
	return 1;
}

static enum fio_q_status queue(struct thread_data *td, struct io_u *io_u)
{
	struct job *job = &((struct engine *)td->io_ops_data)->job;
	uint64_t bytes = 0;

	/* fio counts nothing for DDIR_WAIT. */
	if (!(io_u->ddir == DDIR_SYNC ? job_settle(job) : job_do_entry(job, &bytes)))
		io_u->ddir = DDIR_WAIT;
	io_u->xfer_buflen = bytes;
	return FIO_Q_COMPLETED;
}

/* fio's own text shows nothing for a job that moved no bytes. */
static void summarize(const struct job *job)
{
	log_info("%s: %s: %llu %s in %.3f s of work + %.3f s to settle\n", engine_ops.name,
		 job->config.job_name, (unsigned long long)job->entries,
		 job->workload->opaque ? "command" : "entries", (double)job->work_ns / 1e9,
		 (double)(job->total_ns - job->work_ns) / 1e9);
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
	if (!job->total_ns)
		fault_set(&job->fault, EINTR,
			  "stopped early, after %llu entries; no figure is valid",
			  (unsigned long long)job->entries);
	side = job->task.calls ? side_file_write(job) : NULL;
	if (job->fault.code)
		report_failure(td, engine);
	else if (output_format == FIO_OUTPUT_NORMAL)
		summarize(job);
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
	.setup = setup,
	.init = init,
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
