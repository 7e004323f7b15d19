# make test, and its parts: lint, format and check.

AREAS := engines matrix results
UNIT_SUITES := $(AREAS:%=tests/%-unit)
E2E_SUITES := $(AREAS:%=tests/%-e2e) tests/packaging-e2e
POSIX_SUITES := $(BUILD)/posix/tests/engines-unit $(BUILD)/posix/tests/engines-e2e
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

# Another release of fio, built in its source tree. The default comes through apt.
SECOND_FIO_SRC ?= $(BUILD)/second-fio
SECOND_FIO = $(abspath $(SECOND_FIO_SRC))/fio

# tests/AREA/*.c are unit tests; tests/AREA/e2e/*.c run the built product.
SUPPORT := $(call objects,$(call sources,tests/support))
unit = $(call objects,$(wildcard tests/$(1)/*.c)) $(SUPPORT)
e2e = $(call objects,$(wildcard tests/$(1)/e2e/*.c)) $(SUPPORT)

$(BUILD)/tests/engines-unit: $(call unit,engines) $(LIBCORE)
	$(call link,$(ENGINE_PACKAGES) criterion)
$(BUILD)/tests/matrix-unit: $(call unit,plugins/matrix) $(RUNNER) $(LIBCORE)
	$(call link,$(RUNNER_PACKAGES) criterion)
$(BUILD)/tests/results-unit: $(call unit,results) $(REPORT) $(LIBBASE)
	$(call link,$(REPORT_PACKAGES) criterion)
$(BUILD)/tests/engines-e2e: $(call e2e,engines)
$(BUILD)/tests/matrix-e2e: $(call e2e,plugins/matrix)
$(BUILD)/tests/results-e2e: $(call e2e,results)
$(BUILD)/tests/packaging-e2e: $(call e2e,packaging) $(call e2e,plugins/phoronix)
$(E2E_SUITES:%=$(BUILD)/%):
	$(call link,json-c criterion)

.PHONY: test check unit coverage suites upstream lint lint-format lint-includes lint-shell lint-tidy format
test:
	@packaging/setup test
	@$(MAKE) $(PARALLEL) --keep-going --output-sync lint
	@$(MAKE) check

suites: all $(addprefix $(BUILD)/,$(UNIT_SUITES) $(E2E_SUITES))
check:
	@$(MAKE) $(PARALLEL) WERROR=-Werror suites $(SECOND_FIO_SRC)/fio
	@$(MAKE) $(PARALLEL) WERROR=-Werror BUILD=$(BUILD)/asan SANITIZE='$(SANITIZERS)' CFLAGS='-O1 -g' \
		TESTED_BUILD=$(BUILD) $(UNIT_SUITES:%=$(BUILD)/asan/%)
	@$(MAKE) $(PARALLEL) WERROR=-Werror BUILD=$(BUILD)/second FIO_SRC='$(SECOND_FIO_SRC)' \
		FIO='$(SECOND_FIO)' engines $(BUILD)/second/tests/engines-e2e
	@$(MAKE) $(PARALLEL) WERROR=-Werror BUILD=$(BUILD)/posix OS=posix FIO_HEADERS=$(FIO_HEADERS) \
		engines $(POSIX_SUITES)
	@packaging/run-tests $(UNIT_SUITES:%=$(BUILD)/%) $(UNIT_SUITES:%=$(BUILD)/asan/%) \
		$(E2E_SUITES:%=$(BUILD)/%) $(GUEST_SUITES:%=$(BUILD)/%) $(POSIX_SUITES) \
		FIO='$(SECOND_FIO)' $(BUILD)/second/tests/engines-e2e

unit:
	@$(MAKE) $(PARALLEL) all $(UNIT_SUITES:%=$(BUILD)/%)
	@packaging/run-tests $(UNIT_SUITES:%=$(BUILD)/%)

# The counters are mapped from files, since fio's jobs and the runner's children end without exit().
COVERAGE := $(abspath $(BUILD))/coverage
COVERED_SUITES ?= $(UNIT_SUITES) $(filter-out %/packaging-e2e,$(E2E_SUITES))
coverage:
	@packaging/setup test
	@$(MAKE) $(PARALLEL) BUILD=$(COVERAGE) FIO_HEADERS=$(FIO_HEADERS) CC=clang CFLAGS='-O1 -g' \
		SANITIZE='-fprofile-instr-generate -fcoverage-mapping -mllvm -runtime-counter-relocation \
		-Qunused-arguments' all $(COVERED_SUITES:%=$(COVERAGE)/%)
	@packaging/coverage $(COVERAGE) $(COVERED_SUITES:%=$(COVERAGE)/%)

upstream:
	@packaging/upstream-build $(BUILD)/upstream

$(BUILD)/second-fio/fio:
	@packaging/second-fio $(@D)

CODE_FOLDERS := $(wildcard .ci base bench core engines jobs packaging plugins results tests)
C_FILES := $(call sources,$(CODE_FOLDERS))
HEADERS := $(shell find $(CODE_FOLDERS) -name '*.h')
SCRIPTS = $(shell grep -rlE '^\#(!/.*[/ ](ba)?sh$$| shellcheck shell=)' $(CODE_FOLDERS))

lint: lint-format lint-includes lint-shell lint-tidy
format:
	@clang-format -i $(C_FILES) $(HEADERS)
lint-format:
	@clang-format --dry-run --Werror $(C_FILES) $(HEADERS)
lint-includes:
	@packaging/check-includes
lint-shell:
	@shellcheck $(SCRIPTS)
# make test-extra has FreeBSD's headers, and checks its files.
lint-tidy: $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter-out core/os/freebsd%,$(C_FILES)))

$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy | packages
	$(call step,TIDY)clang-tidy --quiet $< -- -std=c11 -fno-caret-diagnostics $(OUR_CPPFLAGS) \
		$(TEST_FLAGS) $(EXTRA)
	@touch $@
$(BUILD)/tidy/engines/adapter/%.ok: EXTRA = $(ADAPTER_FLAGS) -DWORKLOAD=extract
$(patsubst %.c,$(BUILD)/tidy/%.ok,$(call sources,engines/adapter)): $(FIO_HEADERS)/stamp
