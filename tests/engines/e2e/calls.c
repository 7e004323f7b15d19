/* System calls for each entry, counted by strace. They are exact, where times are not. */
#include "tests/engines/e2e/engine.h"

SCRATCH_SUITE(calls);

#define FILES 300
#define FOLDERS 30
#define TREE "--tree_source=gen:spool,entries=300,per_folder=10,size=25000 "

static void trace(const char *engine, const char *options)
{
	prefix_runs("strace -f -y -s 0 -o trace");
	run_engine(engine, options);
}

/*
 * Calls whose first argument is a descriptor below a tree's root, or that name something there.
 * The trial of what the target can keep is off the clock.
 */
static int64_t calls(const char *names)
{
	return sh_number(
		"grep -v /.fiotree- trace | grep -cE '^[0-9]+ +(%s)\\([0-9]+<[^>]*/t/[a-z]+(/|>, \"group)' || true",
		names);
}

LinuxTest(calls, each_engine_makes_the_calls_it_needs_and_no_more)
{
	trace("extract", TREE "--tree_preserve=mode,times,owner");
	/* open, write, times, owner, mode, close; a folder has mkdir in place of write. */
	cr_assert_eq(calls("\\w+"), 6 * (FILES + FOLDERS));
	trace("copy", "--tree_from=fiotree --tree_name=copy --tree_preserve=mode,times,owner");
	cr_assert_eq(calls("\\w+"), (6 + 4) * FILES + (6 + 5) * FOLDERS);
	trace("read", "");
	/* open, stat, read, close; a folder has two readdirs in place of read. */
	cr_assert_eq(calls("\\w+"), 4 * FILES + 5 * FOLDERS);
	trace("read", "--tree_data=none");
	cr_assert_eq(calls("\\w+"), FILES + 5 * FOLDERS);
	trace("delete", "");
	cr_assert_eq(calls("\\w+"), FILES + 5 * FOLDERS);
	trace("spool", "--tree_files=300 --tree_files_per_folder=10");
	cr_assert_eq(calls("\\w+"), 3 * FILES + 4 * FOLDERS);
}

LinuxTest(calls, the_side_file_counts_what_strace_counts)
{
	struct json_object *side;

	trace("extract", TREE "--bs=10k --tree_fsync=file --tree_stats=side.json");
	side = read_json("side.json");
	cr_assert_eq(calls("write"), 3 * FILES);
	cr_assert_eq(calls("fsync"), FILES);
	cr_assert_eq(json_int(side, "/calls/write/count"), calls("write"));
	cr_assert_eq(json_int(side, "/calls/fsync/count"), calls("fsync"));
	cr_assert_eq(json_int(side, "/calls/mkdir/count"), calls("mkdirat"));
	cr_assert_eq(json_int(side, "/calls/create/count"), calls("openat"));
	cr_assert_eq(json_int(side, "/calls/close/count"), calls("close"));
	cr_assert_eq(json_int(side, "/calls/attributes/count"), calls("utimensat|fchown|fchmod"));
	cr_assert_leq(sh_number("jq '[.calls[].total_ns] | add' side.json"),
		      json_int(side, "/work_ns"));
}

Test(calls, fsync_dir_syncs_the_parent_after_each_entry)
{
	trace("extract", TREE "--tree_fsync=all");
	cr_assert_eq(sh_number("grep -c ' fsync(.*/t/fiotree' trace"), 2 * FILES + FOLDERS);
	trace("delete", "--tree_fsync=dir");
	cr_assert_eq(sh_number("grep -c ' fsync(.*/t/fiotree' trace"), FILES + FOLDERS);
}
