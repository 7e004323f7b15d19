/* One round of one cell: a specification in, a sample folder out. */
#ifndef PLUGINS_MATRIX_SAMPLE_SAMPLE_H
#define PLUGINS_MATRIX_SAMPLE_SAMPLE_H

#include "plugins/matrix/sample/spec.h"
#include "plugins/matrix/target/guard.h"

#define SAMPLE_FILE "sample.json"
#define CONSOLE_FILE "console.log"

/*
 * Fills an empty folder. Returns 0 once SAMPLE_FILE is written, which tells whether the sample
 * failed. Returns -1 when the failure says nothing about the cell, and the run must stop: Ctrl-C,
 * or no room for the images or the results.
 */
int sample_run(const struct sample_spec *spec, struct guard *guard, const char *folder,
	       struct fault *fault);
/* Writes the SAMPLE_FILE of a sample that could not write its own. */
int sample_write_failure(const struct sample_spec *spec, const char *folder, const char *reason,
			 struct fault *fault);
/* `fiotree-run --sample SPEC_FOLDER OUTPUT_FOLDER [DEVICE_TO_ERASE...]`, from SPEC_FOLDER on. */
int sample_run_alone(char *const *arguments, struct fault *fault);

#endif
