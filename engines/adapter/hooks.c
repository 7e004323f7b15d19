/*
 * fio runs exec_prerun after a job has prepared, and exec_postrun before its counters are read,
 * so their I/O would be charged to the job. The adapter takes both over and runs them outside.
 */
#include "engines/adapter/adapter.h"

char *take_hook(char **option)
{
	char *command = *option;

	*option = NULL;
	return command;
}

int run_hook(const char *command, const char *job_name, const char *when, struct fault *fault)
{
	char *line;
	int status;

	if (!command)
		return 0;
	if (asprintf(&line, "%s > %s.%s.txt 2>&1", command, job_name, when) < 0)
		return fault_errno(fault, "cannot run exec_%s", when);
	status = system(line); /* NOLINT(cert-env33-c): the option is a shell command */
	free(line);
	if (status)
		return fault_set(fault, EIO, "exec_%s failed; its output is in %s.%s.txt", when,
				 job_name, when);
	return 0;
}
