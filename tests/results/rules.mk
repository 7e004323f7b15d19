$(BUILD)/tests/results-e2e: $(LIBBASE)
