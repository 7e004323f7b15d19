/* Where the rest of fiotree is, in a checkout or once installed. */
#ifndef PLUGINS_MATRIX_PROCESS_PLACES_H
#define PLUGINS_MATRIX_PROCESS_PLACES_H

#include "base/fault.h"

/* Absolute paths. */
struct program_paths {
	const char *current; /* the working folder */
	const char *programs;
	const char *engines;
	const char *jobs;
};

int places_find(struct program_paths *places, struct fault *fault);

#endif
