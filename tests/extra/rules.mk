# make test-extra: the tests that need conda-forge or a cross-compiler. These are the bundles, with
# arm64 under a qemu that has openat2, as Debian 12's has not; S3; ZFS; and a guest from a disk image.

$(BUILD)/tests/extra-e2e: $(call e2e,extra) $(call objects,tests/plugins/matrix/e2e/running.c)
	$(call link,json-c criterion)
$(BUILD)/conda:
	@micromamba create -q -y -p $(abspath $@) --override-channels -c conda-forge \
		qemu-execve-aarch64 rclone 'zig=0.15'
# Installed, it would start a service.
$(BUILD)/zfs-fuse:
	@mkdir -p $@.deb && cd $@.deb && apt-get -qq -o APT::Sandbox::User="$$(id -un)" download zfs-fuse libfuse2
	@for package in $@.deb/*.deb; do dpkg-deb --extract $$package $@ || exit; done
$(BUILD)/linux.img: tests/extra/make-image $(BUILD)/debian/stamp
	@$< $(BUILD)/debian $@

FREEBSD_HEADERS := $(addprefix $(BUILD)/conda/lib/zig/libc/include/,x86_64-freebsd-none generic-freebsd)

.PHONY: test-extra
test-extra:
	@packaging/setup test
	@$(MAKE) bundle ARCH=x86_64
	@$(MAKE) bundle ARCH=aarch64
	@$(MAKE) $(PARALLEL) WERROR=-Werror all $(addprefix $(BUILD)/,conda zfs-fuse linux.img tests/extra-e2e)
	@$(MAKE) bundle OS=freebsd ARCH=x86_64 ZIG=$(BUILD)/conda/bin/zig WERROR=-Werror
	@clang-tidy --quiet core/os/freebsd*.c -- -std=c11 -I. --target=x86_64-freebsd14 -nostdlibinc \
		-D__FreeBSD_version=1400000 $(FREEBSD_HEADERS:%=-isystem %)
	@packaging/run-tests $(BUILD)/tests/extra-e2e
