/* Image files. They have no name, so they go when the run does. */
#ifndef PLUGINS_MATRIX_TARGET_IMAGE_H
#define PLUGINS_MATRIX_TARGET_IMAGE_H

#include "plugins/matrix/target/target.h"

/* Returns the descriptor (close-on-exec) of a sparse image that reads as zeros, or -1. */
int image_take(const char *folder, uint64_t bytes, struct fault *fault);
void image_give_back(int image);

/*
 * A write into a hole makes the host allocate, which adds its time and its noise to a sample's.
 * So images are written in full, and as that is slow, they are kept for later samples.
 */
/* Sparse images are slower, so if one of a run's targets needs them, all are given them. */
void images_choose_alike(struct target *const *targets, size_t count);
/* Whether `count` kept images of this size are there, or there is ample room to make them. */
bool image_can_keep(const char *folder, uint64_t bytes, size_t count);
/* Like image_take(), but like a used disk it may hold what an earlier sample wrote. */
int image_take_kept(const char *folder, uint64_t bytes, struct fault *fault);
/* Writes zeros into all holes, so the content stays. Nothing else may write meanwhile. */
int image_fill_holes(int image, struct fault *fault);

#endif
