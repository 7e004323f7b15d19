#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/mounts.h"

struct judging {
	const struct crash_volume *volume;
	const struct crash_claim *claim;
	struct crash_result result;
};

static int judge_in_child(void *context, struct fault *fault)
{
	struct judging *judging = context;
	const struct crash_volume *volume = judging->volume;
	struct crash_result *result = &judging->result;
	int status = crash_recover(volume, result, fault);

	if (status)
		return status;
	if (mount_filesystem(volume->device, TARGET_POINT, volume->type, volume->mount_options,
			     fault))
		return UNUSABLE;
	/* Damage can reach the tree that a copy is compared with. */
	if (crash_count(judging->claim, result, fault))
		status = result->checked && !result->consistent ? UNUSABLE : -1;
	return unmount(TARGET_POINT, fault) ? -1 : status;
}

int crash_judge(const struct crash_volume *volume, const struct crash_claim *claim, double timeout,
		struct crash_result *result, struct fault *fault)
{
	struct judging judging = { .volume = volume, .claim = claim };
	const struct call call = { .function = judge_in_child,
				   .context = &judging,
				   .size = sizeof(judging),
				   .label = "the crash check",
				   .timeout = timeout };
	const int status = call_in_child(&call, fault);

	if (status < 0)
		mount_detach(TARGET_POINT);
	*result = judging.result;
	if (status == UNUSABLE) {
		result->checked = true;
		result->consistent = false;
	}
	return status;
}
