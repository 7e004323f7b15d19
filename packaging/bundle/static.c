/* Keeps a static program from using the parts of another C library that it may find on a machine.
 */
#include <locale.h>
#include <nss.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The machine's own modules for users and hosts would be loaded into the wrong library. */
static void look_names_up_in_files(void)
{
	__nss_configure_lookup("passwd", "files");
	__nss_configure_lookup("group", "files");
	__nss_configure_lookup("hosts", "files dns");
}

/* glibc reads even C.UTF-8 from a file. The user's programs must not see this LOCPATH. */
static void load_own_locale(void)
{
	const char *theirs = getenv("LOCPATH");
	char *program = realpath("/proc/self/exe", NULL), *folder;

	if (!program)
		return;
	*strrchr(program, '/') = '\0';
	if (asprintf(&folder, "%s/../lib/locale", program) > 0) {
		if (!setenv("LOCPATH", folder, 1))
			setlocale(LC_CTYPE, "C.UTF-8");
		if (theirs ? setenv("LOCPATH", theirs, 1) : unsetenv("LOCPATH"))
			abort();
		free(folder);
	}
	free(program);
}

__attribute__((constructor(101))) static void stand_alone(void)
{
	look_names_up_in_files();
	load_own_locale();
}

/* The linker's --wrap sends newlocale() here, under these names.
 * NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
locale_t __real_newlocale(int mask, const char *name, locale_t base);
locale_t __wrap_newlocale(int mask, const char *name, locale_t base);

locale_t __wrap_newlocale(int mask, const char *name, locale_t base)
{
	if (!strcmp(name, setlocale(LC_CTYPE, NULL)))
		return duplocale(LC_GLOBAL_LOCALE);
	return __real_newlocale(mask, name, base);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */
