/* The drives of a volume whose kind is target_modelled. */
#ifndef PLUGINS_MATRIX_TARGET_MODELLED_H
#define PLUGINS_MATRIX_TARGET_MODELLED_H

#include "plugins/matrix/drive/drive.h"
#include "plugins/matrix/target/volume.h"

struct modelled_drive {
	struct drive drive;
	/* Empty loop devices that only hold the two files, as drive_start() asks. */
	struct loop image, log;
};

/* As many as the volume has loop devices. */
struct modelled_drives {
	struct drive_parameters parameters;
	struct modelled_drive item[VOLUME_MAX_IMAGES];
};

#endif
