#include "plugins/matrix/sample/fio.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"

#define START_TIMEOUT 120

struct command fio_command(const char *fio, const char *engines, const struct words *wrap)
{
	const char *libraries = getenv("LD_LIBRARY_PATH");
	struct command command = { .label = "fio",
				   .timeout = START_TIMEOUT,
				   .descendants = DESCENDANTS_CONFINED };

	/* Tools such as perf and systemd-run need their PIDs to be the ones that /proc shows. */
	if (wrap && wrap->count) {
		words_add_all(&command.argv, wrap);
		command.descendants = DESCENDANTS_KILLED;
	}
	words_add(&command.argv, fio);
	words_add(&command.environment,
		  pool_printf("LD_LIBRARY_PATH=%s%s%s", engines, libraries && *libraries ? ":" : "",
			      libraries ? libraries : ""));
	return command;
}

static int check_jobs_in(struct json_object *jobs, bool must_do_io, struct fault *fault)
{
	int64_t ios = 0;

	if (!json_object_is_type(jobs, json_type_array))
		return fault_set(fault, EIO, "fio wrote no whole result");
	for (size_t i = 0; i < json_length(jobs); i++) {
		struct json_object *job = json_object_array_get_idx(jobs, i);
		int64_t error = integer_at(job, "error");

		if (error)
			return fault_set(fault, EIO, "fio's job %s failed: %s",
					 string_copy_at(job, "jobname"), strerror((int)error));
		ios += integer_at(job, "read.total_ios") + integer_at(job, "write.total_ios") +
		       integer_at(job, "trim.total_ios") + integer_at(job, "mixed.total_ios");
	}
	return ios || !must_do_io
		       ? 0
		       : fault_set(fault, EIO, "fio did no I/O, or only in jobs with stats=0");
}

int fio_check_output(const char *output, bool must_do_io, struct fault *fault)
{
	/* A message of fio's may come first, and some lack their line end. */
	const char *start = strstr(output, "{\n  \"");
	struct json_object *root = start ? json_tokener_parse(start) : NULL;
	struct json_object *jobs = member_at(root, "jobs");
	int status;

	if (strstr(output, "terminating on signal"))
		status = fault_set(fault, EIO, "a signal stopped fio");
	else if (strstr(output, "in helper thread failed"))
		status = fault_set(fault, EIO, "fio lost the thread that writes its logs");
	else
		status = check_jobs_in(jobs ? jobs : member_at(root, "client_stats"), must_do_io,
				       fault);
	json_object_put(root);
	return status;
}
