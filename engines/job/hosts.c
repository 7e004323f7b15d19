#include "engines/job/hosts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

/* Time for the others to notice the last host, and to start their probes. */
#define LEAD_NS 100000000
#define POLL_NS 2000000
#define ARRIVAL_SECONDS 10

/* A state has a fixed width, so that each one overwrites the last. Any greater one is a time. */
#define STATE_DIGITS 20
enum {
	ABSENT,
	PREPARING,
	FAILED
};

static bool takes_part(const struct job *job)
{
	return job->config.tree.start_folder && !job->config.job_index;
}

static int write_state(struct job *job, uint64_t state)
{
	const char *folder = job->config.tree.start_folder;
	struct buffer path = { 0 };
	int fd = -1;

	if (buffer_printf(&path, "%s/%s", folder, job->host) ||
	    (fd = open(path.bytes, O_WRONLY | O_NOFOLLOW | O_CLOEXEC)) < 0 ||
	    dprintf(fd, "%0*" PRIu64, STATE_DIGITS, state) < 0)
		fault_errno(&job->fault, "cannot write %s in tree_start_folder=%s", job->host,
			    folder);
	if (fd >= 0 && close(fd))
		fault_errno(&job->fault, "cannot write %s", path.bytes);
	buffer_free(&path);
	return job->fault.code ? -1 : 0;
}

int hosts_announce(struct job *job)
{
	return takes_part(job) ? write_state(job, PREPARING) : 0;
}

void hosts_announce_failure(struct job *job)
{
	if (takes_part(job))
		write_state(job, FAILED);
}

/* Only a new open() makes NFS ask its server for changes. */
static uint64_t read_state(struct job *job, int folder, const char *host)
{
	const int fd = openat(folder, host, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
	char digits[STATE_DIGITS + 1] = "";

	if (fd < 0 || read(fd, digits, STATE_DIGITS) < 0)
		fault_errno(&job->fault, "cannot read %s in tree_start_folder", host);
	if (fd >= 0)
		close(fd);
	return strtoull(digits, NULL, 10);
}

static uint64_t await_host(struct job *job, int folder, const char *host)
{
	const struct interruption *interruption = &job->task.interruption;
	const uint64_t limit_ns = now_ns() + ARRIVAL_SECONDS * 1000000000ULL;
	uint64_t state;

	while ((state = read_state(job, folder, host)) <= FAILED && !job->fault.code) {
		if (state == FAILED)
			fault_set(&job->fault, ECANCELED, "the job of %s failed", host);
		else if (state == ABSENT && now_ns() > limit_ns)
			fault_set(&job->fault, ETIMEDOUT, "the job of %s did not start within %d s",
				  host, ARRIVAL_SECONDS);
		else if (!wait_until(now_ns() + POLL_NS, interruption))
			fault_set(&job->fault, EINTR, "interrupted while waiting for %s", host);
	}
	return state;
}

int hosts_agree_on_start(struct job *job, uint64_t *start_ns)
{
	const char *path = job->config.tree.start_folder;
	uint64_t latest = 0, time_of_day;
	const struct dirent *host;
	DIR *folder;

	if (!takes_part(job))
		return 0;
	/* A long sync must not come after the agreement. */
	if (settle_sync(&(struct settling){ 0 }, job->task.directory, job->config.directory,
			&job->fault))
		return fault_errno(&job->fault, "cannot sync %s", job->config.directory);
	if (write_state(job, clock_ns(CLOCK_REALTIME) + LEAD_NS))
		return -1;
	folder = opendir(path);
	if (!folder)
		return fault_errno(&job->fault, "cannot list tree_start_folder=%s", path);
	while (!job->fault.code && (host = readdir(folder))) {
		const uint64_t ready =
			*host->d_name == '.' ? 0 : await_host(job, dirfd(folder), host->d_name);

		latest = MAX(latest, ready);
	}
	closedir(folder);
	/* Where the hosts' clocks differ, they still start within LEAD_NS of each other. */
	time_of_day = clock_ns(CLOCK_REALTIME);
	*start_ns = now_ns() + (latest > time_of_day ? MIN(latest - time_of_day, LEAD_NS) : 0);
	return job->fault.code ? -1 : 0;
}
