/* Usage: append COUNT PAUSE_US kept|reopened. Prints the mean microseconds of a line to
 * $FIOTREE_DONE. */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"

int main(int argc, char **argv)
{
	const char *path = getenv("FIOTREE_DONE");
	uint64_t total_ns = 0, pause_ns;
	int fd = -1;
	long count;

	if (argc != 4 || !path)
		errx(2, "usage: FIOTREE_DONE=PATH append COUNT PAUSE_US kept|reopened");
	count = strtol(argv[1], NULL, 10);
	pause_ns = strtoull(argv[2], NULL, 10) * 1000;
	for (long i = 0; i < count; i++) {
		const uint64_t from_ns = now_ns();
		uint64_t end_ns;

		if (fd < 0)
			fd = open(path, O_WRONLY | O_APPEND | O_CREAT, 0600);
		if (write(fd, "commit 123456\n", 14) != 14)
			err(1, "%s", path);
		if (!strcmp(argv[3], "reopened")) {
			close(fd);
			fd = -1;
		}
		end_ns = now_ns();
		total_ns += end_ns - from_ns;
		while (now_ns() < end_ns + pause_ns)
			continue;
	}
	return printf("%.2f\n", (double)total_ns / (double)count / 1e3) < 0;
}
