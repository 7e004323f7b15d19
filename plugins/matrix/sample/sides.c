/* The side files of one phase: all there, and none with an error. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "plugins/matrix/sample/steps.h"

#define TAG "fiotree-stats: "

/* An engine names the host whose tree it used, and the figures belong to the one that ran it. */
static void save_remote_side(const struct sample *sample, const struct attempt *attempt,
			     struct json_object *side, struct fault *fault)
{
	const struct words *hosts = &sample->spec->hosts;

	for (size_t i = 0; i < hosts->count; i++) {
		if (strcmp(json_text(side, "/host"), phase_tree_host(sample, attempt->step, i)) !=
		    0)
			continue;
		json_put_text(side, "host", hosts->item[i]);
		file_write_json(pool_printf("%s/%s.stats.json.host%zu.%" PRId64, sample->files,
					    attempt->stem, i + 1, json_number(side, "/job_index")),
				side, fault);
		return;
	}
}

static int save_tagged_lines(const struct sample *sample, const struct attempt *attempt,
			     const char *output, struct fault *fault)
{
	for (const char *at = output; (at = strstr(at, TAG)) && !fault->code; at++) {
		struct json_object *side = json_tokener_parse(at + strlen(TAG));

		save_remote_side(sample, attempt, side, fault);
		json_object_put(side);
	}
	return fault->code ? -1 : 0;
}

static void read_side(const char *path, struct attempt *attempt, struct fault *fault)
{
	struct json_object *side = file_read_json(path, fault);
	const char *tree = json_text(side, "/tree");

	if (json_find(side, "/error"))
		fault_set(fault, EIO, "%s", json_text(side, "/error"));
	else if (!json_find(side, "/work_ns") || !*tree || strchr(tree, '/'))
		fault_set(fault, EIO, "%s lacks its figures", path);
	else if (!words_have(&attempt->trees, tree))
		words_add(&attempt->trees, tree);
	json_object_put(side);
}

int sides_collect(const struct sample *sample, struct attempt *attempt, const char *output,
		  struct fault *fault)
{
	const size_t hosts = sample->spec->hosts.count;
	const uint64_t expected = attempt->step->jobs * (hosts ? hosts : 1);

	if (hosts && save_tagged_lines(sample, attempt, output, fault))
		return -1;
	attempt->side_files =
		folder_list(sample->files, pool_printf("%s.stats.json*", attempt->stem));
	for (size_t i = 0; i < attempt->side_files.count; i++)
		read_side(path_from(sample->files, attempt->side_files.item[i]), attempt, fault);
	if (attempt->side_files.count != expected)
		fault_set(fault, ENOENT, "%zu of %" PRIu64 " jobs reported their figures",
			  attempt->side_files.count, expected);
	return fault->code ? -1 : 0;
}
