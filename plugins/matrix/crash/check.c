/* Runs the user's check in a tree, with the lines that the program had written by then. */
#include <errno.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "plugins/matrix/crash/recording.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/in_machine.h"

#define LINES_FOLDER STATE_FOLDER "/check"
#define LINES_FILE LINES_FOLDER "/done"

const char *crash_lines(const struct crash_claim *claim, size_t *size)
{
	char *lines, *end;

	*size = 0;
	for (size_t i = 0; i < claim->finished; i++)
		*size += claim->operations[i].line_size;
	end = lines = pool_alloc(*size + 1);
	for (size_t i = 0; *size && i < claim->finished; i++)
		end = mempcpy(end, claim->operations[i].line, claim->operations[i].line_size);
	return lines;
}

/* The file lies in the run's own mount namespace, where a check can read it as any user. */
static int offer_lines(const struct crash_claim *claim, struct fault *fault)
{
	static bool has_folder;
	size_t size;
	const char *lines = crash_lines(claim, &size);

	if (!has_folder && ((mkdir(LINES_FOLDER, 0755) && errno != EEXIST) ||
			    mount("fiotree", LINES_FOLDER, "tmpfs", 0, "mode=755")))
		return fault_errno(fault, "cannot mount %s", LINES_FOLDER);
	has_folder = true;
	if (unlink(LINES_FILE) && errno != ENOENT)
		return fault_errno(fault, "cannot remove %s", LINES_FILE);
	if (recording_write_file(LINES_FILE, lines, size, fault))
		return -1;
	return chmod(LINES_FILE, 0644) ? fault_errno(fault, "cannot share %s", LINES_FILE) : 0;
}

static int check_tree(struct volume *volume, const struct crash_check *check,
		      const struct crash_claim *claim, struct crash_result *result,
		      struct fault *fault)
{
	struct command command = { .argv = words_split("/bin/sh -c", " "),
				   .folder = claim->tree,
				   .label = "the check",
				   .timeout = check->timeout };
	struct fault failure = { 0 };

	words_add(&command.argv, check->command);
	words_add_all(&command.environment, &check->environment);
	words_add(&command.environment, volume->target->guest
						? "FIOTREE_DONE=" GUEST_HOST_FILES LINES_FILE
						: "FIOTREE_DONE=" LINES_FILE);
	if (offer_lines(claim, fault))
		return -1;
	if (claim->finished && claim->operations->line)
		result->lines_checked += claim->finished;
	volume_run_errand(volume, (struct errand){ &command, .files = words_split(LINES_FILE, "") },
			  &failure);
	if (command.status < 0 && failure.code != ETIMEDOUT)
		return fault_set(fault, failure.code, "%s", failure.text);
	result->check_output = pool_printf("%s%s", command.out, command.err);
	if (command.status == CANNOT_START && !*result->check_output)
		fault_set(&result->check, EIO, "the check cannot enter the tree");
	else if (command.status > 0)
		fault_set(&result->check, EIO, "the check failed with status %d", command.status);
	else
		result->check = failure;
	return 0;
}

int crash_check(struct volume *volume, const struct crash_check *check,
		const struct crash_claim *claims, size_t count, struct crash_result *result,
		struct fault *fault)
{
	for (size_t i = 0; check->command && i < count && !result->check.code; i++) {
		result->failed_claim = i;
		if (check_tree(volume, check, &claims[i], result, fault))
			return -1;
	}
	return 0;
}
