#include "plugins/matrix/crash/neighbour.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/random.h"
#include "plugins/matrix/process/warden.h"

#define NEIGHBOUR_FILE "fiotree-neighbour"
/* Pauses grow with the time so far, so that a long phase gets only a few thousand commits. */
#define LONGEST_PAUSE_ONE_IN 200

struct appending {
	const char *path;
	uint64_t seed;
};

/* Returns an errno value, as its exit status. */
static int append_for_ever(void *context)
{
	struct appending *appending = context;
	const int fd = open(appending->path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
	const uint64_t start_ns = now_ns();

	while (fd >= 0 && write(fd, "\n", 1) == 1 && !fsync(fd)) {
		const uint64_t longest_us = (now_ns() - start_ns) / LONGEST_PAUSE_ONE_IN / 1000;

		usleep((useconds_t)random_below(&appending->seed, longest_us + 1));
	}
	return errno;
}

int neighbour_start(struct neighbour *neighbour, const char *folder, uint64_t seed,
		    struct fault *fault)
{
	struct appending appending = { path_from(folder, NEIGHBOUR_FILE), seed };
	const struct child_task task = { .body = append_for_ever, .context = &appending };

	neighbour->warden = warden_start(&task, &neighbour->lifeline);
	return neighbour->warden < 0 ? fault_errno(fault, "cannot start the neighbour") : 0;
}

int neighbour_stop(struct neighbour *neighbour, struct fault *fault)
{
	int status = 0;

	if (waitpid(neighbour->warden, &status, WNOHANG) <= 0) {
		warden_stop(neighbour->warden, neighbour->lifeline);
		return 0;
	}
	close(neighbour->lifeline);
	return fault_set(fault, EIO, "cannot write " NEIGHBOUR_FILE ": %s",
			 strerror(WEXITSTATUS(status)));
}
