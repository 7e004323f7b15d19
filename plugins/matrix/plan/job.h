/* fio job files: what one says, whether it stays on the target, and the text that a phase runs. */
#ifndef PLUGINS_MATRIX_PLAN_JOB_H
#define PLUGINS_MATRIX_PLAN_JOB_H

#include "core/workloads/workload.h"

#define JOB_PLACE "${FIOTREE_DIR}"
#define JOB_MAX_BYTES (1 << 20)
#define JOB_MAX_SECTIONS 256

struct job_section {
	struct words options;		 /* NAME=VALUE, the global ones first */
	size_t end;			 /* the offset in the text after its last option */
	const struct workload *workload; /* NULL for an engine that is not fiotree's */
};

struct job_file {
	const char *path;
	const char *text;
	struct job_section *sections; /* without the global ones */
	size_t section_count;
	/* Set when it is one job of a fiotree engine, which then settles and measures itself. */
	const struct workload *workload;
};

/*
 * Reads `path` and `text` as fio will, and refuses a job that points outside the target. The files
 * that it includes become part of `text`.
 */
int job_parse(struct job_file *job, struct fault *fault);
/* The same check for one NAME=VALUE that a matrix adds to jobs. */
int job_check_added(const char *option, const char *where, struct fault *fault);
/* Of several NAME=VALUE with one name, only the last, which is the one that counts. */
struct words options_last_of_each(const struct words *options);
/* The options that a section ends up with: the last of each name, with ${VARIABLE} replaced. */
struct words job_effective_options(const struct job_section *section, const struct words *added);
/* Whether fio and a shell would read the path as it is. */
bool job_can_hold_path(const char *path);
/* The path itself, or else another name for it that is good while this process lives. */
const char *job_path_alias(const char *path, struct fault *fault);
/* The text, set to work in `place`, with options appended to each job that can take them. */
char *job_compose(const struct job_file *job, const char *place, const struct words *options);

#endif
