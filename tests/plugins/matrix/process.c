/* Children end on time, and take their descendants along. */
#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/process/process.h"
#include "tests/support/support.h"

SCRATCH_SUITE(process);

static struct command shell(const char *script)
{
	struct command command = { .argv = words_split("sh -c", " ") };

	words_add(&command.argv, script);
	return command;
}

Test(process, a_failure_carries_the_complaint)
{
	struct command command = shell("echo noise; echo cause >&2; echo Usage: x >&2; exit 3");
	struct fault fault = { 0 };

	cr_assert(command_run(&command, &fault) == -1);
	cr_assert_str_eq(fault.text, "sh failed with status 3: cause");
}

Test(process, nothing_outlives_a_command)
{
	static const enum descendants kinds[] = { DESCENDANTS_KILLED, DESCENDANTS_CONFINED };

	for (size_t i = 0; i < COUNT_OF(kinds); i++) {
		struct command command =
			shell("rm -f held; setsid flock lock sh -c 'touch held; sleep 600' &"
			      "until [ -e held ]; do sleep 0.01; done");
		struct fault fault = { 0 };

		command.descendants = kinds[i];
		cr_assert(!command_run(&command, &fault), "%s", fault.text);
		sh_ok("flock -n lock true");
	}
}

static int hang(__attribute__((unused)) void *context, __attribute__((unused)) struct fault *fault)
{
	return pause();
}

Test(process, a_call_that_hangs_times_out)
{
	int unused = 0;
	const struct call call = { hang, &unused, 0, "waiting", 0.1, false };
	struct fault fault = { 0 };

	cr_assert(call_in_child(&call, &fault) == -1 && fault.code == ETIMEDOUT);
	cr_assert_str_eq(fault.text, "waiting timed out after 0.1 s");
}

Test(process, texts_in_json_are_utf8)
{
	struct json_object *text = json_from_text("gr\xfc\xc3\x9f"
						  "e\xc3");

	cr_assert_str_eq(json_object_get_string(text), "gr?\xc3\x9f"
						       "e?");
	json_object_put(text);
}
