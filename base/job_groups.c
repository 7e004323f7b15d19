#include "base/job_groups.h"

#include <string.h>

static bool is_on(const struct words *options, const char *name)
{
	return strcmp(options_find(options, name, "0"), "0") != 0;
}

static void raise_flag(struct json_object *group, const char *key, bool on)
{
	json_put(group, key, must(json_object_new_boolean(on || flag_at(group, key))));
}

void job_groups_add(struct json_object *groups, const struct words *options)
{
	const bool stonewall = is_on(options, "stonewall") || is_on(options, "wait_for_previous");
	const char *start =
		pool_printf("startdelay=%s wait_for=%s", options_find(options, "startdelay", "0"),
			    options_find(options, "wait_for", ""));
	struct json_object *group = item_at(groups, json_length(groups) - 1);

	if (!group || stonewall || is_on(options, "new_group")) {
		group = json_new_object();
		json_append(groups, group);
		json_put_text(group, "start", start);
	}
	raise_flag(group, "stonewall", stonewall);
	raise_flag(group, "grouped", is_on(options, "group_reporting"));
	raise_flag(group, "staggered", strcmp(start, string_at(group, "start")) != 0);
}
