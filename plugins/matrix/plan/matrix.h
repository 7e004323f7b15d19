/* A matrix file, as its sections say it. */
#ifndef PLUGINS_MATRIX_PLAN_MATRIX_H
#define PLUGINS_MATRIX_PLAN_MATRIX_H

#include "plugins/matrix/plan/keys.h"
#include "plugins/matrix/process/places.h"

#define MATRIX_MAX_BYTES (1 << 20)
#define MATRIX_MAX_SECTIONS 2000
#define MATRIX_MAX_SETTINGS 10000
#define MATRIX_MAX_AXES 20 /* what fiotree-report can lay out */

/* [AXIS VALUE] or [phase NAME] */
struct section {
	const char *name;
	const char *where;
	struct settings settings;
};

struct sections {
	struct section *item;
	size_t count;
};

struct matrix_axis {
	const char *name;
	struct sections values;
};

struct matrix {
	const char *name;
	const char *path; /* as messages name it */
	const char *folder;
	const char *text;
	struct words overrides; /* KEY=VALUE, from the command line */
	struct settings settings;
	struct settings program; /* the OF_PROGRAM keys of the command line */
	struct sections phases;
	struct matrix_axis *axes;
	size_t axis_count;
};

/* Fills in the rest from `path`, `folder` and `text`. */
int matrix_parse(struct matrix *matrix, struct fault *fault);
/* The same for a text that holds only keys of a cell, without a section. They become `settings`. */
int matrix_parse_keys(struct matrix *matrix, struct fault *fault);
/* Replaces a [matrix] key, or sets one of `program`.
 * `folder` is where a relative path in the value counts from. */
int matrix_override(struct matrix *matrix, const char *assignment, const char *folder,
		    struct fault *fault);

/* The lines of a matrix's text that a sample depends on: no comment line, and no MAY_CHANGE key. */
const char *matrix_fixed_lines(const char *text);

/* The names of the files in a folder of jobs/, without their extensions. */
struct words shipped_names(const struct program_paths *places, const char *folder,
			   const char *pattern);

/* In any case. NULL when there is none. */
struct matrix_axis *matrix_axis(const struct matrix *matrix, const char *name);
struct section *sections_find(const struct sections *sections, const char *name);

#endif
