/*
 * Sets the stage for a benchmark.
 *
 *	stage warm		touches the memory that the next tree will take
 *	stage hold ARCHIVE	decodes it, prints the tree_source for that, and keeps it until EOF
 */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bench/warm.h"
#include "core/sources/source.h"

int main(int argc, char **argv)
{
	struct fault fault = { 0 };
	int pack;

	if (argc == 2 && !strcmp(argv[1], "warm")) {
		warm_memory();
		return 0;
	}
	if (argc != 3 || strcmp(argv[1], "hold") != 0)
		errx(2, "usage: stage warm | hold ARCHIVE");
	pack = pack_create(argv[2], ".", &fault);
	if (pack < 0)
		errx(1, "%s", fault.text);
	if (printf("/proc/%d/fd/%d\n", (int)getpid(), pack) < 0 || fflush(stdout))
		err(1, "cannot write");
	while (getchar() != EOF)
		continue;
	return 0;
}
