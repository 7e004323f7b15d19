/* Image files. They have no name, so they go when the run does. */
#ifndef PLUGINS_MATRIX_TARGET_IMAGE_H
#define PLUGINS_MATRIX_TARGET_IMAGE_H

#include <stdint.h>

#include "base/fault.h"

/* Returns the descriptor (close-on-exec) of an image that reads as zeros, or -1. */
int image_take(const char *folder, uint64_t bytes, struct fault *fault);
void image_give_back(int image);

#endif
