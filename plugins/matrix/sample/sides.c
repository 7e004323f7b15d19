/* The side files of one phase: all there, and none with an error. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "core/tree/abilities.h"
#include "plugins/matrix/sample/steps.h"

/* An engine names the host whose tree it used, and the figures belong to the one that ran it. */
static void save_remote_side(const struct sample *sample, const struct attempt *attempt,
			     struct json_object *side, struct fault *fault)
{
	const struct words *hosts = &sample->spec->hosts;

	for (size_t i = 0; i < hosts->count; i++) {
		if (strcmp(string_copy_at(side, "host"),
			   phase_tree_host(sample, attempt->step, i)) != 0)
			continue;
		json_put_text(side, "host", hosts->item[i]);
		file_write_json(pool_printf("%s/%s.stats.json.host%zu.%" PRId64, sample->files,
					    attempt->stem, i + 1, integer_at(side, "job_index")),
				side, fault);
		return;
	}
}

static int save_tagged_lines(const struct sample *sample, const struct attempt *attempt,
			     const char *output, struct fault *fault)
{
	for (const char *at = output; (at = strstr(at, SIDE_TAG)) && !fault->code; at++) {
		struct json_object *side = json_tokener_parse(at + strlen(SIDE_TAG));

		save_remote_side(sample, attempt, side, fault);
		json_object_put(side);
	}
	return fault->code ? -1 : 0;
}

static struct tree_report *report_of(struct attempt *attempt, const char *tree)
{
	const size_t count = attempt->trees.count;

	for (size_t i = 0; i < count; i++)
		if (!strcmp(attempt->trees.item[i], tree))
			return &attempt->reports[i];
	words_add(&attempt->trees, tree);
	attempt->reports = pool_grow(attempt->reports, count, sizeof(*attempt->reports));
	attempt->reports[count].name = tree;
	return &attempt->reports[count];
}

static void warn_of_not_kept(struct sample *sample, unsigned not_kept)
{
	struct words names = { 0 };

	for (unsigned i = 0; keep_names[i]; i++)
		if (not_kept & 1U << i)
			words_add(&names, keep_names[i]);
	sample_warn(sample,
		    pool_printf("the target cannot keep these, so the jobs leave them out: %s",
				words_join(&names, ", ")));
}

static void take_side(struct sample *sample, struct attempt *attempt, struct json_object *side)
{
	struct tree_report *report = report_of(attempt, string_copy_at(side, "tree"));
	const uint64_t entries = (uint64_t)integer_at(side, "entries.total");

	report->entries += entries;
	report->marked += (uint64_t)integer_at(side, "marked");
	report->stopped_early |= member(side, "stopped_by") ||
				 (entries && entries == attempt->step->config.entry_limit);
	report->not_kept |= keep_parse_lost(member(side, "not_kept"));
	if (report->not_kept)
		warn_of_not_kept(sample, report->not_kept);
	if (integer_at(side, "killed_processes"))
		sample_warn(sample, KILLED_PROCESSES_WARNING);
	sample_note_settling(sample, attempt, string_at(side, "settle_note"));
}

static void read_side(struct sample *sample, struct attempt *attempt, const char *name,
		      struct fault *fault)
{
	const char *path = path_from(sample->files, name);
	struct json_object *side = file_read_json(path, fault);
	const char *tree = string_copy_at(side, "tree");

	if (member_at(side, "error") && !fault->code) {
		attempt->failed_side_file = name;
		attempt->remote_output = string_copy_at(side, "output_tail");
	}
	if (!strcmp(string_copy_at(side, "error_reason"), "command_failed"))
		sample_blame_command(sample);
	if (member_at(side, "error"))
		fault_set(fault, text_is(side, "error_reason", "unsupported") ? ENOTSUP : EIO, "%s",
			  string_copy_at(side, "error"));
	else if (!member_at(side, "work_ns") || !*tree || strchr(tree, '/'))
		fault_set(fault, EIO, "%s lacks its figures", name);
	else
		take_side(sample, attempt, side);
	json_object_put(side);
}

int sides_collect(struct sample *sample, struct attempt *attempt, const char *output,
		  struct fault *fault)
{
	const size_t hosts = sample->spec->hosts.count;
	const uint64_t expected = attempt->step->config.jobs * (hosts ? hosts : 1);

	if (hosts && save_tagged_lines(sample, attempt, output, fault))
		return -1;
	attempt->side_files =
		folder_list(sample->files, pool_printf("%s" SIDE_SUFFIX "*", attempt->stem));
	for (size_t i = 0; i < attempt->side_files.count; i++)
		read_side(sample, attempt, attempt->side_files.item[i], fault);
	if (attempt->side_files.count != expected)
		fault_set(fault, ENOENT, "%zu of %" PRIu64 " jobs reported their figures",
			  attempt->side_files.count, expected);
	return fault->code ? -1 : 0;
}
