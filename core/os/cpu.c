#include <sys/resource.h>

#include "base/clock.h"
#include "core/os/os.h"

#ifndef RUSAGE_THREAD
#define RUSAGE_THREAD RUSAGE_SELF
#endif

int os_thread_cpu(uint64_t *user_ns, uint64_t *system_ns)
{
	struct rusage usage;

	if (getrusage(os_times_threads ? RUSAGE_THREAD : RUSAGE_SELF, &usage))
		return -1;
	*user_ns = timeval_ns(usage.ru_utime);
	*system_ns = timeval_ns(usage.ru_stime);
	return 0;
}
