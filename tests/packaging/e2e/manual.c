/* The manual's links hold, and man pages, completion and --version say what the programs do. */
#include "tests/support/support.h"

SCRATCH_SUITE(manual);

#define HELP_OPTIONS "%s --help | grep -oE -- '--[a-z][a-z-]*' | sort -u"

static const char *const programs[] = { "fiotree-run", "fiotree-report" };

static char *complete(const char *program, const char *before, const char *word)
{
	return sh_ok(". /usr/share/bash-completion/bash_completion; . \"$BUILD/completions/%s\"; "
		     "COMP_WORDS=(%s %s '%s'); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
		     "COMP_LINE=${COMP_WORDS[*]}; COMP_POINT=${#COMP_LINE}; "
		     "_fiotree %s 2>/dev/null; printf '%%s\\n' \"${COMPREPLY[@]}\" | sort -u",
		     program, program, before, word, program);
}

Test(manual, completion_offers_every_option_of_help)
{
	for (size_t i = 0; i < 2; i++)
		cr_assert_str_eq(complete(programs[i], "", "--"), sh_ok(HELP_OPTIONS, programs[i]));
}

Test(manual, completion_offers_values)
{
	sh_ok("mkdir dest && touch deep.ini dent.txt");
	cr_assert_str_eq(complete("fiotree-report", "--format", "j"), "json\njunit");
	cr_assert_str_eq(complete("fiotree-report", "--metric", "tot"), "total");
	cr_assert_str_eq(complete("fiotree-report", "--samples", "den"), "dent.txt");
	cr_assert_str_eq(complete("fiotree-run", "--fs", "ext4,x"), "ext4,xfs");
	cr_assert_str_eq(complete("fiotree-run", "-o", "de"), "dest");
	cr_assert_str_empty(complete("fiotree-run", "--repeats", "de"));
	cr_assert_str_eq(complete("fiotree-run", "-n", "de"), "deep.ini\ndemo\ndemo-folder\ndest");
}

static void assert_page(const char *page, const char *list_words)
{
	cr_assert_str_empty(sh_ok("LC_ALL=C.UTF-8 MANWIDTH=200 man --warnings -l \"$BUILD/man/%s\" "
				  "2>&1 >page",
				  page));
	sh_ok("lexgrog \"$BUILD/man/%s\" && ! grep -F '|---' page", page);
	cr_assert_str_empty(sh_ok("words=$(%s) && for word in ${words:?}; do "
				  "grep -qF -- $word page || echo $word; done",
				  list_words),
			    "%s lacks a word of: %s", page, list_words);
}

Test(manual, each_page_renders_and_covers_its_subject)
{
	assert_page("fiotree-run.1", sh_ok("echo \"" HELP_OPTIONS "\"", programs[0]));
	assert_page("fiotree-report.1", sh_ok("echo \"" HELP_OPTIONS "\"", programs[1]));
	assert_page("fiotree-engines.7",
		    "$FIO --enghelp=libfiotree-extract.so | grep -oE '^ *tree_[a-z_]+'");
	assert_page("fiotree-matrix.5", "echo phases repeats mkfs mount sysctl only except");
}

/* An anchor is a heading in lower case, with hyphens for spaces and no other signs. */
Test(manual, every_link_leads_to_a_file_and_a_heading)
{
	write_file("links",
		   "cd \"$TOP\" || exit\n"
		   "grep -oE '\\]\\([^):]+\\)' README.md docs/*.md | tr -d '()]' |\n"
		   "while IFS=':#' read -r page file anchor; do\n"
		   "  target=$(dirname $page)/${file:-$(basename $page)}\n"
		   "  [ -f $target ] && { [ -z \"$anchor\" ] || sed -n 's/^##* //p' $target |\n"
		   "    tr 'A-Z ' a-z- | tr -cd 'a-z0-9_\\n-' | grep -qx -- $anchor; } &&\n"
		   "    echo good || echo \"$page: $file#$anchor\"\n"
		   "done | sort -u\n");
	cr_assert_str_eq(sh_ok("sh links"), "good");
}

Test(manual, both_programs_print_the_version)
{
	for (size_t i = 0; i < 2; i++)
		assert_contains(sh_ok("%s --version", programs[i]), sh_ok("cat \"$TOP/VERSION\""));
}
