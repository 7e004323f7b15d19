/* The verdict on one cut: recover, mount, count, and run the user's check. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "plugins/matrix/crash/cut.h"
#include "plugins/matrix/crash/kinds.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/in_machine.h"
#include "plugins/matrix/target/modelled.h"

#define LINE_BYTES_SHOWN 200

static int restore_drives(const struct recording *recording, const struct recorded_cut *cut,
			  struct volume *volume, struct crash_result *result, struct fault *fault)
{
	const struct crash_kind *kind =
		crash_kind(crash_volume_of(volume).type, &(struct fault){ 0 });

	for (size_t i = 0; i < recording->log_count; i++) {
		const struct modelled_drive *one = &volume->drives->item[i];
		const int image = one->image.image;

		if (block_device_forget(volume->members.item[i], fault) ||
		    cut_rebuild(recording, cut, i, image, drive_image_state(&one->drive), fault) ||
		    block_device_forget(volume->members.item[i], fault))
			return -1;
		result->has_torn_superblock |=
			kind && recording->drive.sector < kind->superblock_size &&
			log_is_torn(&recording->logs[i], image, kind->superblock_offset,
				    kind->superblock_size);
	}
	return 0;
}

/*
 * A described filesystem recovers as it is mounted, or else refuses until fsck_command has run, as
 * at boot. Damage below a stack stays the verdict.
 */
static int run_fsck_command(struct volume *volume, struct crash_result *result, struct fault *fault)
{
	struct fault refusal = { 0 }, failure = { 0 };
	struct crash_result own = *result;
	struct command checker;

	if (crash_mount_once(volume, &refusal) < 0)
		return fault_set(fault, refusal.code, "%s", refusal.text);
	if (volume_run_fsck(volume, &checker, &failure, fault))
		return -1;
	crash_take_verdict(&checker, &failure, ~0, &own);
	if (own.verdict == CHECKER_INCONSISTENT || result->verdict == CHECKER_NONE ||
	    result->verdict == CHECKER_CONSISTENT)
		*result = own;
	return 0;
}

struct counted_trees {
	const struct crash_claim *claims;
	size_t count;
	struct crash_result result;
};

/* Damage can reach the tree that a copy is compared with. */
static int count_in_child(void *context, struct fault *fault)
{
	struct counted_trees *trees = context;

	for (size_t i = 0; i < trees->count; i++)
		if (trees->claims[i].is_counted &&
		    crash_count(&trees->claims[i], &trees->result, fault))
			return trees->result.verdict == CHECKER_INCONSISTENT ? UNUSABLE : -1;
	return 0;
}

int cut_show_trees(const struct recording *recording, struct volume *volume, struct fault *fault)
{
	struct words trees = { 0 };

	for (size_t i = 0; i < recording->claim_count; i++) {
		words_add(&trees, recording->claims[i].tree);
		if (recording->claims[i].expected.origin)
			words_add(&trees, recording->claims[i].expected.origin);
	}
	return volume_show_trees(volume, &trees, fault);
}

static int mount_and_count(const struct recording *recording, const struct recorded_cut *cut,
			   struct volume *volume, struct crash_result *result, struct fault *fault)
{
	struct counted_trees trees = { cut->claims, recording->claim_count, *result };
	const struct call count = { .function = count_in_child,
				    .context = &trees,
				    .size = sizeof(trees),
				    .label = "counting the entries",
				    .timeout = volume->target->timeout };
	int status = crash_mount(volume, fault);

	if (status || !cut->claims->is_counted)
		return status;
	if (cut_show_trees(recording, volume, fault))
		return fault->code == EIO && result->verdict == CHECKER_INCONSISTENT ? UNUSABLE
										     : -1;
	status = call_in_child(&count, fault);
	*result = trees.result;
	return status;
}

int cut_recover(const struct recording *recording, const struct recorded_cut *cut,
		struct volume *volume, struct crash_result *result, struct fault *fault)
{
	const struct crash_volume lowest = crash_volume_of(volume);
	struct fault cause = { 0 };
	int status = 0;

	*result = (struct crash_result){ .verdict = CHECKER_NONE, .checker = "no fsck_command" };
	if (restore_drives(recording, cut, volume, result, fault))
		return -1;
	if (!crash_unsupported(lowest.type))
		status = crash_recover(&lowest, result, &cause);
	if (!status && volume->target->commands.fsck.command)
		status = run_fsck_command(volume, result, &cause);
	if (!status)
		status = mount_and_count(recording, cut, volume, result, &cause);
	if (status < 0)
		return fault_set(fault, cause.code, "%s", cause.text);
	if (status == UNUSABLE) {
		result->unusable = cause;
		result->verdict = CHECKER_INCONSISTENT;
	}
	return 0;
}

int cut_check(const struct recording *recording, const struct recorded_cut *cut,
	      struct volume *volume, struct crash_result *result, struct fault *fault)
{
	if (!result->unusable.code && crash_check(volume, &recording->check, cut->claims,
						  recording->claim_count, result, fault))
		return -1;
	return volume_unmount(volume, fault);
}

int cut_judge(const struct recording *recording, const struct recorded_cut *cut,
	      struct volume *volume, struct crash_result *result, struct fault *fault)
{
	if (cut_recover(recording, cut, volume, result, fault))
		return -1;
	return cut_check(recording, cut, volume, result, fault);
}

/* A check may change the tree, so each run gets the cut anew. Returns 1 if it passes, 0 or -1. */
static int passes_with(const struct recording *recording, struct recorded_cut cut, size_t tree,
		       size_t lines, struct volume *volume, struct fault *fault)
{
	struct recording one_tree = *recording;
	struct crash_claim claim = cut.claims[tree];
	struct crash_result result;

	one_tree.claim_count = 1;
	claim.finished = lines;
	claim.is_counted = false;
	cut.claims = &claim;
	if (cut_judge(&one_tree, &cut, volume, &result, fault))
		return -1;
	return !result.check.code && !result.unusable.code;
}

/*
 * Most checks pass with any lines up to the first that was lost. One that also limits what may be
 * there passes only with about as many as survived, so the last few are tried too.
 */
static int find_first_lost(const struct recording *recording, const struct recorded_cut *cut,
			   size_t tree, struct volume *volume, size_t *number, struct fault *fault)
{
	size_t passing = 0, failing = cut->claims[tree].finished;
	const size_t tries[] = { failing - 1, 0, failing - 2 };
	int passes = 0;

	for (size_t i = 0; i < COUNT_OF(tries) && i < cut->claims[tree].finished && !passes; i++) {
		passing = tries[i];
		passes = passes_with(recording, *cut, tree, passing, volume, fault);
		if (!passes && passing)
			failing = passing;
	}
	if (passes <= 0)
		return passes;
	while (passing + 1 < failing) {
		const size_t middle = passing + (failing - passing) / 2;

		passes = passes_with(recording, *cut, tree, middle, volume, fault);
		if (passes < 0)
			return -1;
		*(passes ? &passing : &failing) = middle;
	}
	*number = failing;
	return 0;
}

int cut_find_lost(const struct recording *recording, const struct recorded_cut *cut,
		  const struct crash_result *result, struct volume *volume,
		  struct lost_operation *lost, struct fault *fault)
{
	const size_t tree = result->failed_claim;
	struct recorded_cut at_start = *cut;
	int passes;

	*lost = (struct lost_operation){ 0 };
	if (crash_cause(result) != CAUSE_CHECK_FAILED)
		return 0;
	if (claim_line(&cut->claims[tree], 1) &&
	    find_first_lost(recording, cut, tree, volume, &lost->number, fault))
		return -1;
	if (lost->number || !recording->log_count)
		return 0;
	at_start.at_ns = recording->start_ns;
	at_start.survivors = SURVIVORS_ALL;
	passes = passes_with(recording, at_start, tree, 0, volume, fault);
	lost->fails_before_work = !passes;
	return passes < 0 ? -1 : 0;
}

const char *claim_line(const struct crash_claim *claim, size_t number)
{
	const struct finished_operation *operation =
		number && number <= claim->finished ? &claim->operations[number - 1] : NULL;
	struct fault printable = { 0 };
	size_t size;

	if (!operation || !operation->line)
		return NULL;
	size = operation->line_size - 1;
	fault_set(&printable, EIO, "%.*s", size < LINE_BYTES_SHOWN ? (int)size : LINE_BYTES_SHOWN,
		  operation->line);
	return pool_printf("%s", printable.text);
}

enum crash_cause crash_cause(const struct crash_result *result)
{
	const bool is_inconsistent = result->verdict == CHECKER_INCONSISTENT;

	if (is_inconsistent && result->has_torn_superblock)
		return CAUSE_TORN_SUPERBLOCK;
	if (result->unusable.code)
		return CAUSE_UNMOUNTABLE;
	if (result->check.code)
		return result->check.code == ETIMEDOUT ? CAUSE_CHECK_HUNG : CAUSE_CHECK_FAILED;
	if (result->fsynced_lost)
		return CAUSE_FSYNCED_LOST;
	if (is_inconsistent)
		return result->unordered ? CAUSE_NEEDS_REPAIR : CAUSE_INCONSISTENT;
	return CAUSE_NONE;
}

const char *crash_explain(const struct crash_result *result)
{
	switch (crash_cause(result)) {
	case CAUSE_TORN_SUPERBLOCK:
		return "the cut tore the superblock, which the filesystem expects a drive to write whole";
	case CAUSE_UNMOUNTABLE:
		return pool_printf("%s", result->unusable.text);
	case CAUSE_CHECK_HUNG:
	case CAUSE_CHECK_FAILED:
		return pool_printf("%s", result->check.text);
	case CAUSE_FSYNCED_LOST:
		return pool_printf("%s", result->first_lost);
	case CAUSE_INCONSISTENT:
		return pool_printf("%s found damage after the recovery", result->checker);
	case CAUSE_NEEDS_REPAIR:
		return pool_printf("%s found damage, which needed a repair", result->checker);
	default:
		return NULL;
	}
}
