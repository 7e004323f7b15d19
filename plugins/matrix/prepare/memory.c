#include "plugins/matrix/prepare/memory.h"

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/sysinfo.h>

/* For fio itself, which starts in between. */
#define SPARE_BYTES (32 << 20)
/* Free memory goes back within seconds, so more would be gone before a phase reaches it. */
#define MOST_BYTES (2ULL << 30)

void memory_touch(uint64_t bytes)
{
	struct sysinfo machine;
	void *memory;

	if (sysinfo(&machine))
		return;
	bytes = MIN(bytes + SPARE_BYTES, MOST_BYTES);
	bytes = MIN(bytes, (uint64_t)machine.freeram * machine.mem_unit / 4);
	memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
		      MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
	if (memory != MAP_FAILED)
		munmap(memory, bytes);
}
