/* All that one sample needs, as plain values, so that another process or kernel can run it. */
#ifndef PLUGINS_MATRIX_SAMPLE_SPEC_H
#define PLUGINS_MATRIX_SAMPLE_SPEC_H

#include "plugins/matrix/plan/plan.h"

/* A new field, here or in a target or a step, needs its row in spec.c. */
struct sample_spec {
	const char *cell; /* its id */
	unsigned int round;
	uint64_t seed;	     /* the run's */
	const char *fio;     /* an absolute path */
	const char *engines; /* their folder */
	struct target target;
	struct words wrap;     /* the words that stand before fio */
	struct words hosts;    /* as fio --client takes them */
	struct words tunables; /* PATH=VALUE; {dev} stands for each device's name */
	unsigned int age;
	const char *age_command;
	enum trace_level trace;
	struct need need;
	const struct step *steps;
	size_t step_count;
	const struct step *crash_step; /* or NULL */
	unsigned int cuts;	       /* power cuts to try in that step */
	bool compares_drive_time;      /* so the round trips to a modelled drive do not matter */
};

/* All that the plan decides. The run adds the round, the seed, fio and its own folder's name. */
struct sample_spec spec_of_cell(const struct plan *plan, const struct planned_cell *cell);
/*
 * Writes spec.json into a folder, and beside it the sources that only this process can open.
 * Those are kept, so the same folder serves the next sample of this process at no cost.
 */
int spec_write(const struct sample_spec *spec, const char *folder, struct fault *fault);
/* The folder may have been moved, or mounted elsewhere. */
int spec_read(const char *folder, struct sample_spec *spec, struct fault *fault);

#endif
