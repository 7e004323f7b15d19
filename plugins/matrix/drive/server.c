#define FUSE_USE_VERSION 35
#include "plugins/matrix/drive/server.h"

#include <errno.h>
#include <fcntl.h>
#include <fuse_lowlevel.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "plugins/matrix/drive/model.h"

#define LARGEST_REQUEST (1 << 20)
#define HIGHEST_PRIORITY (-20)
#define HEARTBEAT_NS 250000000

struct server {
	struct server_files files;
	const struct drive_parameters *drive;
	uint64_t image_bytes, log_end;
	struct meter *meter;
	timer_t watchdog;
	struct model model;
	struct drive_request started[MODEL_MAX_WAITING];
	size_t started_count;
	char block[LARGEST_REQUEST];
};

static size_t outstanding(const struct server *server)
{
	return server->model.waiting_count + server->started_count;
}

static bool is_logging(const struct server *server)
{
	return server->files.log >= 0 && !server->meter->has_stopped_logging;
}

static void fail(struct server *server, fuse_req_t handle, const char *what)
{
	fault_errno(&server->meter->fault, "the modelled drive cannot %s", what);
	fuse_reply_err(handle, EIO);
}

/* A reply fails only when the connection is gone, which the next read tells. */
static void reply(struct server *server, const struct drive_request *request)
{
	ssize_t size;

	if (request->kind == REQUEST_READ) {
		size = pread(server->files.image, server->block, request->size,
			     (off_t)request->offset);
		if (size < 0)
			fail(server, request->handle, "read its image");
		else
			fuse_reply_buf(request->handle, server->block, (size_t)size);
	} else if (is_logging(server) &&
		   log_mark_done(server->files.log, request->log_position, now_ns())) {
		fail(server, request->handle, "write its log");
	} else if (request->kind == REQUEST_WRITE) {
		fuse_reply_write(request->handle, request->size);
	} else {
		fuse_reply_err(request->handle, 0);
	}
}

/* Whether the model runs. A new period begins once the last one's requests are answered. */
static bool is_timed(struct server *server)
{
	struct meter *meter = server->meter;
	const unsigned int period = meter->period;

	if (period % 2 && period != meter->counted_period && !outstanding(server)) {
		model_init(&server->model, server->drive, server->image_bytes);
		meter->total = (struct usage){ 0 };
		meter->mark_count = 0;
		meter->counted_period = period;
	}
	return period % 2;
}

static void accept_request(struct server *server, const struct drive_request *request)
{
	struct meter *meter = server->meter;

	if (!is_timed(server)) {
		reply(server, request);
		return;
	}
	if (meter->mark_count < METER_MARKS) {
		meter->marks[meter->mark_count].at_ns = request->arrived_ns;
		meter->marks[meter->mark_count++].before = meter->total;
	}
	meter->total.trips += !outstanding(server);
	model_submit(&server->model, request);
}

static void accept_change(fuse_req_t handle, struct log_record record, const char *bytes)
{
	struct server *server = fuse_req_userdata(handle);
	const struct drive_request request = {
		.kind = record.kind == RECORD_FLUSH ? REQUEST_FLUSH : REQUEST_WRITE,
		.offset = record.offset,
		.size = record.size,
		.arrived_ns = now_ns(),
		.handle = handle,
		.log_position = server->log_end,
	};

	record.arrived_ns = request.arrived_ns;
	image_state_mark(&server->meter->image, &record);
	if (record.kind != RECORD_FLUSH && image_apply(server->files.image, &record, bytes))
		fail(server, handle, "write its image");
	else if (is_logging(server) &&
		 log_append(server->files.log, &server->log_end, &record, bytes))
		fail(server, handle, "write its log");
	else
		accept_request(server, &request);
}

static void on_read(fuse_req_t handle, fuse_ino_t inode, size_t size, off_t offset,
		    struct fuse_file_info *file)
{
	const struct drive_request request = { .kind = REQUEST_READ,
					       .offset = (uint64_t)offset,
					       .size = size < LARGEST_REQUEST ? size
									      : LARGEST_REQUEST,
					       .arrived_ns = now_ns(),
					       .handle = handle };

	(void)inode, (void)file;
	accept_request(fuse_req_userdata(handle), &request);
}

static void on_write(fuse_req_t handle, fuse_ino_t inode, const char *bytes, size_t size,
		     off_t offset, struct fuse_file_info *file)
{
	const bool is_zeros = size && !*bytes && !memcmp(bytes, bytes + 1, size - 1);
	const struct log_record record = { .kind = is_zeros ? RECORD_ZEROS : RECORD_WRITE,
					   .offset = (uint64_t)offset,
					   .size = (uint32_t)size };

	(void)inode, (void)file;
	accept_change(handle, record, bytes);
}

/* The loop device sends each flush as an fsync, and each FUA write as a write and a flush. */
static void on_fsync(fuse_req_t handle, fuse_ino_t inode, int only_data,
		     struct fuse_file_info *file)
{
	(void)inode, (void)only_data, (void)file;
	accept_change(handle, (struct log_record){ .kind = RECORD_FLUSH }, NULL);
}

static void on_init(void *server, struct fuse_conn_info *connection)
{
	(void)server;
	connection->max_write = LARGEST_REQUEST;
	connection->max_background = connection->congestion_threshold = MODEL_MAX_WAITING;
}

static void on_getattr(fuse_req_t handle, fuse_ino_t inode, struct fuse_file_info *file)
{
	const struct server *server = fuse_req_userdata(handle);
	const struct stat status = { .st_ino = inode,
				     .st_mode = S_IFREG | 0600,
				     .st_nlink = 1,
				     .st_size = (off_t)server->image_bytes };

	(void)file;
	fuse_reply_attr(handle, &status, 1e9);
}

static void on_open(fuse_req_t handle, fuse_ino_t inode, struct fuse_file_info *file)
{
	(void)inode;
	file->direct_io = true;
	fuse_reply_open(handle, file);
}

/* Without an answer to statfs, the loop device offers neither discard nor zeroing. */
static void on_statfs(fuse_req_t handle, fuse_ino_t inode)
{
	(void)inode;
	fuse_reply_err(handle, ENOSYS);
}

/* Starts and answers what is due. Returns when the next thing is, or NEVER. */
static uint64_t advance(struct server *server)
{
	const uint64_t now = now_ns();
	uint64_t next_ns;
	size_t kept = 0;

	while ((next_ns = model_next_start(&server->model)) <= now) {
		server->started[server->started_count++] = model_start(&server->model);
		server->meter->total.busy_ns = server->model.busy_ns;
	}
	for (size_t i = 0; i < server->started_count; i++) {
		const struct drive_request request = server->started[i];

		if (request.done_ns > now) {
			next_ns = request.done_ns < next_ns ? request.done_ns : next_ns;
			server->started[kept++] = request;
			continue;
		}
		if (i + 1 == outstanding(server) && !kept)
			server->meter->total.late_ns += now - request.done_ns;
		reply(server, &request);
	}
	server->started_count = kept;
	return next_ns;
}

static struct timespec timespec_of(uint64_t ns)
{
	return (struct timespec){ (time_t)(ns / 1000000000), (long)(ns % 1000000000) };
}

static int postpone_watchdog(struct server *server)
{
	struct meter *meter = server->meter;
	const struct itimerspec later = { .it_value = timespec_of(meter->patience_ns) };
	const uint64_t now = now_ns();

	if (meter->alive_ns && now - meter->alive_ns < HEARTBEAT_NS)
		return 0;
	meter->alive_ns = now;
	return timer_settime(server->watchdog, 0, &later, NULL);
}

/* Nothing but the server's end frees a process that waits for one of its answers. */
static int start_watchdog(struct server *server, struct fault *fault)
{
	struct sigevent kill = { .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL };

	if (timer_create(CLOCK_MONOTONIC, &kill, &server->watchdog) || postpone_watchdog(server))
		return fault_errno(fault, "cannot start the modelled drive");
	return 0;
}

/* Returns 1 when a request can be read, 0 at `until_ns` or the next heartbeat, or -1. */
static int wait_for_request(const struct server *server, uint64_t until_ns)
{
	struct pollfd device = { server->files.fuse,
				 outstanding(server) < MODEL_MAX_WAITING ? POLLIN : 0, 0 };
	const uint64_t now = now_ns(), left_ns = until_ns > now ? until_ns - now : 0;
	const struct timespec left = timespec_of(left_ns < HEARTBEAT_NS ? left_ns : HEARTBEAT_NS);
	const int ready = ppoll(&device, 1, &left, NULL);

	return ready < 0 && errno == EINTR ? 0 : ready;
}

static int serve(struct server *server, struct fuse_session *session)
{
	struct fuse_buf buffer = { 0 };

	while (!fuse_session_exited(session)) {
		const int ready = wait_for_request(server, advance(server));
		const int size = ready > 0 ? fuse_session_receive_buf(session, &buffer) : 0;

		if (ready < 0 || postpone_watchdog(server) ||
		    (size < 0 && size != -EAGAIN && size != -EINTR))
			return -1;
		if (size > 0)
			fuse_session_process_buf(session, &buffer);
	}
	return 0;
}

static int close_other_files(const struct server_files *files)
{
	int highest = files->fuse > files->image ? files->fuse : files->image;

	highest = files->log > highest ? files->log : highest;
	for (int fd = STDERR_FILENO + 1; fd < highest; fd++)
		if (fd != files->fuse && fd != files->image && fd != files->log)
			close(fd);
	return close_range((unsigned int)highest + 1, ~0U, 0);
}

/* Locks writable mappings now, and other pages on first use. */
static int lock_memory(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[PATH_MAX + 128], rights[5];
	char *start, *end;
	int status = !maps || mlockall(MCL_CURRENT | MCL_ONFAULT) || mlockall(MCL_FUTURE) ? -1 : 0;

	while (!status && fgets(line, sizeof(line), maps))
		if (sscanf(line, "%p-%p %4s", (void **)&start, (void **)&end, rights) == 3 &&
		    rights[1] == 'w')
			status = mlock(start, (size_t)(end - start));
	if (maps)
		fclose(maps);
	return status;
}

/*
 * The server must never wait for the filesystem that it carries. So it holds none of the runner's
 * files, and leaves the runner's mount namespace, whose last process does the unmounting. Its own
 * memory is locked; drive.h says what keeps the page cache of its files from waiting.
 */
static int isolate(const struct server_files *files, int parent, struct fault *fault)
{
	sigset_t all;

	sigfillset(&all);
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) ||
	    close_other_files(files) || setsid() < 0 || sigprocmask(SIG_BLOCK, &all, NULL) ||
	    prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent ||
	    prctl(PR_SET_NAME, "fiotree-drive") || prctl(PR_SET_TIMERSLACK, 1) ||
	    fcntl(files->fuse, F_SETFL, O_NONBLOCK))
		return fault_errno(fault, "cannot start the modelled drive");
	if (lock_memory())
		return fault_errno(fault, "a modelled drive needs to lock its memory");
	/* Containers may refuse these. Replies are then later under load, which the meter shows. */
	prctl(PR_SET_IO_FLUSHER, 1, 0, 0, 0);
	file_write("/proc/self/oom_score_adj", "-1000", &(struct fault){ 0 });
	setpriority(PRIO_PROCESS, 0, HIGHEST_PRIORITY);
	/* The server opens nothing more, and its copies of the mounts would keep disks busy. */
	if (chdir("/") || (umount2("/", MNT_DETACH) && errno != EINVAL))
		return fault_errno(fault, "the modelled drive cannot let go of the mounts");
	return 0;
}

void server_run(const struct server_files *files, const struct drive_parameters *drive,
		uint64_t image_bytes, int parent, struct meter *meter)
{
	static const struct fuse_lowlevel_ops operations = {
		.init = on_init,
		.getattr = on_getattr,
		.statfs = on_statfs,
		.open = on_open,
		.read = on_read,
		.write = on_write,
		.fsync = on_fsync,
	};
	char *name[] = { "fiotree-drive", NULL };
	struct fuse_args arguments = FUSE_ARGS_INIT(1, name);
	struct server *server = pool_alloc(sizeof(*server));
	struct fuse_session *session;

	server->files = *files;
	server->drive = drive;
	server->image_bytes = image_bytes;
	server->meter = meter;
	if (start_watchdog(server, &meter->fault) || isolate(files, parent, &meter->fault))
		return;
	session = fuse_session_new(&arguments, &operations, sizeof(operations), server);
	/* To libfuse, this path means a connection that is mounted already. */
	if (!session || fuse_session_mount(session, pool_printf("/dev/fd/%d", files->fuse)) ||
	    serve(server, session))
		fault_errno(&meter->fault, "the modelled drive stopped");
}
