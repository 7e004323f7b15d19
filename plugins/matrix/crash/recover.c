/* What a machine does after a power cut: replay the log, check, and repair where that is usual. */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/crash/kinds.h"
#include "plugins/matrix/device/exclusive.h"
#include "plugins/matrix/drive/detached.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/in_machine.h"

#define EXT_FEATURES_OFFSET (1024 + 0x5c) /* s_feature_compat of the superblock */
#define EXT_HAS_JOURNAL 0x4
#define E2FSCK_REPAIRED 3 /* the highest exit status that leaves no damage */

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

struct crash_volume crash_volume_of(struct volume *volume)
{
	const char *device = volume->devices.item[0];
	const bool is_image = volume->loop_count && !strcmp(device, volume->loops->path);

	return (struct crash_volume){
		.type = target_lowest_type(volume->target),
		.device = device,
		.mount_options = volume_options(volume, volume->target->mount_options),
		.image = is_image ? path_of_descriptor(volume->loops->image) : NULL,
		.timeout = volume->target->timeout,
		.skips_checker = volume->target->commands.fsck.command && !volume->target->over,
		.in_guest = volume->target->guest ? volume : NULL,
	};
}

/* Returns the command when it has ended. `cause` says why its status is not 0. */
static struct command run_on_volume(const char *words, const struct crash_volume *volume,
				    struct fault *cause)
{
	struct command command = { .argv = words_split(words, " "),
				   .timeout = volume->timeout,
				   .status = NOT_INSTALLED };
	char *rest = copy_options(volume), *value;
	int row;

	while ((row = next_device_option(&rest, &value)) >= 0)
		if (device_options[row].flag) {
			words_add(&command.argv, device_options[row].flag);
			words_add(&command.argv, value);
		}
	words_add(&command.argv, volume->device);
	command.label = command.argv.item[0];
	if (volume->in_guest) {
		volume_run(volume->in_guest, &command, cause);
		return command;
	}
	command.argv.item[0] = program_find(command.label);
	if (!command.argv.item[0])
		fault_set(cause, ENOENT, "cannot run %s: it is not installed", command.label);
	else
		command_run(&command, cause);
	return command;
}

struct recovery {
	const struct crash_kind *kind;
	const struct crash_volume *volume;
	bool has_journal;
};

/* Fails unless the volume is unmounted everywhere. */
static int find_journal(struct recovery *recovery, struct fault *fault)
{
	const char *device = recovery->volume->device;
	int fd = open_exclusively(device, O_RDONLY, fault), status = 0;
	unsigned char features = EXT_HAS_JOURNAL;

	if (fd < 0)
		return -1;
	if (recovery->kind->magic == EXT4_SUPER_MAGIC &&
	    pread(fd, &features, 1, EXT_FEATURES_OFFSET) != 1)
		status = fault_errno(fault, "cannot read %s", device);
	recovery->has_journal = features & EXT_HAS_JOURNAL;
	close(fd);
	return status;
}

int crash_mount(struct volume *volume, struct fault *fault)
{
	if (!volume_mount(volume, volume->target->mount_options, fault))
		return 0;
	return fault->code == EIO ? UNUSABLE : -1;
}

int crash_mount_once(struct volume *volume, struct fault *fault)
{
	const int status = crash_mount(volume, fault);

	return status ? status : volume_unmount(volume, fault);
}

/* The kernel replays the log as it loads a filesystem. */
static int replay_log(void *context, struct fault *fault)
{
	struct recovery *recovery = context;
	const struct crash_volume *volume = recovery->volume;
	char *rest = copy_options(volume), *value;
	struct words options = { 0 };
	int row, root, error;

	if (find_journal(recovery, fault))
		return -1;
	if (!recovery->has_journal)
		return 0;
	if (volume->in_guest)
		return crash_mount_once(volume->in_guest, fault);
	words_add(&options, pool_printf("source=%s", volume->device));
	while ((row = next_device_option(&rest, &value)) >= 0)
		words_add(&options, pool_printf("%s=%s", device_options[row].key, value));
	root = mount_detached(volume->type, &options);
	if (root >= 0)
		return close(root) ? fault_errno(fault, "cannot unmount %s", volume->device) : 0;
	error = errno;
	fault_errno(fault, "the kernel cannot recover the %s filesystem", volume->type);
	return error == EBUSY || error == ENOMEM || error == EPERM || error == ENODEV ? -1
										      : UNUSABLE;
}

void crash_take_verdict(const struct command *checker, const struct fault *failure, int damage,
			struct crash_result *result)
{
	result->checker = pool_printf("%s", failure->text);
	if (checker->status > KILLED) {
		result->verdict = CHECKER_KILLED;
		result->checker = pool_printf("%s was killed by signal %d", checker->label,
					      checker->status - KILLED);
	} else if (checker->status == NOT_INSTALLED) {
		result->verdict = CHECKER_MISSING;
	} else if (checker->status < 0 || checker->status == CANNOT_START ||
		   (checker->status && !(checker->status & damage))) {
		result->verdict = CHECKER_FAILED;
	} else {
		result->verdict = checker->status ? CHECKER_INCONSISTENT : CHECKER_CONSISTENT;
		result->checker = checker->label;
		result->checker_output = pool_printf("%s%s", checker->out, checker->err);
	}
}

static int run_checker(const struct recovery *recovery, struct crash_result *result,
		       struct fault *fault)
{
	struct fault cause = { 0 };
	const struct command checker =
		run_on_volume(recovery->kind->check, recovery->volume, &cause);

	if (cause.code == EINTR)
		return fault_set(fault, EINTR, "%s", cause.text);
	crash_take_verdict(&checker, &cause, recovery->kind->damage_status, result);
	if (crash_has_verdict(result))
		result->checker = recovery->kind->check;
	return 0;
}

static int repair(const struct recovery *recovery, struct fault *fault)
{
	struct fault cause = { 0 };
	const struct command tool = run_on_volume(recovery->kind->repair, recovery->volume, &cause);

	if (tool.status >= 0 && tool.status <= E2FSCK_REPAIRED)
		return 0;
	if (tool.status < 0 || tool.status >= CANNOT_START)
		return fault_set(fault, cause.code, "%s", cause.text);
	fault_set(fault, EUCLEAN, "%s cannot repair the filesystem: exit status %d", tool.label,
		  tool.status);
	return UNUSABLE;
}

int crash_recover(const struct crash_volume *volume, struct crash_result *result,
		  struct fault *fault)
{
	struct recovery recovery = { crash_kind(volume->type, fault), volume, true };
	const struct call replay = { .function = replay_log,
				     .context = &recovery,
				     .size = sizeof(recovery),
				     .label = "the recovery",
				     .timeout = volume->timeout };
	struct fault refusal = { 0 };

	if (!recovery.kind)
		return -1;
	if ((volume->in_guest ? replay_log(&recovery, &refusal)
			      : call_in_child(&replay, &refusal)) < 0)
		return fault_set(fault, refusal.code, "%s", refusal.text);
	result->unordered = !recovery.has_journal;
	if (!volume->skips_checker && run_checker(&recovery, result, fault))
		return -1;
	/* The kernel's refusal is damage, even where the checker sees none. */
	if (refusal.code)
		result->verdict = CHECKER_INCONSISTENT;
	/* Without a journal, a filesystem that was not checked is not safe to mount. */
	if (recovery.kind->repair && !volume->skips_checker &&
	    (result->verdict == CHECKER_INCONSISTENT ||
	     (result->unordered && !crash_has_verdict(result))))
		return repair(&recovery, fault);
	if (!refusal.code)
		return 0;
	fault_set(fault, refusal.code, "%s", refusal.text);
	return UNUSABLE;
}
