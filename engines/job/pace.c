#include "engines/job/pace.h"

#include <math.h>
#include <sys/param.h>

#include "base/random.h"

/* A sleep ends about this late, so the rest of the wait is spent spinning, as in fio. */
#define OVERSLEEP_NS 60000
#define LONGEST_SLEEP_NS 100000000

void pace_start(struct pace *pace, const struct config *config, uint64_t start_ns)
{
	*pace = (struct pace){ .config = config,
			       .start_ns = start_ns,
			       .random = config->tree.seed ^ (uint64_t)config->job_index << 32 };
}

uint64_t pace_due_ns(const struct pace *pace)
{
	return pace->start_ns +
	       (uint64_t)(pace->turns * 1e9 / (double)pace->config->entries_per_second);
}

void pace_advance(struct pace *pace)
{
	if (pace->config->is_poisson)
		pace->turns -= log((double)((random_next(&pace->random) >> 11) + 1) * 0x1p-53);
	else
		pace->turns++;
}

bool wait_until(uint64_t until_ns, const struct interruption *interruption)
{
	for (uint64_t now; (now = now_ns()) < until_ns;) {
		struct timespec pause = { 0 };

		if (until_ns - now <= OVERSLEEP_NS)
			continue;
		if (interruption->is_wanted(interruption->context))
			return false;
		pause.tv_nsec = (long)MIN(until_ns - now - OVERSLEEP_NS, LONGEST_SLEEP_NS);
		/* After a signal, the loop sleeps again. */
		nanosleep(&pause, NULL);
	}
	return true;
}

bool pace_pause(const struct pace *pace, uint64_t entries, uint64_t limit_ns,
		const struct interruption *interruption)
{
	const struct config *config = pace->config;
	uint64_t until_ns = config->entries_per_second ? pace_due_ns(pace) : 0;

	if (config->think_ns && entries % config->think_entries == 0) {
		const uint64_t from_ns = now_ns();

		while (now_ns() < MIN(from_ns + config->think_spin_ns, limit_ns))
			continue;
		until_ns = MAX(until_ns, from_ns + config->think_ns);
	}
	return !until_ns || wait_until(MIN(until_ns, limit_ns), interruption);
}
