# The suites that boot the distribution's kernel in qemu.
# guest-stacks runs inside one guest; guest-e2e tries the `kernel` key from outside.

GUEST_SUITES := tests/guest-stacks tests/guest-e2e
RUNNING := $(call objects,tests/plugins/matrix/e2e/running.c)

$(BUILD)/tests/guest-stacks: $(call objects,$(wildcard tests/guest/stacks/*.c)) $(RUNNING) \
		$(SUPPORT) $(RUNNER) $(LIBCORE) | $(BUILD)/debian/stamp
	$(call link,$(RUNNER_PACKAGES) criterion)
$(BUILD)/tests/guest-e2e: $(call e2e,guest) $(RUNNING) | $(BUILD)/debian/stamp
	$(call link,json-c criterion)

$(BUILD)/debian/stamp:
	@tests/guest/unpack-debian $(@D)

suites: $(GUEST_SUITES:%=$(BUILD)/%)
