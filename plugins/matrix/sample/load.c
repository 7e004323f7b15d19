#include "plugins/matrix/sample/load.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

/* Others are heavy above this share of one CPU, and above what counting in ticks can be off by. */
#define HEAVY_SHARE 0.25
#define TICK_ERROR_SECONDS 0.05

static double user_seconds(int who)
{
	struct rusage usage = { 0 };

	getrusage(who, &usage);
	return (double)usage.ru_utime.tv_sec + (double)usage.ru_utime.tv_usec / 1e6;
}

struct load load_now(void)
{
	const char *ticks = strchr(file_peek("/proc/stat"), ' ');
	struct load load = { .wall = (double)now_ns() / 1e9 };
	char *nice;

	if (ticks) {
		double all = strtod(ticks, &nice);

		all = (all + strtod(nice, NULL)) / (double)sysconf(_SC_CLK_TCK);
		load.user_of_others =
			all - user_seconds(RUSAGE_SELF) - user_seconds(RUSAGE_CHILDREN);
	}
	return load;
}

bool load_was_heavy(const struct load *before, const struct load *after)
{
	return after->user_of_others - before->user_of_others >
	       HEAVY_SHARE * (after->wall - before->wall) + TICK_ERROR_SECONDS;
}
