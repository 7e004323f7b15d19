/* One run of `sh -c`, of which nothing outlives the job, however that ends. */
#ifndef CORE_WORKLOADS_COMMAND_SHELL_H
#define CORE_WORKLOADS_COMMAND_SHELL_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct shell {
	/* The keeper leads the process group, and kills it when `lifeline` closes. */
	pid_t keeper, child;
	int lifeline;
	int output, output_inlet; /* the pipe for stdout and stderr; reading does not block */
	int watch;		  /* readable once the child has ended; or -1 */
	int status;		  /* as from wait() */
	unsigned killed;	  /* processes that were still running after the script */
	uint64_t user_ns, system_ns;
};

#define SHELL_CLOSED                                                          \
	{                                                                     \
		.lifeline = -1, .output = -1, .output_inlet = -1, .watch = -1 \
	}

/* These return 0, or -1 with errno set. */

/* Starts the keeper. If the job is killed, it also removes the folder `litter`, unless NULL. */
int shell_open(struct shell *shell, const char *litter);
/* Runs the script in `folder`. `extra` becomes its descriptor 3, unless it is -1. */
int shell_start(struct shell *shell, const char *script, char **environment, int folder, int extra);
/* 1 if the script has ended. */
int shell_has_ended(const struct shell *shell);
/* Kills and collects what is left. `ends_strays`: also those that left the process group. */
int shell_stop(struct shell *shell, bool ends_strays);
void shell_close(struct shell *shell);

#endif
