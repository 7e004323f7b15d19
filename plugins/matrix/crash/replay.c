#include "plugins/matrix/crash/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/values.h"
#include "plugins/matrix/crash/cut.h"
#include "plugins/matrix/plan/plan.h"
#include "plugins/matrix/process/process.h"
#include "plugins/matrix/target/mounts.h"
#include "plugins/matrix/target/namespace.h"

/* Such as cut-7.img, or cut-7-2.img for the second of several. */
static const char *output_name(const struct recorded_cut *cut, size_t index, size_t count,
			       const char *extension)
{
	return pool_printf("cut-%" PRIu64 "%s.%s", cut->seed,
			   count > 1 ? pool_printf("-%zu", index + 1) : "", extension);
}

static int keep_image(const struct recording *recording, const struct recorded_cut *cut,
		      size_t index, struct fault *fault)
{
	const char *name = output_name(cut, index, recording->log_count, "img");
	const int image = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	struct image_state *blank = pool_alloc(sizeof(*blank));
	int status;

	if (image < 0)
		return fault_errno(fault, "cannot make %s", name);
	image_state_init(blank, recording->target.image_bytes);
	if (ftruncate(image, (off_t)recording->target.image_bytes))
		status = fault_errno(fault, "cannot write %s", name);
	else
		status = cut_rebuild(recording, cut, index, image, blank, fault);
	if (close(image))
		status = fault_errno(fault, "cannot write %s", name);
	if (status)
		unlink(name);
	else
		printf("image:    %s, as the cut left it\n", name);
	return status;
}

/* The copy has no owners, set-ID bits or device nodes, which would give rights on this machine. */
static void copy_entries(const char *tree, const struct root *root)
{
	struct source *source = source_open_folder(tree, DATA_REAL, root->fault);
	const struct entry top = { .type = ENTRY_FOLDER, .path = "", .implied = true };
	struct writer writer = { 0 };
	struct entry entry;
	uint64_t bytes = 0;
	int status = source ? writer_init(&writer, root, &top, &(struct writer_options){ 0 }) : -1;

	while (!status && source_next(source, &entry) > 0)
		if (entry.type != ENTRY_NODE)
			status = writer_put(&writer, source, &entry, &bytes);
	if (!status)
		writer_finish(&writer);
	if (source)
		writer_free(&writer);
	source_free(source);
}

static int keep_tree(const char *tree, const char *name, struct fault *fault)
{
	struct fault damage = { 0 };
	const struct root root = { .fd = folder_make_private(AT_FDCWD, name),
				   .label = (char *)name,
				   .fault = &damage };

	if (root.fd < 0)
		return fault_errno(fault, "cannot make %s", name);
	copy_entries(tree, &root);
	close(root.fd);
	printf("tree:     %s, as the recovery left it%s%s\n", name,
	       damage.code ? ", but only in part: " : "", damage.text);
	return 0;
}

static int keep_trees(const struct recording *recording, const struct recorded_cut *cut,
		      struct fault *fault)
{
	for (size_t i = 0; i < recording->claim_count; i++) {
		const char *name = output_name(cut, i, recording->claim_count, "done");
		const struct crash_claim *claim = &cut->claims[i];
		size_t size;
		const char *lines = crash_lines(claim, &size);

		if (keep_tree(claim->tree, output_name(cut, i, recording->claim_count, "tree"),
			      fault))
			return -1;
		if (!recording->check.command)
			continue;
		if (recording_write_file(name, lines, size, fault))
			return -1;
		printf("lines:    %s, the %zu from before the cut\n", name,
		       size ? claim->finished : 0);
	}
	return 0;
}

static void print_counts(const char *title, const struct entry_counts *counts)
{
	printf("%-9s %" PRIu64 " finished: %" PRIu64 " whole, %" PRIu64 " empty, %" PRIu64
	       " partial, %" PRIu64 " missing\n",
	       title, counts->finished, counts->whole, counts->empty, counts->partial,
	       counts->missing);
}

/* A fault makes each line safe to print. */
static void print_lines(const char *title, const char *text)
{
	char *copy = pool_printf("%s", text ? text : "");
	struct words lines;

	for (char *tab = copy; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	lines = words_split(copy, "\r\n");
	for (size_t i = 0; i < lines.count; i++) {
		struct fault line = { 0 };

		fault_set(&line, EIO, "%s", lines.item[i]);
		printf("%-9s %s\n", i ? "" : title, line.text);
	}
}

static void print_filesystem(const struct crash_result *result)
{
	const char *verdict = result->verdict == CHECKER_CONSISTENT ? "consistent" : "inconsistent";

	printf("checker:  %s: %s\n", result->checker,
	       result->verdict > CHECKER_NONE ? verdict : "no verdict");
	if (crash_cause(result) == CAUSE_TORN_SUPERBLOCK)
		printf("cause:    %s\n", crash_explain(result));
	if (result->unusable.code)
		printf("unusable: %s\n", result->unusable.text);
	if (!result->counted)
		return;
	print_counts("files:", &result->files);
	print_counts("folders:", &result->folders);
	printf("fsynced:  %" PRIu64 ", of which %" PRIu64 " lost%s%s\n", result->fsynced,
	       result->fsynced_lost, result->fsynced_lost ? "; the first: " : "",
	       result->first_lost);
}

static int print_check(const struct recording *recording, const struct recorded_cut *cut,
		       struct volume *volume, const struct crash_result *result,
		       struct fault *fault)
{
	const struct crash_claim *claim = &cut->claims[result->failed_claim];
	struct lost_operation lost;

	print_lines("check:", recording->check.command);
	print_lines("printed:", result->check_output);
	printf("verdict:  %s\n", result->check.code ? result->check.text : "the check passed");
	if (cut_find_lost(recording, cut, result, volume, &lost, fault))
		return -1;
	if (lost.number)
		printf("lost:     operation %zu of the %zu that were finished: %s\n", lost.number,
		       claim->finished, claim_line(claim, lost.number));
	if (lost.fails_before_work)
		printf("note:     the check also fails on the tree from before the work\n");
	return 0;
}

static int judge_copy(const struct recording *recording, const struct recorded_cut *cut,
		      struct volume *volume, struct fault *fault)
{
	struct crash_result result;

	if (namespace_enter(fault) || target_modelled.attach(volume, fault))
		return -1;
	volume->devices = volume->members;
	volume->folder = TARGET_POINT;
	if (cut_recover(recording, cut, volume, &result, fault) ||
	    (!result.unusable.code &&
	     (cut_show_trees(recording, volume, fault) || keep_trees(recording, cut, fault))))
		return -1;
	print_filesystem(&result);
	if (cut_check(recording, cut, volume, &result, fault) ||
	    (recording->check.command && !result.unusable.code &&
	     print_check(recording, cut, volume, &result, fault)))
		return -1;
	if (crash_cause(&result) != CAUSE_NONE)
		return 1;
	return crash_has_verdict(&result)
		       ? 0
		       : fault_set(fault, EIO, "the cut could not be checked: %s", result.checker);
}

static int prepare_guest(struct recording *recording, struct fault *fault)
{
	struct guest *guest = &recording->guest;
	struct program_paths places;

	if (!guest->settings.disk_image)
		return 0;
	if (guest_obstacle(&guest->settings))
		return fault_set(fault, ENOTSUP, "%s", guest_obstacle(&guest->settings));
	if (places_find(&places, fault))
		return -1;
	guest_add_files(guest, &places);
	recording->target.guest = guest;
	return guests_prepare(&guest, 1, fault);
}

static int replay(struct recording *recording, uint64_t seed, struct fault *fault)
{
	const struct recorded_cut cut = cut_of(recording, seed);
	const uint64_t end_ns = recording->requests.ns[recording->requests.count - 1];
	struct volume volume = { .target = &recording->target };
	int status;

	recording->target.place = ".";
	printf("moment:   %.6f s into the job, of %.6f s%s\n",
	       (double)(cut.at_ns - recording->start_ns) / 1e9,
	       (double)(end_ns - recording->start_ns) / 1e9,
	       recording->has_neighbour ? " beside a neighbour's fsyncs" : " with its unmount");
	for (size_t i = 0; i < recording->log_count; i++)
		if (keep_image(recording, &cut, i, fault))
			return -1;
	if (catch_interrupts(fault) || prepare_guest(recording, fault))
		return -1;
	status = judge_copy(recording, &cut, &volume, fault);
	return volume_drop(&volume, fault) ? -1 : status;
}

int replay_cut(char *const *arguments, struct fault *fault)
{
	struct recording recording;
	uint64_t seed;
	int status;

	if (!arguments[0] || !arguments[1] || arguments[2] || !parse_whole(arguments[1], &seed))
		return fault_set(fault, EINVAL,
				 "--replay-cut takes a sample's folder and the seed of a cut");
	status = recording_load(&recording, arguments[0], fault);
	if (!status && seed >= cut_seed_limit(&recording))
		status = fault_set(fault, EINVAL, "%s has no cut %s", arguments[0], arguments[1]);
	if (!status)
		status = replay(&recording, seed, fault);
	recording_close(&recording);
	return status;
}
