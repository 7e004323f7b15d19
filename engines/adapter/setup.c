/* What happens before any job starts: refusals, the team, and the file that fio expects. */
#include "core/os/os.h"
#include "engines/adapter/adapter.h"

/* fio wraps round at its end. */
#define FILE_SIZE (1ULL << 50)

void report_fault(struct thread_data *td, const struct fault *fault, const char *last_lines,
		  bool aloud)
{
	if (aloud)
		log_err("%s: %s: %s%s%s\n", engine_ops.name, td->o.name, fault->text,
			*last_lines ? "; its last lines: " : "", last_lines);
	td_verror(td, fault->code, engine_ops.name);
}

/* log_err() would also write into --output, and spoil the JSON of a job that has succeeded. */
void print_warning(const char *text)
{
	if (is_backend)
		log_err("%s", text);
	else
		fputs(text, stderr);
}

void pose_as_endless_file(struct thread_data *td, enum fio_ddir direction)
{
	static const enum td_ddir directions[] = { TD_DDIR_READ, TD_DDIR_WRITE, TD_DDIR_TRIM };
	struct fio_file *file;
	unsigned int i;

	td->o.td_ddir = directions[direction];
	td->o.size = FILE_SIZE;
	td->o.invalidate_cache = 0;
	td->o.fadvise_hint = F_ADV_NONE;
	/* Saves a clock reading for each entry, which only fio's own `runtime` would need. */
	td->ts_cache_mask = 255;
	td->flags |= TD_F_NO_PROGRESS;
	td->flags &= ~TD_F_SCRAMBLE_BUFFERS;
	for_each_file(td, file, i) {
		file->real_file_size = FILE_SIZE;
	}
}

bool is_refused(struct thread_data *td, struct config *config)
{
	struct buffer reasons = { 0 };
	struct fault fault = { 0 };
	char *first = find_directory(td, 0), *second = find_directory(td, 1);

	read_config(td, config, &fault);
	if (config_shares_tree(config) && strcmp(first, second) != 0)
		config_refuse(&fault, "tree_shared needs one folder in 'directory'");
	free(first);
	free(second);
	refuse_stock_options(td, config, &reasons);
	if (!fault.code && !reasons.size)
		return false;
	if (!td->subjob_number)
		log_err("%s: %s: %s%s%s", engine_ops.name, td->o.name,
			reasons.size ? reasons.bytes : "", fault.text, fault.code ? "\n" : "");
	buffer_free(&reasons);
	return true;
}

static void mention_current_folder(const struct thread_data *td)
{
	char folder[PATH_MAX], line[2 * PATH_MAX];

	if (td->o.directory || getenv("FIOTREE_DIR"))
		return;
	snprintf(line, sizeof(line),
		 "%s: %s: this job has no 'directory', so it works in the current folder, %s\n",
		 engine_ops.name, td->o.name, getcwd(folder, sizeof(folder)) ? folder : ".");
	print_warning(line);
}

static struct team *make_team(struct thread_data *td)
{
	struct fault fault = { 0 };
	struct team *team = team_new(td->o.numjobs, &fault);

	for (unsigned job = 0; !fault.code && job < td->o.numjobs; job++) {
		char *directory = find_directory(td, job);

		team_seat(team, job, directory, &fault);
		free(directory);
	}
	if (fault.code)
		report_fault(td, &fault, "", true);
	else
		mention_current_folder(td);
	return fault.code ? NULL : team;
}

/* No job starts. exit() would free what fio's helper thread is using. */
static int check_only(struct thread_data *td, struct config *config)
{
	if (is_refused(td, config))
		_exit(1);
	if (td->thread_number == thread_number)
		_exit(0);
	return 1;
}

/* Runs in fio's first process, for every job in turn, before any of them starts. */
int engine_setup(struct thread_data *td)
{
	static struct team *team;
	static struct config config;

	if (getenv(CHECK_ONLY_VARIABLE))
		return check_only(td, &config);
	if (!td->subjob_number)
		team = is_refused(td, &config) ? NULL : make_team(td);
	if (!team) {
		td_verror(td, EINVAL, engine_ops.name);
		if (td->o.exitall_error)
			fio_terminate_threads(td->groupid, td->o.exit_what);
		return 1;
	}
	/* A forked job would flush its copy of whatever is still buffered. */
	log_info_flush();
	td->io_ops_data = team;
	pose_as_endless_file(td, direction_for(&config));
	steady_state_watch(td, false);
	/* fio would search all of /sys/block for the disk of a filesystem that has none. */
	if (os_is_virtual_device(team->seats[td->subjob_number].device))
		td->o.do_disk_util = 0;
	release_job_early(td, team->jobs);
	return 0;
}
