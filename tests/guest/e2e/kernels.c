/* The `kernel` key, with the distribution's kernel in each of the forms that it takes. */
#include "tests/plugins/matrix/e2e/running.h"
#include "tests/support/loop.h"

SCRATCH_SUITE(kernels);

#define DEBIAN TEST_BUILD "/debian"
#define GUEST ONE_PHASE "type = ext4\nimage = 64M\n"
#define EMULATED GUEST "kernel = " DEBIAN "/kernel\naccel = emulate\n"

/* What `make` leaves of a kernel with few modules. */
static void make_build_tree(void)
{
	sh_ok("k=" DEBIAN "/kernel t='a tree, built'; mkdir -p \"$t/arch/x86/boot\" && cd \"$t\" &&"
	      " cp $k/boot/vmlinuz-* arch/x86/boot/bzImage && cp $k/boot/config-* .config &&"
	      " modprobe -d $k -S $(ls $k/lib/modules) -C /dev/null --show-depends -a"
	      "   virtio_pci virtio_blk 9pnet_virtio 9p ext4 crc32c_generic |"
	      " awk '$1 == \"insmod\" && !seen[$2]++ { print $2 }' | while read -r file; do"
	      "   name=${file#*/modules/*/kernel/}; name=${name%%%%.ko*};"
	      "   mkdir -p ${name%%/*} && xzcat -f $file >$name.ko && echo $name.o || exit;"
	      " done >modules.order");
}

static void assert_no_guest_left(void)
{
	assert_nothing_left();
	sh_ok(AWAIT("! ls -d fiotree-guest.*"));
}

/* The tree has no overlayfs, so its guest's root is read-only. */
Test(kernels, a_package_and_a_build_tree_stand_in_one_table)
{
	const char *release = sh_ok("ls " DEBIAN "/kernel/lib/modules");

	make_build_tree();
	run_matrix(GUEST "memory = 400m\n[kernel package]\nkernel = " DEBIAN "/kernel.deb\n"
			 "crash = yes\nfio = tree_fsync=file\n"
			 "[kernel tree]\nkernel = a tree, built\ncpus = 2\n",
		   ">table", 0);
	assert_jq(".guest.kernel", ALL_SAMPLES, sh_ok("echo %s %s", release, release));
	assert_jq(".phases[0].verified, .crash.fsynced_lost, .guest.cpus, .guest.memory_bytes",
		  ALL_SAMPLES, "true 0 1 419430400 true null 2 419430400");
	assert_jq(".device.names[0], .device.flushes > 0, .filesystem.journal_commits > 0",
		  "out/samples/*/1-extract.stats.json", "vda true true vda true true");
	assert_jq("[.cells[].guest.fingerprint] | unique | length", "out/manifest.json", "2");
	assert_jq(".guest.emulated", FIRST "sample.json",
		  sh("grep -q emulated table").status ? "false" : "true");
	assert_no_guest_left();
}

Test(kernels, a_panic_or_a_hang_fails_one_sample_and_the_host_is_untouched)
{
	write_file("mine", "kept");
	run_matrix(EMULATED
		   "cmdline = colour=blue\n"
		   "[end panic]\nsetup = echo c >/proc/sysrq-trigger\n"
		   "[end hang]\ntimeout = 30\n"
		   "setup = echo '<2>last words' >/dev/kmsg; busybox halt -nf\n"
		   "[end well]\nsetup = rm mine && grep -q colour=blue /proc/cmdline &&"
		   " test $(ls /sys/class/net) = lo && echo '<2>BUG: survived' >/dev/kmsg\n",
		   "", 1);
	assert_jq(".status, .guest.emulated", ALL_SAMPLES, "failed true failed true ok true");
	assert_contains(sh_ok("jq -r .reason " FIRST "sample.json"),
			"kernel crashed: Kernel panic - not syncing: sysrq triggered crash");
	assert_contains(sh_ok("cat " FIRST "console.log"), "Call Trace");
	assert_jq(".reason | test(\"guest hung.*last words\")", "out/samples/c002-r01/sample.json",
		  "true");
	assert_contains(sh_ok("jq .warnings out/samples/c003-r01/sample.json"), "BUG: survived");
	cr_assert_str_eq(sh_ok("cat mine"), "kept");
	assert_no_guest_left();
}

/* The host's command line is hidden in this test's own namespace only. */
Test(kernels, a_guest_sees_the_devices_own_kind_and_only_its_own_module_options)
{
	const char *disk = attach_loop("disk", "64M");

	sh_ok("losetup --sector-size 4096 $disk && echo 0 >/sys/block/${disk#/dev/}/queue/rotational &&"
	      " echo 'virtio_blk.queue_depth=8 9p.debug=1' >host && mount --bind host /proc/cmdline");
	run_matrix(ONE_PHASE "type = ext4\nkernel = " DEBIAN "/kernel\naccel = emulate\n"
			     "cmdline = virtio-blk.queue_depth=16 loop.max_part=7\n"
			     "setup = modprobe loop && cd /sys && echo \"<2>seen\" $(cat"
			     " block/vda/queue/rotational block/vda/queue/logical_block_size"
			     " module/virtio_blk/parameters/queue_depth"
			     " module/loop/parameters/max_part) >/dev/kmsg\n",
		   sh_ok("echo --set device=%s --erase %s", disk, disk), 0);
	assert_contains(sh_ok("cat " FIRST "console.log"), "seen 0 4096 16 7");
}

Test(kernels, the_timeout_holds_while_a_guest_starts)
{
	assert_contains(run_matrix(EMULATED "cmdline = rdinit=/bin/sh\ntimeout = 20\n", "", 1),
			"the guest did not start within 20 s");
}

Test(kernels, the_next_run_removes_only_an_abandoned_kernel)
{
	sh_ok("for name in killed living; do mkdir -p fiotree-guest.$name/kernel-1 &&"
	      " touch fiotree-guest.$name/claimed; done; mkdir fiotree-guest.theirs &&"
	      " flock -s fiotree-guest.living " RUN " --directory . --dry-run");
	cr_assert_str_eq(sh_ok("echo fiotree-guest.*"),
			 "fiotree-guest.living fiotree-guest.theirs");
}

Test(kernels, no_guest_outlives_a_killed_runner)
{
	write_file("m.ini", EMULATED "setup = sleep 1000\n");
	sh_ok(RUN " m.ini --output out >said 2>&1 & runner=$!;" AWAIT(
		"pgrep -f \"^[^ ]*qemu-system.*$PWD/\"") " && kill -9 $runner");
	assert_no_guest_left();
}

Test(kernels, what_cannot_boot_is_refused_before_the_run)
{
	static const char *const cases[][2] = {
		{ "kernel = absent", "No such file" },
		{ "kernel = m.ini", "is not an x86 kernel image" },
		{ "kernel = /bin/sh", "is an ELF file" },
		{ "kernel = empty", "holds no kernel" },
		{ "kernel = unbuilt", "build it first" },
		{ "kernel = no-9p", "lacks CONFIG_9P_FS" },
		{ "kernel = no-modules", "no modules were found" },
		{ "kernel = no-modules\nmodules = empty", "holds no modules for the kernel" },
		{ "kernel = " DEBIAN "/kernel\nmemory = 1m", "memory" },
	};

	make_build_tree();
	sh_ok("mkdir empty unbuilt && touch unbuilt/Kbuild && cp -r a\\ tree* no-9p &&"
	      " sed -i /CONFIG_9P_FS=/d no-9p/.config && mv a\\ tree* no-modules &&"
	      " rm no-modules/modules.order");
	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++)
		assert_contains(
			run_matrix(sh_ok("echo '" GUEST "%s'", cases[i][0]), "--dry-run", 2),
			cases[i][1]);
}
