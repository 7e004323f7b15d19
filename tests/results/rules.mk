$(BUILD)/tests/results-e2e: $(LIBBASE)

# make fuzz: libFuzzer on the finder and the normalizer. It needs clang and its runtime.

FUZZ_SECONDS ?= 60
FUZZ_SOURCES := tests/results/fuzz/documents.c results/read/file.c results/read/finder.c \
	$(call sources,base results/model results/normalize)

$(BUILD)/fuzz/documents: $(FUZZ_SOURCES) $(wildcard results/*/*.h)
	@mkdir -p $(@D)/corpus
	clang -std=c11 -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
		$(OUR_CPPFLAGS) -o $@ $(FUZZ_SOURCES) $(call libs,$(REPORT_PACKAGES))

.PHONY: fuzz
fuzz: $(BUILD)/fuzz/documents
	$< -max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=10 -artifact_prefix=$(<D)/ \
		-dict=tests/results/fuzz/words.dict $(<D)/corpus tests/results/fixtures/fio
