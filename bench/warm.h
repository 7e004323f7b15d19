/*
 * A virtual machine may hand free memory back to its host, and then pays to touch it again. That
 * would charge whichever side has waited longer since the last tree was deleted.
 */
#ifndef BENCH_WARM_H
#define BENCH_WARM_H

#include <err.h>
#include <sys/mman.h>

static inline void warm_memory(void)
{
	const size_t size = 2000UL << 20;
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
			    MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

	if (memory == MAP_FAILED || munmap(memory, size))
		err(1, "cannot warm the memory");
}

#endif
