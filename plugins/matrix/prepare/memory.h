/* A virtual machine may hand free memory back to its host, and then pays to touch it again. */
#ifndef PLUGINS_MATRIX_PREPARE_MEMORY_H
#define PLUGINS_MATRIX_PREPARE_MEMORY_H

#include <stdint.h>

/* Touches and frees about so many bytes. The kernel hands those out first. Evicts no cache. */
void memory_touch(uint64_t bytes);

#endif
