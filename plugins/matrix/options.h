/* The command line, and the matrix that it names or describes. */
#ifndef PLUGINS_MATRIX_OPTIONS_H
#define PLUGINS_MATRIX_OPTIONS_H

#include "plugins/matrix/plan/matrix.h"
#include "plugins/matrix/process/places.h"

struct runner_options {
	const char *matrix;
	const char *output;
	struct words filesystems;
	struct words modes;
	struct words overrides; /* KEY=VALUE */
	struct words erase;
	bool dry_run;
	bool resume;
	bool full;
};

/* 0; 1 when it has printed the help or the version; or -1. */
int options_parse(int argc, char **argv, struct runner_options *options, struct fault *fault);
int options_load_matrix(const struct runner_options *options, const struct program_paths *places,
			struct matrix *matrix, struct fault *fault);

#endif
