#include "engines/job/team.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "core/os/os.h"

#define CHECK_EVERY_NS 100000000

struct team *team_new(unsigned jobs, struct fault *fault)
{
	const size_t size =
		sizeof(struct team) + jobs * sizeof(struct seat) + (jobs + 1) * sizeof(uint64_t);
	struct team *team =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

	for (int i = 0; team != MAP_FAILED && i < MEETINGS; i++)
		if (sem_init(&team->gate[i], 1, 0))
			team = MAP_FAILED;
	if (team == MAP_FAILED) {
		fault_errno(fault, "cannot set up the jobs");
		return NULL;
	}
	team->jobs = jobs;
	team->counters = (_Atomic uint64_t *)(team->seats + jobs);
	return team;
}

int team_seat(struct team *team, unsigned job, const char *directory, struct fault *fault)
{
	int mount_point = os_is_mount_point(directory);
	struct stat status;

	if (mount_point < 0 || stat(directory, &status))
		return fault_errno(fault, "cannot use the directory %s", directory);
	team->seats[job].device = status.st_dev;
	team->seats[job].was_mount_point = mount_point;
	return 0;
}

unsigned team_first_beside(const struct team *team, unsigned job)
{
	unsigned first = 0;

	while (team->seats[first].device != team->seats[job].device)
		first++;
	return first;
}

/* Ignore a failed sem_post: waiters also poll. */
static void open_gate(struct team *team, int meeting)
{
	for (unsigned i = 1; i < team->jobs; i++)
		sem_post(&team->gate[meeting]);
}

int team_meet(struct team *team, enum meeting meeting, const struct interruption *interruption,
	      struct fault *fault)
{
	if (++team->arrived[meeting] == team->jobs)
		open_gate(team, meeting);
	while (team->arrived[meeting] < team->jobs) {
		uint64_t until_ns = clock_ns(CLOCK_REALTIME) + CHECK_EVERY_NS;
		struct timespec until = { (time_t)(until_ns / 1000000000),
					  (long)(until_ns % 1000000000) };

		if (team->failed)
			return fault_set(fault, ECANCELED, "another job of this numjobs failed");
		if (sem_timedwait(&team->gate[meeting], &until) &&
		    interruption->is_wanted(interruption->context) &&
		    team->arrived[meeting] < team->jobs)
			return fault_set(fault, EINTR,
					 "interrupted while waiting for the other jobs");
	}
	return 0;
}

bool team_fail(struct team *team)
{
	if (atomic_exchange(&team->failed, true))
		return false;
	for (int i = 0; i < MEETINGS; i++)
		open_gate(team, i);
	return true;
}
