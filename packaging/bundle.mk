# make bundle [ARCH=aarch64]: one archive of static programs, with the engines built into its fio.

ARCH ?= $(shell uname -m)
BUNDLE_NAME = fiotree-$(VERSION)-$(OS)-$(ARCH)
BUNDLE_BUILD = $(abspath $(BUILD))/bundle/$(OS)-$(ARCH)
BUNDLE_TOOLS = $(ARCH)-linux-gnu-
BUNDLE_CC ?= $(BUNDLE_TOOLS)gcc
LIBRARIES = $(BUNDLE_BUILD)/libraries
STATIC_LIBS := -larchive -ljson-c -lmount -lfuse3 -lz -llzma -lzstd -lbz2 -llz4 -lm -pthread

.PHONY: bundle bundle-files
bundle:
	@packaging/setup demo
	@packaging/setup bundle-$(ARCH)
	@$(MAKE) $(LIBRARIES)/stamp
	@$(MAKE) $(PARALLEL) bundle-files BUILD=$(BUNDLE_BUILD) CC='$(BUNDLE_CC)' CFLAGS=-O2 \
		FIO_SRC=$(LIBRARIES)/fio FIO=/nonexistent CPPFLAGS=-DBUILT_INTO_FIO \
		LDFLAGS='-static -s -L$(LIBRARIES)/lib -Wl,--wrap=newlocale' libs='$(STATIC_LIBS)' \
		LIBRARIES=$(LIBRARIES)
	@packaging/bundle/pack $(BUNDLE_BUILD) $(BUILD)/$(BUNDLE_NAME).tar.gz

$(LIBRARIES)/stamp: packaging/bundle/libraries
	@CC='$(BUNDLE_CC)' $< $(@D) $(ARCH) $(BUILD)/bundle/sources

# The rest runs in the bundle's own build folder.
ifneq ($(filter bundle-files,$(MAKECMDGOALS)),)
STAND_ALONE := $(BUILD)/obj/packaging/bundle/static.o
BUILT_IN := $(WORKLOADS:%=$(BUILD)/obj/built-in-%.o)

$(PROGRAMS): $(STAND_ALONE)
# Each engine keeps its own copy of the code and its globals, as it does in a library.
$(BUILT_IN): $(BUILD)/obj/built-in-%.o: $(BUILD)/obj/engines/adapter/entry-%.o $(ADAPTER) $(LIBCORE)
	$(call step,LD)$(CC) -r -nostdlib -o $@ $^ && $(BUNDLE_TOOLS)objcopy -G none $@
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
