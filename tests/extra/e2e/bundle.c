/* The bundles. Those for Linux are unpacked where nothing else is; FreeBSD's is only read. */
#include "tests/support/support.h"

SCRATCH_SUITE(bundle);

#define ARCHIVE(arch) TEST_BUILD "/fiotree-" FIOTREE_VERSION "-linux-" arch ".tar.gz"
#define BUNDLE "'/any where/fiotree'"
#define IN_ROOT "env -i PATH=/bin $(command -v chroot) --userspec=65534:65534 root "
#define MAIN_JOB "--repeats 1 --source gen:source,entries=200"
/* Only root sets owners, so the calls for attributes depend on the user. */
#define COUNTS \
	"jq -c '[.engine, .entries, .bytes, [.calls | del(.attributes)[].count]]' %s/samples/*/*.stats.json"

/* The root names a module for users, which a static program must not load. */
static void make_busybox_root(void)
{
	need_root();
	sh_ok("mkdir -p root/{bin,dev,etc,proc,work,'any where'} && chown 65534 root/work &&"
	      " cp /bin/busybox root/bin && chroot root /bin/busybox --install -s /bin &&"
	      " echo 'passwd: systemd files' >root/etc/nsswitch.conf &&"
	      " mount -t proc proc root/proc && touch root/dev/null &&"
	      " mount --bind /dev/null root/dev/null &&"
	      " tar -xf " ARCHIVE("x86_64") " -C 'root/any where'");
}

static void assert_counts_as_ordinary_build(const char *results)
{
	sh_ok("mkdir plain && fiotree-run --directory plain -o expected " MAIN_JOB);
	cr_assert_eq(sh_number(COUNTS " | wc -l", results), 4);
	cr_assert_str_eq(sh_ok(COUNTS, results), sh_ok(COUNTS, "expected"));
}

Test(bundle, the_main_job_needs_only_busybox_and_counts_as_the_ordinary_build)
{
	make_busybox_root();
	sh_ok(IN_ROOT BUNDLE "/bin/fiotree-run --directory /work -o /work/out " MAIN_JOB);
	assert_counts_as_ordinary_build("root/work/out");
	cr_assert_str_eq(sh_ok("ls -A root/work"), "out");
}

Test(bundle, archives_and_names_outside_ascii_work_under_its_own_fio)
{
	const char *const archives[] = { "a.zip", "a.tar.xz", "a.tar.gz" };

	make_busybox_root();
	sh_ok("mkdir t && echo x >t/größe && LC_ALL=C.UTF-8 zip -qr root/a.zip t &&"
	      " tar -cJf root/a.tar.xz t && tar -czf root/a.tar.gz --format=pax t");
	for (size_t i = 0; i < sizeof(archives) / sizeof(*archives); i++) {
		sh_ok(IN_ROOT BUNDLE "/bin/fio --name=größe --ioengine=libfiotree-extract.so"
				     " --directory=/work --tree_source=/%s --tree_name=%zu"
				     " --output-format=json --output=/work/out.json",
		      archives[i], i);
		sh_ok("diff -r t root/work/%zu/t", i);
	}
	assert_contains(sh_ok(IN_ROOT BUNDLE "/bin/fiotree-report /work/out.json"), "größe");
}

Test(bundle, as_root_it_mounts_and_cuts_the_power)
{
	need_root();
	sh_ok("tar -xf " ARCHIVE(
		"x86_64") " && env -u FIO TMPDIR=$PWD fiotree/bin/fiotree-run"
			  " --fs ext4 --repeats 1 --set image=64M --set cuts=3 -o out"
			  " --command 'echo x >f && sync f . && echo f >>$FIOTREE_DONE'"
			  " --check 'test ! -s $FIOTREE_DONE || grep -q x f'");
	cr_assert_eq(sh_number("jq .crash.cuts out/samples/*/sample.json"), 3);
}

Test(bundle, arm64_counts_as_the_ordinary_build)
{
	sh_ok("tar -xf " ARCHIVE(
		"aarch64") " && for program in $PWD/fiotree/bin/*; do"
			   " mv $program $program.arm64 && printf '#!/bin/sh\\nexec %%s %%s \"$@\"\\n'"
			   " $BUILD/conda/bin/qemu-execve-aarch64 $program.arm64 >$program &&"
			   " chmod +x $program || exit; done");
	sh_ok("mkdir work && env -u FIO fiotree/bin/fiotree-run --directory work -o out " MAIN_JOB);
	assert_counts_as_ordinary_build("out");
}

Test(bundle, freebsd_has_the_engines_and_needs_only_the_base_system)
{
	sh_ok("tar -xf " TEST_BUILD "/fiotree-" FIOTREE_VERSION "-freebsd-x86_64.tar.gz");
	cr_assert_str_eq(sh_ok("ls fiotree/bin | xargs"), "fio fiotree-report");
	cr_assert_eq(sh_number("readelf -n fiotree/bin/* | grep -c 'FreeBSD.*NT_VERSION'"), 2);
	cr_assert_str_eq(
		sh_ok("readelf -d fiotree/bin/* | sed -n 's/.*NEEDED.*\\[\\(.*\\)]/\\1/p' |"
		      " sort -u | xargs"),
		"libc.so.7 libm.so.5 libthr.so.3");
	/* The obsolete semaphores need a kernel module, and FBSD_1.8 a newer system. */
	cr_assert_str_empty(sh_ok("readelf -W --dyn-syms fiotree/bin/* |"
				  " sed -nE '/@FBSD_1.[89]|\\bsem_\\w*@FBSD_1.0/p'"));
	sh_ok("for engine in $BUILD/lib/libfiotree-*.so; do"
	      " grep -qaF ${engine##*/} fiotree/bin/fio || exit; done");
	/* A configure script that takes the target for another system leaves these out. */
	sh_ok("for call in nmount extattr_set_fd cpuset_setaffinity; do"
	      " readelf -W --dyn-syms fiotree/bin/fio | grep -w $call || exit; done");
	sh_ok("cd fiotree && diff -r $TOP/jobs share/fiotree/jobs && test -s licenses/freebsd &&"
	      " for name in fio libarchive json-c zlib xz-utils libzstd bzip2 lz4; do"
	      " grep -q \" $name=\" SOURCES && test -s licenses/$name || exit; done");
}

Test(bundle, each_is_small_and_says_where_its_source_is)
{
	const char *const archives[] = { ARCHIVE("x86_64"), ARCHIVE("aarch64") };

	for (size_t i = 0; i < sizeof(archives) / sizeof(*archives); i++) {
		cr_assert_lt(sh_number("stat -c %%s %s", archives[i]), 10000000);
		sh_ok("rm -rf fiotree && tar -xf %s && cd fiotree && test -s LICENSE &&"
		      " for name in fio libarchive util-linux json-c fuse3; do"
		      " grep -q \" $name=\" SOURCES && test -s licenses/$name || exit; done",
		      archives[i]);
	}
}
