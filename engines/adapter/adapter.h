/* The adapter between fio and the workloads. No code outside this folder sees fio's headers. */
#ifndef ENGINES_ADAPTER_ADAPTER_H
#define ENGINES_ADAPTER_ADAPTER_H

#include "engines/job/job.h"

#include "fio.h"
#include "optgroup.h"

#define MOST_OPTIONS 64

/* Defined once for each engine. */
extern const struct workload *const this_workload;
extern struct ioengine_ops engine_ops;

/* fio only stores the tree_ options, as text; core/workloads parses them. */
struct engine_options {
	void *reserved; /* fio keeps a pointer in the first member */
	char *values[MOST_OPTIONS];
};

extern struct fio_option fio_tree_options[MOST_OPTIONS + 1];
void declare_options(void);
/* Everything but `directory`. The fault names all that is wrong. */
int read_config(struct thread_data *td, struct config *config, struct fault *fault);
/* The folder of one job of a numjobs. The caller frees it. */
char *find_directory(const struct thread_data *td, unsigned job_index);
/* Adds a line for each of fio's own options that would do nothing or falsify a number. */
void refuse_stock_options(struct thread_data *td, const struct config *config,
			  struct buffer *reasons);

/* These shorten fio's start. Call them from get_ioengine(), setup() and init(), in this order. */
void skip_cpu_clock(void);
void release_job_early(struct thread_data *td, unsigned jobs);
void await_start(struct thread_data *td);

int engine_setup(struct thread_data *td);
/* Reads the config, and says all that is wrong with the options in one message. */
bool is_refused(struct thread_data *td, struct config *config);
void pose_as_endless_file(struct thread_data *td, enum fio_ddir direction);
/* `last_lines` is what a failed command printed, or empty. */
void report_fault(struct thread_data *td, const struct fault *fault, const char *last_lines,
		  bool aloud);
void print_warning(const char *text);

enum fio_ddir direction_for(const struct config *config);
/* For status reports, until the job moves a byte; false from then on. */
bool accounts_keep_runtime(struct thread_data *td, enum fio_ddir direction);
void accounts_complete(struct thread_data *td, enum fio_ddir direction, const struct job *job);
/* For a job that went on after fio had left its I/O loop; `settle_ns` is 0 if it had no such step.
 */
void accounts_add_late_end(struct thread_data *td, enum fio_ddir direction, uint64_t settle_ns);
void steady_state_watch(struct thread_data *td, bool watch);
/* Before each step: watches only while the job does entries. */
void steady_state_follow(struct thread_data *td, struct job *job);
/* Adds lines to `text`, if the job moved no bytes. Returns 0, or -1 with errno set. */
int describe_rate(struct thread_data *td, enum fio_ddir direction, const struct job *job,
		  struct buffer *text);

/* Takes exec_prerun or exec_postrun away from fio. The caller frees it. */
char *take_hook(char **option);
/* Runs it as fio would, if there is one. `when` is "prerun" or "postrun". */
int run_hook(const char *command, const char *job_name, const char *when, struct fault *fault);

#endif
