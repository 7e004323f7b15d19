#include "tests/engines/e2e/engine.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *run_prefix = "";

void prefix_runs(const char *prefix)
{
	run_prefix = prefix;
}

void drop_root(void)
{
	if (geteuid())
		return;
	/* The checkout may be closed to other users. */
	sh_ok("mkdir -p t lib; cp $BUILD/lib/*.so lib; cp $(command -v $FIO) lib/fio;"
	      "chown -R 65534:65534 .");
	prefix_runs("FIO=lib/fio; LD_LIBRARY_PATH=lib "
		    "setpriv --reuid=65534 --regid=65534 --clear-groups");
}

struct json_object *run_engine(const char *engine, const char *options)
{
	struct json_object *job = json_at(
		parse_json(sh_ok("mkdir -p t; %s " FIO_JOB " %s", run_prefix, engine, options)),
		"/jobs/0");

	cr_assert_eq(json_int(job, "/error"), 0);
	return job;
}

void assert_engine_fails(const char *engine, const char *options, const char *cause)
{
	struct outcome run = sh("mkdir -p t; %s " FIO_JOB " %s", run_prefix, engine, options);
	const char *message = strstr(run.err, "fiotree-");

	cr_assert(run.status > 0 && run.status < 128, "status %d with %s", run.status, options);
	assert_contains(run.err, cause);
	cr_assert(message && !strstr(strchrnul(message, '\n'), "\nfiotree-"),
		  "not one message:\n%s", run.err);
}

int64_t job_figure(struct json_object *job, const char *key)
{
	const char *direction = json_int(job, "/write/total_ios")  ? "write"
				: json_int(job, "/trim/total_ios") ? "trim"
								   : "read";
	char pointer[128];

	snprintf(pointer, sizeof(pointer), "/%s/%s", direction, key);
	return json_object_get_int64(json_at(job, pointer));
}

int64_t count_entries(const char *tree)
{
	return sh_number("find %s -mindepth 1 " NO_TOKEN " -printf . | wc -c", tree);
}

void assert_same_tree(const char *ours, const char *theirs)
{
	sh_ok("list() { cd \"$1\" && find . -mindepth 1 " NO_TOKEN
	      " -printf '%%p %%y %%m %%U %%G %%T@ %%n %%l\\n'"
	      " '(' -type f -execdir cksum {} + -o -type b,c -exec stat -c '%%n %%t %%T' {} + ')' |"
	      " LC_ALL=C sort; }; export PATH=/usr/bin:/bin;"
	      "(list %s) >ours.list && (list %s) >theirs.list && test -s ours.list &&"
	      "diff -a ours.list theirs.list",
	      ours, theirs);
}
