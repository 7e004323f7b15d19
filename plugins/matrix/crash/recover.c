/* What a machine does after a power cut: replay the log, check, and repair where that is usual. */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/pool.h"
#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/crash/kinds.h"
#include "plugins/matrix/device/exclusive.h"
#include "plugins/matrix/drive/detached.h"

#define EXT_FEATURES_OFFSET (1024 + 0x5c) /* s_feature_compat of the superblock */
#define EXT_HAS_JOURNAL 0x4
#define MAX_ARGUMENTS 10
#define E2FSCK_REPAIRED 3 /* the highest exit status that leaves no damage */

/* Returns the exit status, or -1. Its output is of no use here. */
static int run_quietly(const char *const *arguments, struct fault *fault)
{
	posix_spawn_file_actions_t actions;
	int error = posix_spawn_file_actions_init(&actions), status;
	pid_t child;

	for (int fd = 0; !error && fd <= STDERR_FILENO; fd++)
		error = posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
	if (!error)
		error = posix_spawnp(&child, arguments[0], &actions, NULL, (char **)arguments,
				     environ);
	posix_spawn_file_actions_destroy(&actions);
	errno = error;
	if (error)
		return fault_errno(fault, "cannot run %s", arguments[0]);
	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			return fault_errno(fault, "cannot wait for %s", arguments[0]);
	if (!WIFEXITED(status))
		return fault_set(fault, EINTR, "%s was killed by signal %d", arguments[0],
				 WTERMSIG(status));
	return WEXITSTATUS(status);
}

/* The mount options that name a further device, and the checkers' flags for them. */
static const struct {
	const char *key;
	const char *flag;
} device_options[] = {
	{ "logdev", "-l" },	 { "rtdev", "-r" },  { "journal_path", "-j" },
	{ "journal_dev", NULL }, { "device", NULL },
};

/* Cuts the next such option out of `options`. Returns its row, or -1 at the end. */
static int next_device_option(char **options, char **value)
{
	while ((*value = strsep(options, ","))) {
		const char *key = strsep(value, "=");

		for (size_t i = 0; *value && i < sizeof(device_options) / sizeof(*device_options);
		     i++)
			if (!strcmp(key, device_options[i].key))
				return (int)i;
	}
	return -1;
}

static char *copy_options(const struct crash_volume *volume)
{
	return pool_printf("%s", volume->mount_options ? volume->mount_options : "");
}

bool crash_options_name_a_device(const char *mount_options)
{
	char *rest = pool_printf("%s", mount_options), *value;

	return next_device_option(&rest, &value) >= 0;
}

static int run_on_volume(const char *const *command, const struct crash_volume *volume,
			 struct fault *fault)
{
	char *rest = copy_options(volume), *value;
	const char *arguments[MAX_ARGUMENTS] = { *command };
	size_t count = 1;
	int row;

	while (*++command)
		arguments[count++] = *command;
	while (count + 4 <= MAX_ARGUMENTS && (row = next_device_option(&rest, &value)) >= 0)
		if (device_options[row].flag) {
			arguments[count++] = device_options[row].flag;
			arguments[count++] = value;
		}
	arguments[count] = volume->device;
	return run_quietly(arguments, fault);
}

/* Fails unless the volume is unmounted everywhere. */
static int inspect(const struct crash_kind *kind, const char *device, struct crash_result *result,
		   struct fault *fault)
{
	int fd = open_exclusively(device, O_RDONLY, fault), state = 0;
	unsigned char features = EXT_HAS_JOURNAL;

	if (fd < 0)
		return -1;
	if (kind->magic == EXT4_SUPER_MAGIC && pread(fd, &features, 1, EXT_FEATURES_OFFSET) != 1)
		state = fault_errno(fault, "cannot read %s", device);
	result->unordered = !(features & EXT_HAS_JOURNAL);
	close(fd);
	return state;
}

/* The kernel replays the log as it loads a filesystem. */
static int replay_log(const struct crash_volume *volume, struct fault *fault)
{
	char *rest = copy_options(volume), *value;
	struct words options = { 0 };
	int row, root;

	words_add(&options, pool_printf("source=%s", volume->device));
	while ((row = next_device_option(&rest, &value)) >= 0)
		words_add(&options, pool_printf("%s=%s", device_options[row].key, value));
	root = mount_detached(volume->type, &options);
	if (root >= 0)
		return close(root) ? fault_errno(fault, "cannot unmount %s", volume->device) : 0;
	fault_errno(fault, "cannot replay the log of %s", volume->device);
	return errno == EBUSY || errno == ENOMEM || errno == EPERM || errno == ENODEV ? -1
										      : UNUSABLE;
}

static void check(const struct crash_kind *kind, const struct crash_volume *volume,
		  struct crash_result *result)
{
	struct fault cause = { 0 };
	int status = run_on_volume(kind->check, volume, &cause);
	size_t used = 0;

	if (status > 0 && !(status & kind->damage_status))
		fault_set(&cause, EIO, "%s could not check: exit status %d", kind->check[0],
			  status);
	result->checked = !cause.code;
	result->consistent = !status;
	snprintf(result->checker, sizeof(result->checker), "%.255s", cause.text);
	for (const char *const *word = kind->check; result->checked && *word; word++)
		used += (size_t)snprintf(result->checker + used, sizeof(result->checker) - used,
					 "%s%s", used ? " " : "", *word);
}

static int repair(const struct crash_kind *kind, const struct crash_volume *volume,
		  struct fault *fault)
{
	int status = run_on_volume(kind->repair, volume, fault);

	if (status <= E2FSCK_REPAIRED)
		return status < 0 ? -1 : 0;
	fault_set(fault, EUCLEAN, "%s could not repair %s: exit status %d", kind->repair[0],
		  volume->device, status);
	return UNUSABLE;
}

int crash_recover(const struct crash_volume *volume, struct crash_result *result,
		  struct fault *fault)
{
	const struct crash_kind *kind = crash_kind(volume->type, fault);
	struct fault replay = { 0 };

	if (!kind || inspect(kind, volume->device, result, fault))
		return -1;
	if (!result->unordered && replay_log(volume, &replay) < 0)
		return fault_set(fault, replay.code, "%s", replay.text);
	check(kind, volume, result);
	/* The kernel's refusal is damage, even where the checker sees none. */
	if (replay.code) {
		result->checked = true;
		result->consistent = false;
	}
	/* Without a journal, a filesystem that was not checked is not safe to count. */
	if (kind->repair[0] && (result->checked ? !result->consistent : result->unordered))
		return repair(kind, volume, fault);
	if (!replay.code)
		return 0;
	fault_set(fault, replay.code, "%s", replay.text);
	return UNUSABLE;
}
