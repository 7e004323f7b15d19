/* The syntax of matrix files. */
#include <string.h>

#include "base/values.h"
#include "tests/plugins/matrix/planning.h"

Test(matrix_file, reads_the_same_however_it_was_saved)
{
	static const char *const texts[] = {
		"[matrix]\nimage = 2G\nrepeats = 3\n[fs ext4]\ntype = ext4\nmount = sync,noatime\n",
		"\xef\xbb\xbf[matrix]\r\nimage=2g\r\nrepeats=3\r\n[fs ext4]\r\ntype=ext4\r\nmount=sync,noatime",
		"[matrix]\rimage = 2 GiB\rrepeats =\u00a03\r[fs ext4]\rtype = ext4\rmount = sync, noatime\r",
		"[MATRIX]\n\tIMAGE\t=\t2048M\n\tRepeats = 3\n  [ fs\text4 ]\n  TYPE = EXT4\n  mount = sync\n"
		"  mount = noatime\n",
		"# top\n[matrix] ; [all]\nimage = \"2GB\" ; big\nrepeats: '3' # it's few\n[fs \"ext4\"]\n"
		"type = ext4\t; \"x\"\nmount = \"sync noatime\"\n",
	};

	for (size_t i = 0; i < COUNT_OF(texts); i++) {
		const struct plan *plan = plan_of(texts[i], NULL);

		cr_assert(plan->repeats == 3 && plan->cell_count == 1, "text %zu", i);
		cr_assert(plan->cells->target.image_bytes == 2ULL << 30, "text %zu", i);
		cr_assert_str_eq(plan->cells->label, "fs=ext4");
		cr_assert_str_eq(plan->cells->target.type, "ext4");
		cr_assert_str_eq(plan->cells->target.mount_options, "sync,noatime");
	}
}

Test(matrix_file, keeps_long_lines_and_commands_whole)
{
	const char *command = pool_printf("echo %0100000d ; true # done", 7);
	const struct plan *plan =
		plan_of(pool_printf("[matrix]\ntype = ext4\nsetup = %s\n", command), NULL);

	cr_assert(!strcmp(settings_text(&plan->cells->settings, "setup", ""), command));
}

Test(matrix_file, names_the_line_and_the_cause)
{
	static const char *const cases[][2] = {
		{ "", "m.ini has no sections" },
		{ "repeats = 3\n", "m.ini:1: \"repeats\" stands before any [section]" },
		{ "[matrix]\r\n\r\nrepeat = 3\r\n", "m.ini:3: unknown key \"repeat\"" },
		{ "[matrix]\nrepeats\n", "m.ini:2: expected KEY = VALUE" },
		{ "[matrix]\nrepeats = 0\n", "m.ini:2: repeats takes a whole number" },
		{ "[matrix]\nrepeats = -1\n", "m.ini:2: repeats takes a whole number" },
		{ "[matrix]\nimage = 1,5G\n", "m.ini:2: image takes a size" },
		{ "[matrix]\nimage =\n", "m.ini:2: image has no value" },
		{ "[matrix]\nage = 99%\n", "m.ini:2: age takes a fullness" },
		{ "[matrix]\ntype = ../../bin/sh\n", "m.ini:2: type takes" },
		{ "[matrix]\nmkfs = -L \"open\n", "m.ini:2: mkfs takes words whose quotes" },
		{ "[matrix]\ntype = xfs\ntype = ext4\n",
		  "m.ini:3: type conflicts with type at m.ini:2" },
		{ "[matrix]\nimage = 1G\ndevice = /x\n", "m.ini:3: device conflicts with image" },
		{ "[fs a]\nrepeats = 3\n", "m.ini:2: repeats belongs in [matrix]" },
		{ "[fs a]\n[fs a]\n", "m.ini:2: [fs a] already stands at m.ini:1" },
		{ "[ext4]\n", "m.ini:1: a section is [matrix], [phase NAME] or [AXIS VALUE]" },
		{ "[fs a\n", "m.ini:1: a section's name must end with ]" },
		{ "[fs \033[2J]\n", "m.ini:1: the line holds a control character" },
		{ "[fs xfs]\n", "m.ini:1: fs=xfs has no type" },
		{ "[fs a]\nonly = fz=a\n", "m.ini:2: unknown axis \"fz\"" },
		{ "[fs a]\nexcept = fs=b\n", "m.ini:2: axis fs has no value \"b\"" },
		{ "[fs a]\nexcept = fs=a\n", "leave no cell" },
		{ "[fs a]\ntype = xfs\n[b c]\ntype = xfs\n",
		  "m.ini:4: type conflicts with type at m.ini:2" },
		{ "[matrix]\nphases = extrakt\n", "m.ini:2: unknown phase \"extrakt\"" },
		{ "[matrix]\nphases = read read\n", "m.ini:2: two timed phases are called read" },
		{ "[matrix]\ndirectory = /\nmount = sync\n",
		  "m.ini:3: a directory is used as it is" },
		{ "[matrix]\ndirectory = /\ncrash = yes\n",
		  "m.ini:3: a directory is used as it is" },
		{ "[matrix]\ntype = nfs\nexport = a:/b\nage = 50\n", "m.ini:4: an export is used" },
		{ "[matrix]\ntype = xfs\nhosts = a b\n", "m.ini:3: hosts needs a directory" },
		{ "[matrix]\ntype = xfs\nsysfs = /etc/passwd=1\n",
		  "m.ini:3: sysfs takes NAME=VALUE" },
		{ "[matrix]\ntype = xfs\nsysctl = ../../etc/x=1\n",
		  "m.ini:3: sysctl takes NAME=VALUE" },
		{ "[matrix]\ntype = xfs\nsource = gen:nope\n", "m.ini:3: " },
		{ "[matrix]\ntype = xfs\ncrash = read\n",
		  "m.ini:3: cutting phase read off needs a" },
		{ "[matrix]\ntype = xfs\ncrash = raed\n", "m.ini:3: crash = raed names none" },
		{ "[matrix]\ntype = xfs\nfio = directory=/home\n",
		  "m.ini:3: directory cannot be set" },
		{ "[matrix]\ntype = xfs\nphases = cycle\nsource = gen:flat\n",
		  "m.ini:4: source cannot" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_contains(refusal_of(cases[i][0]), cases[i][1]);
}

Test(matrix_file, sizes_and_times)
{
	static const char *const bad[] = { "",	     "G",      "-1G",  "1e3",
					   "4 Gigs", "1.2.3G", "0x10", "9999999T" };
	uint64_t bytes;
	double seconds;

	cr_assert(parse_size("1.5g", &bytes) && bytes == 3ULL << 29);
	cr_assert(parse_size("4096", &bytes) && bytes == 4096);
	for (size_t i = 0; i < COUNT_OF(bad); i++)
		cr_assert(!parse_size(bad[i], &bytes), "%s", bad[i]);
	cr_assert(parse_seconds("2 min", &seconds) && seconds == 120);
	cr_assert(!parse_seconds("5ms", &seconds));
}
