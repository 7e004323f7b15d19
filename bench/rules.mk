# make bench [BENCH="speed scale ..."] [PAIRS=N]: fiotree beside its peers. See docs/performance.md.

BENCH ?= $(filter-out common trees,$(basename $(notdir $(wildcard bench/*.sh))))
BENCH_PROGRAMS := $(BUILD)/bench/floor $(BUILD)/bench/floor-meta $(BUILD)/bench/stage \
	$(BUILD)/bench/append
REPLAY := $(BUILD)/bench/replay $(BUILD)/bench/replay-race

.PHONY: bench
bench:
	@packaging/setup bench
	@$(MAKE) $(PARALLEL) all $(BENCH_PROGRAMS) $(REPLAY)
	@for part in $(BENCH); do \
		echo; echo "== $$part"; BUILD='$(abspath $(BUILD))' FIO='$(FIO)' bench/$$part.sh || exit; \
	done

suites: $(BENCH_PROGRAMS) $(REPLAY)
$(BENCH_PROGRAMS): $(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(LIBCORE)
	$(call link,$(ENGINE_PACKAGES))
$(REPLAY): $(BUILD)/bench/%: $(BUILD)/obj/bench/%.o $(REPORT) $(LIBBASE)
	$(call link,$(REPORT_PACKAGES))
