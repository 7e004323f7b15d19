/* One sample, run by another process from its written specification. */
#include "plugins/matrix/sample/spec.h"
#include "plugins/matrix/process/process.h"
#include "tests/support/support.h"

SCRATCH_SUITE(spec);

static struct sample_spec specify(const char *text)
{
	static struct program_paths places = { .jobs = TEST_TOP "/jobs" };
	static struct matrix matrix = { .name = "m", .path = "m.ini" };
	static struct plan plan = { .matrix = &matrix, .places = &places };
	struct fault fault = { 0 };

	matrix.text = text;
	matrix.folder = places.current = sh_ok("pwd");
	cr_assert(!matrix_parse(&matrix, &fault) && !plan_make(&plan, &fault), "%s", fault.text);
	return (struct sample_spec){ .cell = plan.cells->id,
				     .round = 7,
				     .fio = program_find(sh_ok("echo $FIO")),
				     .engines = TEST_BUILD "/lib",
				     .target = plan.cells->target,
				     .steps = plan.cells->steps,
				     .step_count = plan.phase_count,
				     .crash_step = plan.cells->crash_step };
}

Test(spec, a_written_specification_needs_nothing_of_its_writer)
{
	struct fault fault = { 0 };
	struct sample_spec spec;

	need_root();
	sh_ok("mkdir -p in/a spec out && seq 9 | split -l1 - in/a/ && tar czf in.tgz in");
	spec = specify("[matrix]\ntype = ext4\nimage = 64M\nimage_dir = .\nsource = in.tgz\n"
		       "crash = yes\n");
	cr_assert(!spec_write(&spec, "spec", &fault), "%s", fault.text);
	sh_ok("! grep -E '/proc/[0-9]' spec/spec.json && rm -r in in.tgz && mv spec 'moved: here'");
	sh_ok("fiotree-run --sample 'moved: here' out");
	cr_assert_str_eq(
		sh_ok("jq -c '[.repeat, .reason, .crash.consistent, .phases[].verified]' out/sample.json"),
		"[7,null,true,true,true,null,true]");
	cr_assert_str_eq(sh_ok("jq .entries.total out/[1-4]*.stats.json | xargs"), "11 11 11 11");
}
