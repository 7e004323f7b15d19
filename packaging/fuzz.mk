# make fuzz: libFuzzer on each tests/AREA/fuzz/NAME.c, from the inputs in the folder NAME beside it.
# With FUZZ_RUNS it tries that many inputs from a fixed seed, as CI does.

FUZZ_SECONDS ?= 60
FUZZ_LIMIT = $(if $(FUZZ_RUNS),-seed=1 -runs=$(FUZZ_RUNS)) -max_total_time=$(FUZZ_SECONDS)
FUZZED := $(basename $(wildcard tests/*/fuzz/*.c tests/*/*/fuzz/*.c))
FUZZERS := $(FUZZED:%=$(BUILD)/fuzzers/%)
seeds_of_documents := tests/results/fixtures/fio -dict=tests/results/fuzz/words.dict

$(filter $(BUILD)/fuzzers/tests/results/%,$(FUZZERS)): $(REPORT)
$(filter $(BUILD)/fuzzers/tests/plugins/%,$(FUZZERS)): $(RUNNER)
$(FUZZERS): $(BUILD)/fuzzers/%: $(BUILD)/obj/%.o $(LIBCORE)
	$(call link,$(RUNNER_PACKAGES)) $(LIBCORE) -fsanitize=fuzzer

.PHONY: fuzz $(FUZZED:%=%.run)
fuzz:
	@packaging/setup test
	@$(MAKE) $(PARALLEL) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='-O1 -g' \
		SANITIZE='$(SANITIZERS) -fsanitize=fuzzer-no-link' $(FUZZED:%=%.run)

$(FUZZED:%=%.run): %.run: $(BUILD)/fuzzers/%
	@mkdir -p $<.corpus
	@$< $(FUZZ_LIMIT) -max_len=16384 -timeout=30 -artifact_prefix=$<- $<.corpus \
		$(wildcard $*/) $(seeds_of_$(notdir $*)) >$<.log 2>&1 || { tail -n 60 $<.log; false; }
	@echo "$*: $$(grep '^Done' $<.log)"
