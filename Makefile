# Every C file is found by its folder, so a new one needs no line here.
# docs/install.md lists the targets and variables.

VERSION := $(shell cat VERSION)
BUILD ?= build
FIO ?= fio
FIO_SRC ?=
# Scripts and tests run in other folders; the shell leaves the tilde of FIO=~/x to make.
rooted = $(if $(filter /%,$(firstword $(1))),,$(CURDIR)/)$(1)
absolute = $(if $(findstring /,$(1)),$(call rooted,$(patsubst ~/%,$(HOME)/%,$(1))),$(1))
override FIO := $(call absolute,$(FIO))
override FIO_SRC := $(call absolute,$(FIO_SRC))
export FIO FIO_SRC
FIO_HEADERS := $(BUILD)/fio

# With OS=posix, the engines and core/ use no call that only Linux has. The runner needs Linux.
OS := $(or $(filter linux freebsd,$(shell uname | tr A-Z a-z)),posix)
only_for_linux := core/os/linux% core/probe/% tests/engines/probe_% tests/engines/e2e/probe_%
not_for_linux := core/os/portable% core/os/posix% core/os/freebsd%
not_for_posix := $(only_for_linux) core/os/freebsd%
not_for_freebsd := $(only_for_linux) core/os/posix% core/os/no_flush.c
$(if $(not_for_$(OS)),,$(error OS=$(OS) is not one of linux, freebsd and posix))

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
ENGINE_PACKAGES := libarchive json-c zlib
RUNNER_PACKAGES := $(ENGINE_PACKAGES) mount blkid fuse3
REPORT_PACKAGES := json-c zlib
libs = $(shell pkg-config --libs $(1)) -lm -pthread $(LDLIBS)

PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags \
	$(if $(filter linux,$(OS)),$(RUNNER_PACKAGES),$(ENGINE_PACKAGES)) 2>/dev/null))
OUR_CPPFLAGS := -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DFIOTREE_VERSION='"$(VERSION)"' \
	$(PACKAGE_FLAGS)
OUR_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(WARNINGS) $(WERROR) $(SANITIZE)
ADAPTER_FLAGS = -std=gnu11 -isystem $(FIO_HEADERS) -isystem $(FIO_HEADERS)/include \
	-include config-host.h -DBUILT_FOR_FIO='"$(shell cat $(FIO_HEADERS)/version)"'
# Whose programs and engines the tests run. fio cannot load engines that were built with ASan.
TESTED_BUILD ?= $(BUILD)
TEST_FLAGS = -DTEST_OS_$(OS) -DTEST_TOP='"$(CURDIR)"' -DTEST_BUILD='"$(abspath $(TESTED_BUILD))"'

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(not_for_$(OS)),$(1)))

WORKLOADS := $(shell sed -n 's/^[[:blank:]]X(\([a-z]*\)).*/\1/p' core/workloads/list.h)
ENTRIES := $(WORKLOADS:%=$(BUILD)/obj/engines/adapter/entry-%.o)
ADAPTER := $(call objects,$(filter-out %/entry.c,$(call sources,engines/adapter)))
BASE := $(call objects,$(call sources,base))
CORE := $(call objects,$(call sources,core) $(call sources,engines/job))
# Archives, so that each program links only what it calls.
LIBBASE := $(BUILD)/obj/libbase.a
LIBCORE := $(BUILD)/obj/libcore.a $(LIBBASE)
RUNNER := $(call objects,$(filter-out %/main.c,$(call sources,plugins/matrix)))
REPORT := $(call objects,$(filter-out %/main.c,$(call sources,results)))
ENGINES := $(WORKLOADS:%=$(BUILD)/lib/libfiotree-%.so)
PROGRAMS := $(if $(filter linux,$(OS)),$(BUILD)/bin/fiotree-run) $(BUILD)/bin/fiotree-report

# Starts a recipe: makes the target's folder, and prints one short line unless V=1.
step = @mkdir -p $(@D) && $(if $(V),set -x,printf '  %-4s %s\n' $(1) $@) &&
compile = $(call step,CC)$(CC) $(OUR_CPPFLAGS) $(CPPFLAGS) $(OUR_CFLAGS) $(CFLAGS) $(EXTRA) \
	-MMD -MP -c -o $@ $<
link = $(call step,LD)$(CC) $(SANITIZE) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call libs,$(1))
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc 2>/dev/null || getconf _NPROCESSORS_ONLN))
MAKEFLAGS += --no-print-directory

.PHONY: all engines clean packages setup demo FORCE
.DELETE_ON_ERROR:
all: engines $(PROGRAMS)
engines: $(ENGINES)

packages:
	@packaging/setup --check $(if $(filter linux,$(OS)),build,engines)
setup:
	@packaging/setup demo
demo: setup
	@$(MAKE) $(PARALLEL) all
	@packaging/demo $(BUILD)

$(FIO_HEADERS)/stamp: FORCE | packages
	@packaging/fio-headers $(@D)

# Objects follow their flags. Those built with -Werror also serve a build without it.
FLAGS_STAMP := $(BUILD)/obj/flags
$(FLAGS_STAMP): export FLAGS = $(CC) $(OUR_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(SANITIZE) $(CFLAGS) \
	$(LDFLAGS) $(LDLIBS) $(TEST_FLAGS)
$(FLAGS_STAMP): FORCE | packages
	@mkdir -p $(@D) && echo "$$FLAGS" | cmp -s - $@ $(if $(WERROR),&& test ! -e $@.lax) || \
		{ echo "$$FLAGS" >$@ && rm -f $@.lax; }
mark_lax = $(if $(WERROR),,@touch $(FLAGS_STAMP).lax)

$(BUILD)/obj/%.o: %.c $(FLAGS_STAMP)
	$(compile)
	$(mark_lax)
$(ENTRIES): $(BUILD)/obj/engines/adapter/entry-%.o: engines/adapter/entry.c $(FLAGS_STAMP)
	$(compile) -DWORKLOAD=$*
	$(mark_lax)
$(ENTRIES) $(ADAPTER): $(FIO_HEADERS)/stamp
$(BUILD)/obj/engines/adapter/%.o: private EXTRA = $(ADAPTER_FLAGS)
$(BUILD)/obj/tests/%.o: private EXTRA = $(TEST_FLAGS)

$(LIBBASE): $(BASE)
$(BUILD)/obj/libcore.a: $(CORE)
$(LIBCORE):
	$(call step,AR)rm -f $@ && $(AR) rcs $@ $^
$(ENGINES): $(BUILD)/lib/libfiotree-%.so: $(BUILD)/obj/engines/adapter/entry-%.o $(ADAPTER) \
		$(LIBCORE)
	$(call link,$(ENGINE_PACKAGES)) -shared -ldl
$(BUILD)/bin/fiotree-run: $(BUILD)/obj/plugins/matrix/main.o $(RUNNER) $(LIBCORE)
	$(call link,$(RUNNER_PACKAGES))
$(BUILD)/bin/fiotree-report: $(BUILD)/obj/results/main.o $(REPORT) $(LIBBASE)
	$(call link,$(REPORT_PACKAGES))

include $(wildcard packaging/*.mk */rules.mk tests/*/rules.mk)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
$(BUILD)/obj/%.d: ;
