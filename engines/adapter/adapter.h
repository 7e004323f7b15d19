/* The adapter between fio and the workloads. No code outside this folder sees fio's headers. */
#ifndef ENGINES_ADAPTER_ADAPTER_H
#define ENGINES_ADAPTER_ADAPTER_H

#include "engines/job/job.h"

#include "fio.h"
#include "optgroup.h"

struct engine_options {
	void *reserved; /* fio keeps a pointer in the first member */
	struct tree_options tree;
};

extern struct fio_option tree_option_table[];

/* Defined once for each engine. */
extern const struct workload *const this_workload;
extern struct ioengine_ops engine_ops;

static inline enum td_ddir job_direction(void)
{
	static const enum td_ddir directions[] = { TD_DDIR_READ, TD_DDIR_WRITE, TD_DDIR_TRIM };

	return directions[this_workload->direction];
}

/* Refuses, by name, any of fio's own options that would do nothing or falsify a number. */
int check_stock_options(struct thread_data *td, struct fault *fault);

/* Takes exec_prerun or exec_postrun away from fio. The caller frees it. */
char *take_hook(char **option);
/* Runs it as fio would, if there is one. `when` is "prerun" or "postrun". */
int run_hook(const char *command, const char *job_name, const char *when, struct fault *fault);

#endif
