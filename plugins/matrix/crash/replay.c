#include "plugins/matrix/crash/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/values.h"
#include "plugins/matrix/crash/recording.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/namespace.h"

static int keep_image(const struct recording *recording, uint64_t seed, size_t index,
		      struct fault *fault)
{
	const char *name = recording->target.image_count > 1
				   ? pool_printf("cut-%" PRIu64 "-%zu.img", seed, index + 1)
				   : pool_printf("cut-%" PRIu64 ".img", seed);
	const int image = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	int status;

	if (image < 0)
		return fault_errno(fault, "cannot make %s", name);
	status = recording_rebuild(recording, seed, index, image, fault);
	if (close(image))
		status = fault_errno(fault, "cannot write %s", name);
	if (status)
		unlink(name);
	else
		printf("image:    %s, as the cut left it\n", name);
	return status;
}

static void print_counts(const char *title, const struct entry_counts *counts)
{
	printf("%-9s %" PRIu64 " finished: %" PRIu64 " whole, %" PRIu64 " empty, %" PRIu64
	       " partial, %" PRIu64 " missing\n",
	       title, counts->finished, counts->whole, counts->empty, counts->partial,
	       counts->missing);
}

static void print_verdict(const struct crash_result *result)
{
	const char *verdict = result->consistent ? "consistent" : "inconsistent";

	printf("checker:  %s: %s\n", result->checker, result->checked ? verdict : "no verdict");
	if (!result->counted)
		return;
	print_counts("files:", &result->files);
	print_counts("folders:", &result->folders);
	printf("fsynced:  %" PRIu64 ", of which %" PRIu64 " lost%s%s\n", result->fsynced,
	       result->fsynced_lost, result->fsynced_lost ? "; the first: " : "",
	       result->first_lost);
}

static int judge_copy(const struct recording *recording, uint64_t seed, struct fault *fault)
{
	struct volume volume = { .target = &recording->target };
	struct crash_result result = { 0 };
	struct fault cause = { 0 };
	int status = -1;

	if (!namespace_enter(&cause) && !target_modelled.attach(&volume, &cause)) {
		volume.devices = volume.members;
		status = recording_judge(recording, seed, &volume, &result, &cause);
	}
	if (target_modelled.detach(&volume, &cause) || status < 0)
		return fault_set(fault, cause.code, "%s", cause.text);
	print_verdict(&result);
	if (status == UNUSABLE)
		printf("unusable: %s\n", cause.text);
	return result.fsynced_lost || (result.checked && !result.consistent);
}

static int replay(struct recording *recording, uint64_t seed, struct fault *fault)
{
	const uint64_t start_ns = *recording->times;

	recording->target.place = ".";
	printf("moment:   %.6f s into the job, of %.6f s with its unmount\n",
	       (double)(recording_moment(recording, seed) - start_ns) / 1e9,
	       (double)(recording->events[recording->event_count - 1] - start_ns) / 1e9);
	for (size_t i = 0; i < recording->target.image_count; i++)
		if (keep_image(recording, seed, i, fault))
			return -1;
	return catch_interrupts(fault) ? -1 : judge_copy(recording, seed, fault);
}

int replay_cut(char *const *arguments, struct fault *fault)
{
	struct recording recording;
	uint64_t seed;
	int status;

	if (!arguments[0] || !arguments[1] || arguments[2] || !parse_whole(arguments[1], &seed) ||
	    seed > UINT32_MAX)
		return fault_set(fault, EINVAL,
				 "--replay-cut takes a sample's folder and the seed of a cut");
	status = recording_load(&recording, arguments[0], fault);
	if (!status)
		status = replay(&recording, seed, fault);
	recording_close(&recording);
	return status;
}
