#include "plugins/matrix/drive/drive.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "plugins/matrix/drive/detached.h"
#include "plugins/matrix/drive/server.h"

#define TRIAL_READS 15
#define LEAST_PATIENCE_SECONDS 2
#define MOST_PATIENCE_SECONDS 3600

static int open_fuse(struct fault *fault)
{
	const int fuse = open("/dev/fuse", O_RDWR | O_CLOEXEC);

	if (fuse < 0)
		fault_errno(fault, "a modelled drive needs FUSE: cannot open /dev/fuse");
	return fuse;
}

const char *drive_obstacle(void)
{
	struct fault fault = { 0 };
	const int fuse = open_fuse(&fault);

	if (fuse < 0)
		return pool_printf("%s", fault.text);
	close(fuse);
	return NULL;
}

static int mount_fuse(int fuse, struct fault *fault)
{
	const struct words options = words_split(
		pool_printf("source=fiotree fd=%d rootmode=%o user_id=%u group_id=%u allow_other",
			    fuse, S_IFREG, geteuid(), getegid()),
		" ");
	const int root = mount_detached("fuse", &options);

	return root < 0 ? fault_errno(fault, "a modelled drive needs FUSE: cannot mount it") : root;
}

static int fork_server(struct drive *drive, const struct drive_parameters *parameters,
		       const struct server_files *files, double timeout, struct fault *fault)
{
	const int parent = getpid();
	struct stat image;
	void *meter;

	if (fstat(files->image, &image) ||
	    (meter = mmap(NULL, sizeof(*drive->meter), PROT_READ | PROT_WRITE,
			  MAP_SHARED | MAP_ANONYMOUS, -1, 0)) == MAP_FAILED)
		return fault_errno(fault, "cannot start the modelled drive");
	drive->meter = meter;
	image_state_init(&drive->meter->image, (uint64_t)image.st_size);
	timeout = timeout > 0 ? fmin(timeout, MOST_PATIENCE_SECONDS) : MOST_PATIENCE_SECONDS;
	drive->meter->patience_ns = (uint64_t)(fmax(timeout, LEAST_PATIENCE_SECONDS) * 1e9);
	drive->server = fork();
	if (drive->server < 0)
		return fault_errno(fault, "cannot start the modelled drive");
	if (!drive->server) {
		server_run(files, parameters, (uint64_t)image.st_size, parent, meter);
		_exit(0);
	}
	return 0;
}

static int drive_failure(const struct drive *drive, struct fault *fault)
{
	const struct meter *meter = drive->meter;

	if (meter && meter->fault.code)
		return fault_set(fault, meter->fault.code, "%s", meter->fault.text);
	if (meter && meter->alive_ns && meter->alive_ns + meter->patience_ns <= now_ns())
		return fault_set(fault, ETIMEDOUT, "the modelled drive timed out after %g s",
				 (double)meter->patience_ns / 1e9);
	return 0;
}

static int open_served_file(struct drive *drive, int root, struct fault *fault)
{
	struct stat status;

	drive->file = open(path_of_descriptor(root), O_RDWR | O_CLOEXEC);
	/* The stat tells the kernel the file's size. */
	if (drive->file >= 0 && !fstat(drive->file, &status))
		return 0;
	if (drive_failure(drive, fault))
		return drive->meter->fault.code ? 1 : -1;
	return fault_errno(fault, "cannot open the modelled drive");
}

int drive_start(struct drive *drive, const struct drive_parameters *parameters, int image, int log,
		double timeout, struct fault *fault)
{
	const struct server_files files = { open_fuse(fault), image, log };
	const int root = files.fuse < 0 ? -1 : mount_fuse(files.fuse, fault);
	int status;

	*drive = (struct drive){ .file = -1 };
	status = root < 0 ? 1 : fork_server(drive, parameters, &files, timeout, fault);
	/* With the server as its only holder, the server's end fails every request. */
	if (files.fuse >= 0)
		close(files.fuse);
	if (!status)
		status = open_served_file(drive, root, fault);
	if (root >= 0)
		close(root);
	if (status)
		drive_stop(drive, fault);
	return status;
}

int compare_ns(const void *one, const void *other)
{
	const uint64_t a = *(const uint64_t *)one, b = *(const uint64_t *)other;

	return (a > b) - (a < b);
}

static int time_round_trip(struct drive *drive, const char *loop_path, struct fault *fault)
{
	const int loop = open(loop_path, O_RDONLY | O_DIRECT | O_CLOEXEC);
	uint64_t times[TRIAL_READS];
	alignas(4096) char block[4096];
	int status = loop < 0 ? -1 : 0;

	for (size_t i = 0; i < TRIAL_READS && !status; i++) {
		times[i] = now_ns();
		status = pread(loop, block, sizeof(block), 0) < 0 ? -1 : 0;
		times[i] = now_ns() - times[i];
	}
	if (status) {
		if (!drive_failure(drive, fault))
			fault_errno(fault, "cannot read the modelled drive %s", loop_path);
	} else {
		qsort(times, TRIAL_READS, sizeof(*times), compare_ns);
		drive->round_trip_ns = times[TRIAL_READS / 2];
	}
	if (loop >= 0)
		close(loop);
	return status;
}

int drive_adopt_loop(struct drive *drive, const struct drive_parameters *parameters,
		     const char *loop_path, struct fault *fault)
{
	/* btrfs and ext4 allocate by this flag. The kernel resets it for the next user. */
	if (file_write(pool_printf("/sys/block/%s/queue/rotational", basename(loop_path)),
		       parameters->is_flash ? "0" : "1", fault))
		return -1;
	return time_round_trip(drive, loop_path, fault);
}

int drive_stop(struct drive *drive, struct fault *fault)
{
	const int status = drive_failure(drive, fault);

	if (drive->server > 0 && !kill(drive->server, SIGKILL))
		while (waitpid(drive->server, NULL, 0) < 0 && errno == EINTR)
			;
	if (drive->file >= 0)
		close(drive->file);
	if (drive->meter)
		munmap(drive->meter, sizeof(*drive->meter));
	*drive = (struct drive){ .file = -1 };
	return status;
}

struct image_state *drive_image_state(const struct drive *drive)
{
	return &drive->meter->image;
}

void drive_stop_logging(struct drive *drive)
{
	drive->meter->has_stopped_logging = true;
}

void drive_start_clock(struct drive *drive)
{
	drive->meter->period = (drive->meter->period + 1) | 1;
}

void drive_stop_clock(struct drive *drive)
{
	drive->meter->period += drive->meter->period % 2;
}

bool drive_time_since(const struct drive *drive, uint64_t since_ns, struct drive_time *time)
{
	const struct meter *meter = drive->meter;
	const struct usage *total = &meter->total;

	*time = (struct drive_time){ 0 };
	if (meter->counted_period != ((meter->period - 1) | 1))
		return true; /* It was sent nothing. */
	for (size_t i = 0; i < meter->mark_count; i++) {
		const struct usage *before = &meter->marks[i].before;

		if (meter->marks[i].at_ns < since_ns)
			continue;
		time->busy_ns = total->busy_ns - before->busy_ns;
		time->round_trips_ns = (total->trips - before->trips) * drive->round_trip_ns +
				       total->late_ns - before->late_ns;
		return true;
	}
	return meter->mark_count < METER_MARKS;
}
