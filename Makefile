# Every C file is found by its folder, so a new one needs no line here.

VERSION := $(shell cat VERSION)
BUILD ?= build
PREFIX ?= /usr/local
FIO ?= fio
FIO_SRC ?= $(BUILD)/fio-src

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
ENGINE_PACKAGES := libarchive json-c
RUNNER_PACKAGES := $(ENGINE_PACKAGES) mount blkid inih smartcols
REPORT_PACKAGES := json-c smartcols
libs = $(shell pkg-config --libs $(1)) -lm -pthread

OUR_CPPFLAGS = -I. -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DFIOTREE_VERSION='"$(VERSION)"' \
	$(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(RUNNER_PACKAGES)))
OUR_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(WARNINGS) $(WERROR) $(SANITIZE)
ADAPTER_FLAGS = -std=gnu11 -isystem $(FIO_SRC) -include config-host.h
TEST_FLAGS = -DTEST_TOP='"$(CURDIR)"' -DTEST_BUILD='"$(abspath $(BUILD))"'

sources = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))

WORKLOADS := extract copy read delete spool command
ADAPTER := $(call objects,$(filter-out %/entry.c,$(call sources,engines/adapter)))
TREE := $(call objects,$(filter-out engines/adapter/%,$(call sources,engines)))
RUNNER := $(call objects,$(filter-out %/main.c,$(call sources,plugins/matrix)))
REPORT := $(call objects,$(filter-out %/main.c,$(call sources,results)))
SUPPORT := $(call objects,$(call sources,tests/support))
ENGINES := $(WORKLOADS:%=$(BUILD)/lib/libfiotree-%.so)
PROGRAMS := $(BUILD)/bin/fiotree-run $(BUILD)/bin/fiotree-report

# tests/AREA/*.c are unit tests; tests/AREA/e2e/*.c run the built product.
unit = $(call objects,$(wildcard tests/$(1)/*.c)) $(SUPPORT)
e2e = $(call objects,$(wildcard tests/$(1)/e2e/*.c)) $(SUPPORT)
link = mkdir -p $(@D) && $(CC) $(SANITIZE) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call libs,$(1))

.PHONY: all engines clean
.SECONDARY:
all: $(PROGRAMS) engines
engines: $(ENGINES)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(OUR_CPPFLAGS) $(CPPFLAGS) $(OUR_CFLAGS) $(CFLAGS) $(EXTRA) -MMD -MP -c -o $@ $<
$(BUILD)/obj/engines/adapter/entry-%.o: engines/adapter/entry.c
	@mkdir -p $(@D)
	$(CC) $(OUR_CPPFLAGS) $(CPPFLAGS) $(OUR_CFLAGS) $(CFLAGS) $(EXTRA) -DWORKLOAD=$* -MMD -MP -c -o $@ $<
$(BUILD)/obj/engines/adapter/%.o: EXTRA = $(ADAPTER_FLAGS)
$(BUILD)/obj/tests/%.o: EXTRA = $(TEST_FLAGS)

$(BUILD)/obj/libtree.a: $(TREE)
	rm -f $@ && $(AR) rcs $@ $^
$(BUILD)/lib/libfiotree-%.so: $(BUILD)/obj/engines/adapter/entry-%.o $(ADAPTER) $(BUILD)/obj/libtree.a
	$(call link,$(ENGINE_PACKAGES)) -shared -ldl
$(BUILD)/bin/fiotree-run: $(BUILD)/obj/plugins/matrix/main.o $(RUNNER) $(BUILD)/obj/libtree.a
	$(call link,$(RUNNER_PACKAGES))
$(BUILD)/bin/fiotree-report: $(BUILD)/obj/results/main.o $(REPORT)
	$(call link,$(REPORT_PACKAGES))

$(BUILD)/tests/engines-unit: $(call unit,engines) $(BUILD)/obj/libtree.a
	$(call link,$(ENGINE_PACKAGES) criterion)
$(BUILD)/tests/matrix-unit: $(call unit,plugins/matrix) $(RUNNER) $(BUILD)/obj/libtree.a
	$(call link,$(RUNNER_PACKAGES) criterion)
$(BUILD)/tests/results-unit: $(call unit,results) $(REPORT)
	$(call link,$(REPORT_PACKAGES) criterion)
$(BUILD)/tests/engines-e2e: $(call e2e,engines)
$(BUILD)/tests/matrix-e2e: $(call e2e,plugins/matrix)
$(BUILD)/tests/results-e2e: $(call e2e,results)
$(BUILD)/tests/engines-e2e $(BUILD)/tests/matrix-e2e $(BUILD)/tests/results-e2e:
	$(call link,json-c criterion)

-include $(wildcard */rules.mk tests/*/rules.mk)

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
$(BUILD)/obj/%.d: ;
