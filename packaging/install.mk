# make install, uninstall, man and deb.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))
MAN := $(BUILD)/man
MAN_PAGES := $(addprefix $(MAN)/,fiotree-run.1 fiotree-report.1 fiotree-matrix.5 fiotree-engines.7)
# Their script needs GNU tools.
PAGES := $(if $(filter-out freebsd,$(OS)),$(if $(shell command -v lowdown),$(MAN_PAGES)))
COMPLETIONS := $(PROGRAMS:$(BUILD)/bin/%=$(BUILD)/completions/%)
PROFILE := plugins/phoronix/fiotree

# Calls $(1) with a folder below PREFIX, a mode and the files.
define layout
$(call $(1),bin,755,$(PROGRAMS))
$(call $(1),lib,644,$(ENGINES))
$(call $(1),share/fiotree/jobs/matrices/ffs,644,$(wildcard jobs/matrices/ffs/*.*))
$(call $(1),share/fiotree/jobs/matrices,644,$(wildcard jobs/matrices/*.*))
$(call $(1),share/fiotree/jobs/filesystems,644,$(wildcard jobs/filesystems/*.*))
$(call $(1),share/fiotree/jobs,644,$(wildcard jobs/*.fio))
$(call $(1),share/fiotree/phoronix/fiotree,644,$(wildcard $(PROFILE)/*.xml))
$(call $(1),share/fiotree/phoronix/fiotree,755,$(wildcard $(PROFILE)/*.sh))
$(call $(1),share/doc/fiotree/docs/images,644,$(wildcard docs/images/*))
$(call $(1),share/doc/fiotree/docs,644,$(wildcard docs/*.md docs/*.yml))
$(call $(1),share/doc/fiotree,644,$(wildcard README.md) LICENSE)
$(call $(1),share/man/man1,644,$(filter %.1,$(PAGES)))
$(call $(1),share/man/man5,644,$(filter %.5,$(PAGES)))
$(call $(1),share/man/man7,644,$(filter %.7,$(PAGES)))
$(call $(1),share/bash-completion/completions,644,$(COMPLETIONS))
endef
put = $(if $(3),@(umask 022 && mkdir -p "$(ROOT)/$(1)") && install -m $(2) $(3) "$(ROOT)/$(1)")
take = @rm -f $(foreach file,$(notdir $(3)),"$(ROOT)/$(1)/$(file)")
# Only Linux's loader keeps a list of libraries.
lacks_loader_list = { [ -n "$(DESTDIR)" ] || [ "$$(uname)" != Linux ]; }
refresh_loader = @$(lacks_loader_list) || [ "$$(id -u)" != 0 ] || PATH="$$PATH:/sbin" ldconfig

.PHONY: install uninstall man man-tools deb
install: all $(if $(PAGES),man)
	$(call layout,put)
	$(refresh_loader)
	@echo "Installed in $(ROOT)$(if $(PAGES),,; without man pages: they need the package lowdown, on Linux)"
	@$(lacks_loader_list) || PATH="$$PATH:/sbin" ldconfig -p | grep -qF " $(ROOT:%/=%)/lib/libfiotree-" || \
		[ "$(ROOT:%/=%)" = /usr ] || echo "For plain fio, set LD_LIBRARY_PATH=$(ROOT)/lib"

# Files that a user has added to these folders stay.
uninstall: PAGES = $(MAN_PAGES)
uninstall:
	$(call layout,take)
	@for folder in "$(ROOT)/share/fiotree" "$(ROOT)/share/doc/fiotree"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done
	$(refresh_loader)

deb: setup
	@rm -rf $(BUILD)/deb
	@$(MAKE) $(PARALLEL) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	@packaging/make-deb $(BUILD)/deb $(VERSION) "$$(cat $(FIO_HEADERS)/version)" $(BUILD)

man: $(MAN_PAGES)
suites: man
man-tools:
	@packaging/setup --check install
$(MAN)/fiotree-run.1: SUMMARY = time a program or a tree workload across filesystems, and cut the power
$(MAN)/fiotree-run.1: $(BUILD)/bin/fiotree-run docs/program.md docs/lab.md docs/qualify.md docs/guests.md docs/drive.md
$(MAN)/fiotree-report.1: SUMMARY = compare results of fio and fiotree-run
$(MAN)/fiotree-report.1: $(BUILD)/bin/fiotree-report docs/report.md docs/inputs.md docs/statistics.md
$(MAN)/fiotree-matrix.5: SUMMARY = the matrix files of fiotree-run
$(MAN)/fiotree-matrix.5: docs/matrix.md docs/filesystems.md
$(MAN)/fiotree-engines.7: SUMMARY = fio engines that work on whole trees of files
$(MAN)/fiotree-engines.7: docs/engines.md docs/operations.md
$(MAN_PAGES): $(wildcard packaging/man-page*) VERSION | man-tools
	$(call step,MAN)packaging/man-page $(@F) '$(SUMMARY)' $(filter $(PROGRAMS) %.md,$^) >$@

# After a plain make, sudo make install adds no folder to $(BUILD) that its owner cannot clean.
all: $(COMPLETIONS)
$(COMPLETIONS): packaging/completion.bash
	$(call step,CP)mkdir -p $(MAN) && cp $< $@
