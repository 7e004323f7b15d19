/* make install, uninstall and deb, and the product as it then runs with no checkout. */
#include "tests/support/support.h"

SCRATCH_SUITE(install);

/* Other tests are running the built files, so make must leave them alone. */
#define MAKE "make -s -C \"$TOP\" BUILD=\"$BUILD\" -o all -o man -o setup "
#define STAGED "DESTDIR=\"$PWD/a stage\" PREFIX=/opt/ft"
#define BARE "env -i PATH=/usr/local/bin:/usr/bin:/bin:/usr/sbin:/sbin "

static void assert_layout(const char *prefix, const char *man_suffix)
{
	sh_ok("cd '%s' && test -x bin/fiotree-run && test -x bin/fiotree-report && "
	      "ls lib/libfiotree-{extract,copy,read,delete,spool,command}.so "
	      "share/man/{man1/fiotree-{run,report}.1,man5/fiotree-matrix.5,man7/fiotree-engines.7}%s "
	      "share/bash-completion/completions/fiotree-{run,report} && "
	      "diff -r -x rules.mk \"$TOP/jobs\" share/fiotree/jobs && "
	      "diff -r \"$TOP/plugins/phoronix\" share/fiotree/phoronix",
	      prefix, man_suffix);
}

Test(install, uninstall_takes_what_install_put_and_nothing_else)
{
	sh_ok("umask 077; " MAKE "install " STAGED);
	assert_layout("a stage/opt/ft", "");
	cr_assert_str_empty(sh_ok("find 'a stage' -mindepth 1 ! -perm -004"));
	write_file("a stage/opt/ft/share/fiotree/jobs/matrices/mine.ini", "[matrix]\n");
	sh_ok(MAKE "uninstall " STAGED);
	cr_assert_str_eq(sh_ok("find 'a stage' ! -type d"),
			 "a stage/opt/ft/share/fiotree/jobs/matrices/mine.ini");
}

/* Changes to the system stay in this test's mount namespace. */
static void use_throwaway_system(void)
{
	need_root();
	sh_ok("mkdir layers && mount -t tmpfs layers layers && "
	      "for d in /usr /etc /var/lib/dpkg /var/cache /var/log; do "
	      "mkdir -p layers$d/{up,work} && mount -t overlay overlay $d "
	      "-o lowerdir=$d,upperdir=layers$d/up,workdir=layers$d/work || exit; done");
}

static void assert_works_without_the_checkout(void)
{
	sh_ok("mount -t tmpfs none \"$BUILD\" && mount -t tmpfs none \"$TOP\" && mkdir run");
	cr_assert_eq(json_int(parse_json(sh_ok(BARE "fio --name=x --directory=run "
						    "--ioengine=libfiotree-extract.so "
						    "--tree_source=gen:source,entries=50 "
						    "--output-format=json")),
			      "/jobs/0/write/total_ios"),
		     50);
	assert_contains(sh_ok("cd run && " BARE "fiotree-run demo-folder --repeats 1 --output out"),
			"delete");
	sh_ok("umount \"$TOP\" && umount \"$BUILD\"");
}

static void need_packaged_fio(void)
{
	skip_unless(!sh("dpkg -s fio && [ $(/usr/bin/fio --version) = $(<\"$BUILD/fio/version\") ]")
			     .status,
		    "needs engines built for the distribution's fio package");
}

Test(install, an_installation_is_found_by_name)
{
	need_packaged_fio();
	use_throwaway_system();
	sh_ok(MAKE "install PREFIX=/usr/local DESTDIR=");
	assert_works_without_the_checkout();
	sh_ok(MAKE "uninstall PREFIX=/usr/local DESTDIR=");
	cr_assert_neq(sh("ldconfig -p | grep /usr/local/lib/libfiotree").status, 0);
}

static void build_deb(void)
{
	need_packaged_fio();
	sh_ok(MAKE "install DESTDIR=\"$PWD/stage\" PREFIX=/usr && "
		   "\"$TOP/packaging/make-deb\" stage 1.2 $(<\"$BUILD/fio/version\") .");
}

Test(install, the_deb_holds_the_layout_and_depends_on_the_exact_fio)
{
	char *depends;

	build_deb();
	depends = sh_ok("dpkg-deb -f fiotree_1.2_*.deb Depends");
	assert_contains(depends, sh_ok("dpkg-query -W -f 'fio (= ${Version})' fio"));
	assert_contains(depends, "libarchive");
	assert_contains(depends, "libfuse3");
	sh_ok("dpkg-deb -R *.deb root && cd root && md5sum --quiet -c DEBIAN/md5sums");
	assert_layout("root/usr", ".gz");
	cr_assert_str_eq(sh_ok("dpkg-deb -c *.deb | cut -d' ' -f2 | sort -u"), "root/root");
}

Test(install, no_deb_is_made_for_another_fio)
{
	struct outcome outcome;

	need_packaged_fio();
	outcome = sh("mkdir stage && \"$TOP/packaging/make-deb\" stage 1.2 fio-0.1 .");
	cr_assert_eq(outcome.status, 1);
	assert_contains(outcome.err, "built for fio-0.1");
}

Test(install, the_installed_deb_is_found_by_name)
{
	build_deb();
	use_throwaway_system();
	sh_ok("dpkg --no-triggers -i *.deb");
	assert_works_without_the_checkout();
	sh_ok("dpkg --no-triggers -r fiotree && test ! -e /usr/share/fiotree");
}
