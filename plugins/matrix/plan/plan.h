/* Everything that a run will do, worked out before anything is written. */
#ifndef PLUGINS_MATRIX_PLAN_PLAN_H
#define PLUGINS_MATRIX_PLAN_PLAN_H

#include <limits.h>

#include "core/probe/probe.h"
#include "core/sources/source.h"
#include "plugins/matrix/drive/parameters.h"
#include "plugins/matrix/guest/guest.h"
#include "plugins/matrix/plan/job.h"
#include "plugins/matrix/plan/matrix.h"
#include "plugins/matrix/process/places.h"
#include "plugins/matrix/target/target.h"

#define PLAN_MAX_CELLS 1000
#define PLAN_MAX_COMBINATIONS 100000 /* before `only` and `except` */
#define PLAN_MAX_PHASES 64
#define CUTS_ALL UINT_MAX		 /* `cuts = all` */
#define FILESYSTEMS_FOLDER "filesystems" /* in jobs/ */
#define HOME_VARIABLE "FIOTREE_HOME"

struct phase {
	const char *name;
	struct settings settings;
	struct job_file job;
	const char *command; /* the user's lines for a shell, or NULL */
	const char *check;
	struct words inputs; /* absolute paths */
	bool is_preparation; /* its command is the `prepare` of the next phase */
	bool timed;
	bool remount; /* before it */
	bool rotate;  /* each host takes the next host's tree */
};

/* A source of entries, read once for the whole run. */
struct tree {
	const char *name;  /* an absolute path or gen:... */
	const char *alias; /* the same, as a job file can hold it */
	const char *spec;  /* the same, or the pack that stands for it */
	struct tree_summary summary;
	struct tree *next;
};

/* One phase as one cell runs it. */
struct step {
	const struct phase *phase;
	struct words options;	  /* NAME=VALUE, appended to the job */
	const struct tree *tree;  /* what it writes, rewrites or prepares, where that is known */
	struct words environment; /* NAME=VALUE from `env`, for its command and its check */
	double timeout;
	uint64_t memory_bytes; /* to touch before it is timed */
	bool verify;
	bool is_cut;	   /* by the crash pass */
	bool takes_source; /* a `source` key can replace its tree */
	bool takes_cell_source;

	/* The rest follows from the above: see step_configure(). */
	struct config *sections; /* of each job in its file; zeroed for another engine's */
	struct config config;	 /* zeroed unless the phase is one job of a fiotree engine */
	struct effects effects;
	const struct step *origin; /* that wrote the tree which it reads or works in; or NULL */
	bool prepares;		   /* its tree is missing, so tree_prepare makes it */
	bool lacks_tree;	   /* it needs a tree that no earlier step can have made */
	bool follows_opaque;	   /* a command or a job of the user's own ran since `origin` */
	bool rechecks_origin;	   /* so verification compares that tree again */
};

struct planned_cell {
	const char *id;
	const char *label;	       /* fs=ext4 mode=sync */
	const struct section **values; /* one for each axis */
	struct settings settings;      /* of [matrix] and the values, joined */
	struct target target;
	struct drive_parameters drive; /* what target.drive says */
	struct guest guest;	       /* without a source, the samples run on this machine */
	struct words wrap;	       /* the words that stand before fio */
	struct words hosts;	       /* as fio --client takes them */
	struct words tunables;	 /* PATH=VALUE, with {dev} for each device; or for sysctl(8) */
	unsigned int age;	 /* a fullness, in percent */
	const char *age_command; /* or NULL */
	unsigned int cuts;
	bool is_control;
	enum trace_level trace;
	struct step *steps;				 /* one for each phase */
	const struct step *crash_step;			 /* the first that is cut, or NULL */
	char skipped[sizeof(((struct fault *)0)->text)]; /* empty, or why it cannot be made here */
};

/* What the report shows unless it is asked for something else, as its flags take it; or NULL. */
struct table_defaults {
	const char *metric, *rows, *columns, *baseline;
};

struct plan {
	const struct matrix *matrix;
	const struct program_paths *places;
	unsigned int repeats; /* with `until`, the least number of rounds */
	double until;	      /* a share; 0 for none */
	double best;	      /* a share; 0 for none */
	double budget;	      /* in seconds; 0 for none */
	struct table_defaults layout;
	double scale;
	unsigned int precondition_passes;
	struct phase *phases;
	size_t phase_count;
	struct planned_cell *cells;
	size_t cell_count;
	struct tree *trees;
};

/* From `matrix` and `places`. Reads job files and sources, and writes nothing that has a name. */
int plan_make(struct plan *plan, struct fault *fault);
size_t plan_timed_phases(const struct plan *plan);
size_t plan_runnable_cells(const struct plan *plan);
/* Of a cell with its baseline, in one phase. */
size_t plan_comparisons(const struct plan *plan);
/* A sentence for each setting that has no effect. */
struct words plan_idle_settings(const struct plan *plan);

/* Works out the rest of a step from its phase and options. Those from `first` on are done. */
int step_configure(const struct step *first, struct step *step, struct fault *fault);
/* Its second half: `origin` and the flags. */
void step_trace_tree(const struct step *first, struct step *step);
/* The source of the tree that the step reads, if that is sure to be there in full; or NULL. */
const struct tree *step_input_tree(const struct step *step);
/* Fails with a complaint about its options, after the line of the matrix that set one of them. */
int step_blame(const struct planned_cell *cell, const struct step *step, const char *complaint,
	       struct fault *fault);
/* The value that the step's job ends up with. */
const char *step_option(const struct step *step, const char *name, const char *otherwise);

/* The stages of plan_make(), in order. */
int phases_resolve(struct plan *plan, struct fault *fault);
int cells_expand(struct plan *plan, struct fault *fault);
int layout_resolve(struct plan *plan, struct fault *fault);
int description_load(const struct plan *plan, struct planned_cell *cell, struct fault *fault);
int cell_resolve(const struct plan *plan, struct planned_cell *cell, struct fault *fault);
int description_resolve(struct planned_cell *cell, struct fault *fault);
int drive_resolve(const struct plan *plan, struct planned_cell *cell, struct fault *fault);
int steps_resolve(struct plan *plan, struct planned_cell *cell, struct fault *fault);
int layout_check_metric(const struct plan *plan, struct fault *fault);
int crash_resolve(const struct plan *plan, struct planned_cell *cell, struct fault *fault);
void guest_resolve(const struct plan *plan, struct planned_cell *cell);
int guest_check_cell(const struct plan *plan, const struct planned_cell *cell, struct fault *fault);
/* What every guest from a disk image gets, and where its bundle is looked for. */
void guest_add_files(struct guest *guest, const struct program_paths *places);
/* The matrix file's folder, as the cell's commands see it. */
const char *cell_home(const struct plan *plan, const struct planned_cell *cell);
struct hook hook_of(const struct planned_cell *cell, const char *key);
/* Whether a phase's `check` switches the cell's power cuts on. */
bool cell_runs_checks(const struct plan *plan, const struct planned_cell *cell);
int inputs_resolve(const struct plan *plan, struct phase *phase, struct fault *fault);
/* Adds the variables of each `env` among the settings. */
int environment_add(const char *home, const struct settings *settings, struct words *environment,
		    struct fault *fault);
/* Whether any of the file's jobs has the command engine. */
bool runs_commands(const struct job_file *job);
/* Fills in the step's environment, and the options that give the engine its command. */
int program_add_options(const struct plan *plan, const struct planned_cell *cell, struct step *step,
			struct fault *fault);
/* Scales a generated source, and decodes an archive. `folder` is where a relative path starts. */
const struct tree *tree_get(struct plan *plan, const char *source, const char *folder,
			    const char *where, struct fault *fault);
/* Takes an absolute path or gen:..., as it is. */
const struct tree *tree_read(struct plan *plan, const char *name, const char *where,
			     struct fault *fault);
uint64_t plan_scaled(const struct plan *plan, uint64_t count);

/* The most that the cell's trees take at one time. */
struct need {
	uint64_t bytes;
	uint64_t bytes_in_4k_blocks;
	uint64_t inodes;
};
struct need cell_need(const struct plan *plan, const struct planned_cell *cell);

#endif
