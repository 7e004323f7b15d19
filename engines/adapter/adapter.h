/* The adapter between fio and the workloads. No code outside this folder sees fio's headers. */
#ifndef ENGINES_ADAPTER_ADAPTER_H
#define ENGINES_ADAPTER_ADAPTER_H

#include "engines/job/job.h"

#include "fio.h"
#include "optgroup.h"

#define MOST_OPTIONS 64

/* fio only stores the tree_ options, as text; core/workloads parses them. */
struct engine_options {
	void *reserved; /* fio keeps a pointer in the first member */
	char *values[MOST_OPTIONS];
};

extern struct fio_option fio_tree_options[MOST_OPTIONS + 1];
void declare_options(void);
/* Everything but `directory`. The fault names all that is wrong. */
int read_config(struct thread_data *td, struct config *config, struct fault *fault);

/* Defined once for each engine. */
extern const struct workload *const this_workload;
extern struct ioengine_ops engine_ops;

static inline enum td_ddir job_direction(void)
{
	static const enum td_ddir directions[] = { TD_DDIR_READ, TD_DDIR_WRITE, TD_DDIR_TRIM };

	return directions[this_workload->direction];
}

static inline enum fio_ddir entry_direction(void)
{
	static const enum fio_ddir directions[] = { DDIR_READ, DDIR_WRITE, DDIR_TRIM };

	return directions[this_workload->direction];
}

/* Refuses, by name, any of fio's own options that would do nothing or falsify a number. */
int check_stock_options(struct thread_data *td, struct fault *fault);

/* Takes exec_prerun or exec_postrun away from fio. The caller frees it. */
char *take_hook(char **option);
/* Runs it as fio would, if there is one. `when` is "prerun" or "postrun". */
int run_hook(const char *command, const char *job_name, const char *when, struct fault *fault);

#endif
