/* A sample while it runs: what the files of this folder share. */
#ifndef PLUGINS_MATRIX_SAMPLE_STEPS_H
#define PLUGINS_MATRIX_SAMPLE_STEPS_H

#include "base/files.h"
#include "plugins/matrix/plan/history.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/load.h"
#include "plugins/matrix/sample/sample.h"
#include "plugins/matrix/target/volume.h"

#define FIO_OUTPUT_MAX_BYTES (1 << 30)
#define OUTPUT_SUFFIX ".output"
#define SIDE_SUFFIX ".stats.json"

struct sample {
	const struct sample_spec *spec;
	const char *files; /* the folder that its files go to */
	struct volume volume;
	struct history trees;
	struct json_object *record; /* sample.json */
	struct words warnings;
	struct words minor_warnings; /* those of them that cannot change a decision */
	bool may_stay_warm;	     /* the last unmount may have left the filesystem up */
	bool has_filled_image_dir;
	const char
		*skipped[PLAN_MAX_PHASES * 2]; /* for each step, NULL or why it cannot run here */
};

/* One run of one phase's job. */
struct attempt {
	const struct step *step;
	const char *stem;	/* of its files' names */
	const char *settle;	/* the value of tree_settle */
	uint64_t stop_after;	/* entries; 0 for all */
	const char *times_file; /* for tree_times, in a run for power cuts; or NULL */
	const char *setup_file; /* for tree_setup_from; or NULL */
	/* Filled in by phase_run(). */
	const char *job_file;
	const char *fio_output;
	struct words side_files;
	const char *failed_side_file; /* the first that holds an error, or NULL */
	const char *remote_output;    /* the last lines of its command, as a server sends them */
	struct words other_files;     /* such as fio's logs */
	struct words trees;	      /* with their suffixes */
	struct tree_report *reports;  /* one for each of `trees` */
	uint64_t wall_ns;	      /* of all of fio */
	struct load load;
	double daemon_cpu_ns; /* of the filesystem; or NAN */
};

void sample_warn(struct sample *sample, const char *sentence);
void sample_warn_minor(struct sample *sample, const char *sentence);
/* Takes the `settle_note` of a side file, or NULL. */
void sample_note_settling(struct sample *sample, const struct attempt *attempt, const char *note);
/* A new filesystem, aged if the cell says so, and mounted. */
int sample_prepare(struct sample *sample, struct fault *fault);
/* The part of it for a cell with `age`. It leaves the volume unmounted. */
int ageing_make_volume(struct sample *sample, struct fault *fault);
const char *sample_skips(const struct sample *sample, const struct step *step);
/* Whether the mount stays after this step. */
bool sample_keeps_mount(const struct sample *sample, const struct step *step);

/* The FIOTREE_ variables; and those with the step's `env`, which fio itself must not see. */
struct words sample_environment(const struct sample *sample);
struct words step_environment(const struct sample *sample, const struct step *step);
/* Before phase_run(): does on an earlier mount whatever would warm the cache. */
int phase_cool(struct sample *sample, struct attempt *attempt, bool *is_cold, struct fault *fault);
/* Mounts if need be, runs the job, and unmounts if that is how it settles. */
int phase_run(struct sample *sample, struct attempt *attempt, struct fault *fault);
/* Its parts, which a job of another engine needs too. `exit` tells how fio ended. */
struct command phase_command(const struct sample *sample, const struct step *step,
			     const struct words *wrap);
void phase_begin(const struct sample *sample, struct attempt *attempt);
int phase_run_fio(struct attempt *attempt, struct command *command, struct fault *exit);
void phase_end(struct sample *sample, struct attempt *attempt);
int phase_judge(struct sample *sample, struct attempt *attempt, const struct command *command,
		const struct fault *exit, struct fault *fault);
int phase_add_job_file(const struct sample *sample, struct attempt *attempt, const char *name,
		       const struct words *options, struct command *command, struct fault *fault);
int guest_job_run(struct sample *sample, struct attempt *attempt, struct command *command,
		  struct words *options, struct fault *fault);
int foreign_run(struct sample *sample, struct attempt *attempt, struct command *command,
		struct fault *fault);

/* The label in the names of the trees that a host uses in this step. */
const char *phase_tree_host(const struct sample *sample, const struct step *step, size_t host);
/* 0 when the trees are as they should be; 1 when the job leaves nothing to check; or -1. */
int phase_verify(struct sample *sample, const struct attempt *attempt, struct fault *fault);
/* What the tree called `tree` should be, if the step that has just run did all its work. */
struct expected_tree phase_expects(const struct sample *sample, const struct step *step,
				   const char *tree);

/* The names in the sample's folder that are not among `earlier`. */
struct words files_since(const struct sample *sample, const struct words *earlier);
/* Gives the new files names of this phase's own, and hides the secrets in the runner's. */
int files_put_away(const struct sample *sample, struct attempt *attempt,
		   const struct words *earlier, struct fault *fault);

/* Keeps the end of what a command printed, under that name in the sample's folder. */
int sample_save_output(const struct sample *sample, const char *name, const char *text,
		       struct fault *fault);
/* Puts that file's last lines into the record, and returns the very last, or NULL. */
const char *sample_record_tail(struct sample *sample, const char *name);
/* The same for a phase that failed. Returns what to add to the reason, which may be nothing. */
const char *sample_quote_output(struct sample *sample, const struct attempt *attempt);
/* Records that the failure is the command's own, not a timeout's or the filesystem's. */
void sample_blame_command(struct sample *sample);

/* Reads the side files, or takes them out of a client's output. Fails if a job did. */
int sides_collect(struct sample *sample, struct attempt *attempt, const char *output,
		  struct fault *fault);

/* On a volume of its own, off the clock. Sets the record's `crash`. */
int crash_pass(struct sample *sample, struct fault *fault);

#endif
