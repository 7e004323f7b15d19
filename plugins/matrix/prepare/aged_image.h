/* Aged images, kept without a name until the run ends, so that each is aged only once. */
#ifndef PLUGINS_MATRIX_PREPARE_AGED_IMAGE_H
#define PLUGINS_MATRIX_PREPARE_AGED_IMAGE_H

#include "plugins/matrix/target/volume.h"

/* Whether all that ageing changes lies in one image, which a copy can stand in for. */
bool aged_image_can_be_copied(const struct target *target);
/* `recipe` names all that decided its content. Returns a new descriptor, or -1 if there is none. */
int aged_image_find(const char *recipe);
/* Returns a descriptor of an unmounted volume's image, and keeps another where there is room. */
int aged_image_keep(const char *recipe, const struct volume *volume, struct fault *fault);
/* Writes the image's data, but not its holes, over a volume that mkfs has just made alike. */
int aged_image_restore(int image, const struct volume *volume, struct fault *fault);

#endif
