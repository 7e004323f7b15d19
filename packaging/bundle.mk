# make bundle [ARCH=aarch64] [OS=freebsd]: one archive of programs, with the engines built into its fio.

ARCH ?= $(shell uname -m)
BUNDLE_NAME = fiotree-$(VERSION)-$(OS)-$(ARCH)
BUNDLE_BUILD = $(abspath $(BUILD))/bundle/$(OS)-$(ARCH)
BUNDLE_TOOLS = $(ARCH)-linux-gnu-
# OS=posix is for Linux too.
SYSTEM = $(OS:posix=linux)
LIBRARIES = $(BUNDLE_BUILD)/libraries
STATIC_LIBS := -larchive -ljson-c -lz -llzma -lzstd -lbz2 -llz4 -lm -pthread

.PHONY: bundle bundle-files bundle-tools
ifeq ($(OS),freebsd)
ZIG ?= zig
# Without -O, zig adds a sanitizer. With it, zig would drop fio's assertions.
BUNDLE_CC ?= $(call absolute,$(ZIG)) cc -target $(ARCH)-freebsd.14.0 -O2 -g0 -UNDEBUG
STAND_ALONE := $(BUILD)/obj/packaging/bundle/freebsd_start.o
BUNDLE_FLAGS = PACKAGE_FLAGS='-isystem $(LIBRARIES)/include \
	-include packaging/bundle/freebsd_symbols.h'
bundle-tools:
	@$(BUNDLE_CC) -dumpmachine 2>/dev/null | grep -q freebsd || { echo >&2 \
		"The FreeBSD bundle needs zig 0.15 or later: put it on PATH, or name it with ZIG=."; false; }
	@packaging/setup bundle-freebsd
else
BUNDLE_CC ?= $(BUNDLE_TOOLS)gcc
BUNDLE_LDFLAGS := -static -Wl,--wrap=newlocale
STATIC_LIBS := -lmount -lfuse3 $(STATIC_LIBS)
STAND_ALONE := $(BUILD)/obj/packaging/bundle/static.o
endif

bundle: bundle-tools
	@packaging/setup demo
	@packaging/setup bundle-$(ARCH)
	@$(MAKE) $(LIBRARIES)/stamp
	@$(MAKE) $(PARALLEL) bundle-files BUILD=$(BUNDLE_BUILD) CC='$(BUNDLE_CC)' CFLAGS=-O2 \
		FIO_SRC=$(LIBRARIES)/fio FIO=/nonexistent CPPFLAGS=-DBUILT_INTO_FIO \
		LDFLAGS='-s -L$(LIBRARIES)/lib $(BUNDLE_LDFLAGS)' libs='$(STATIC_LIBS)' \
		LIBRARIES=$(LIBRARIES) $(BUNDLE_FLAGS)
	@packaging/bundle/pack $(BUNDLE_BUILD) $(BUILD)/$(BUNDLE_NAME).tar.gz

$(LIBRARIES)/stamp: packaging/bundle/libraries packaging/bundle/$(SYSTEM).sh
	@CC='$(BUNDLE_CC)' $< $(@D) $(SYSTEM) $(ARCH) $(BUILD)/bundle/sources

# The rest runs in the bundle's own build folder.
ifneq ($(filter bundle-files,$(MAKECMDGOALS)),)
BUILT_IN := $(WORKLOADS:%=$(BUILD)/obj/built-in-%.o)

$(PROGRAMS): $(STAND_ALONE)
# Each engine keeps its own copy of the code and its globals, as it does in a library.
$(BUILT_IN): $(BUILD)/obj/built-in-%.o: $(BUILD)/obj/engines/adapter/entry-%.o $(ADAPTER) $(LIBCORE)
	$(call step,LD)$(BUNDLE_TOOLS)ld -r -o $@ $^ && $(BUNDLE_TOOLS)objcopy -G none $@
$(BUILD)/bin/fio: $(BUILT_IN) $(STAND_ALONE)
	$(call step,LD)rm -f $(LIBRARIES)/fio/fio && env -u MAKEFLAGS -u CFLAGS -u CPPFLAGS -u LDFLAGS \
		make -s -C $(LIBRARIES)/fio fio EXTLIBS='$(LDFLAGS) $^ $(STATIC_LIBS)' >$(BUILD)/link.log 2>&1 && \
		cp $(LIBRARIES)/fio/fio $@ || { cat $(BUILD)/link.log; false; }

bundle-files: ROOT = $(BUILD)/fiotree
bundle-files: ENGINES =
bundle-files: PAGES =
bundle-files: COMPLETIONS =
bundle-files: $(PROGRAMS) $(BUILD)/bin/fio
	@rm -rf $(ROOT)
	$(call layout,put)
	$(call put,bin,755,$(BUILD)/bin/fio)
endif
