/* GNU tar and cp make the trees, so that the check is not compared with itself. */
#include <sys/resource.h>

#include "core/verify/verify.h"
#include "tests/support/support.h"

SCRATCH_SUITE(check_verify);

static const struct expected_tree from_archive = { .source = "a.tar" };
static const struct expected_tree from_origin = { .origin = "origin" };

static void make_origin(void)
{
	sh_ok("umask 022; mkdir -p origin/d/e origin/void && cd origin && seq 100000 >big &&"
	      "echo one >d/one && echo one >d/twin && ln d/one d/e/link && : >empty &&"
	      "ln -s d/one sym && mkfifo pipe && truncate -s 1M sparse && echo end >>sparse &&"
	      "tar -S --sort=name -cf ../a.tar *");
}

static void extract_and(const char *damage)
{
	sh_ok("rm -rf t outside && mkdir t && tar -C t -xpf a.tar && cd t && umask 022 && %s",
	      damage);
}

/* With a NULL `message`, asserts that the tree is as expected. */
static void assert_verdict(const struct expected_tree *expected, const char *message)
{
	struct fault fault = { 0 };

	cr_assert_eq(verify_tree("t", expected, &fault), message ? 1 : 0, "%s: %s",
		     message ? message : "equal", fault.text);
	if (message)
		assert_contains(fault.text, message);
}

Test(check_verify, names_each_kind_of_damage)
{
	static const char *const cases[][2] = {
		{ "true", NULL },
		{ "rm d/twin", "t/d/twin is missing" },
		{ "rmdir void", "t/void is missing" },
		{ "rm -r ../t", "is missing" },
		{ "touch void/.x", "t/void/.x should not be there" },
		{ "mkdir new", "t/new should not be there" },
		{ "truncate -s 5 big", "t/big has 5 bytes, not 588895" },
		{ "echo >empty", "t/empty has 1 bytes, not 0" },
		{ ": >d/twin", "t/d/twin has 0 bytes, not 4" },
		{ "printf x | dd of=big bs=1 seek=588894 conv=notrunc", "at offset 588894" },
		{ "printf x | dd of=sparse bs=1 seek=70000 conv=notrunc", "at offset 70000" },
		{ "chmod u+s big", "t/big has mode 4644, not 0644" },
		{ "chmod 700 d/e", "t/d/e has mode 0700, not 0755" },
		{ "ln -sf d/twin sym", "t/sym points to d/twin, not d/one" },
		{ "rm pipe && touch pipe", "t/pipe is a file, not a fifo" },
		{ "rm big && mkfifo big", "t/big is a fifo, not a file" },
		{ "mv d ../outside && ln -s ../outside d", "t/d is a symlink, not a folder" },
		{ "cp d/one x && mv x d/one", "is not a hard link to d/" },
		{ "ln -f d/one d/twin", "be a hard link to d/" },
		{ "ln big ../outside", "t/big has a hard link outside the tree" },
	};

	make_origin();
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		extract_and(cases[i][0]);
		assert_verdict(&from_archive, cases[i][1]);
		assert_verdict(&from_origin, cases[i][1]);
	}
}

Test(check_verify, compares_device_numbers)
{
	need_root();
	sh_ok("mkdir origin t && mknod origin/n c 1 3 && mknod t/n c 1 5");
	assert_verdict(&from_origin, "t/n is device 1:5, not 1:3");
}

Test(check_verify, expects_only_what_the_job_was_asked_for)
{
	make_origin();
	extract_and("chmod 600 big");
	assert_verdict(&(struct expected_tree){ .source = "a.tar", .ignore_modes = true }, NULL);
	extract_and("find -type f -exec truncate -s 0 {} +");
	assert_verdict(&(struct expected_tree){ .source = "a.tar", .data = DATA_NONE }, NULL);
	extract_and("rm -r d/* empty pipe sparse sym void");
	assert_verdict(&(struct expected_tree){ .source = "a.tar", .limit = 2 }, NULL);
	assert_verdict(&(struct expected_tree){ .source = "a.tar", .limit = 3 },
		       "t/d/e is missing");
	assert_verdict(&(struct expected_tree){ .source = "a.tar", .limit = 1 }, "t/d should not");
	extract_and("true");
	assert_verdict(&(struct expected_tree){ .source = "a.tar", .data = DATA_SYNTHETIC },
		       "t/big has other content");
}

Test(check_verify, an_implied_folder_may_have_any_mode)
{
	make_origin();
	sh_ok("tar -C origin -cf a.tar d/twin");
	extract_and("chmod 711 d");
	assert_verdict(&from_archive, NULL);
}

Test(check_verify, goes_deeper_than_path_max_and_the_open_file_limit)
{
	const char *descend = "perl -e 'chdir shift; for (1..600) { mkdir q(0123456789); "
			      "chdir q(0123456789) } open F, q(>), shift; print F shift'";
	struct rlimit few = { 100, 100 };

	sh_ok("mkdir origin t && %s origin leaf a && %s t leaf a", descend, descend);
	cr_assert(!setrlimit(RLIMIT_NOFILE, &few));
	assert_verdict(&from_origin, NULL);
	sh_ok("%s t more a", descend);
	assert_verdict(&from_origin, "0123456789/more should not be there");
	sh_ok("%s t leaf b", descend);
	assert_verdict(&from_origin, "0123456789/leaf has other content at offset 0");
}

Test(check_verify, leaves_the_access_times_of_files_and_folders_alone)
{
	make_origin();
	extract_and("touch -a -d @1000 . d big");
	assert_verdict(&from_archive, NULL);
	cr_assert_str_eq(sh_ok("stat -c %%X t t/d t/big | uniq"), "1000");
}

Test(check_verify, an_unreadable_source_is_no_verdict)
{
	struct fault fault = { 0 };

	sh_ok("mkdir t");
	cr_assert_eq(verify_tree("t", &from_archive, &fault), -1);
	assert_contains(fault.text, "a.tar");
}
