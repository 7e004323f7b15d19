# make bench [BENCH="speed scale ..."] [PAIRS=N]: fiotree beside its peers. See docs/performance.md.

BENCH ?= speed scale runner fidelity precision trace-cost report

.PHONY: bench
bench:
	@packaging/setup bench
	@$(MAKE) $(PARALLEL) all $(BUILD)/bench/floor
	@for part in $(BENCH); do \
		echo; echo "== $$part"; BUILD='$(abspath $(BUILD))' FIO='$(FIO)' bench/$$part.sh || exit; \
	done

suites: $(BUILD)/bench/floor
$(BUILD)/bench/floor: $(BUILD)/obj/bench/floor.o $(BUILD)/obj/libtree.a
	$(call link,$(ENGINE_PACKAGES))
