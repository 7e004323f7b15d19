/* Tests run two at a time, so each has disks of its own. Every start of fio costs seconds here. */
#ifndef TESTS_GUEST_STACKS_STACKS_H
#define TESTS_GUEST_STACKS_STACKS_H

#include "tests/plugins/matrix/e2e/running.h"

#define ALL_SIDES "out/samples/*/1-extract.stats.json"
/* jq: the device wrote at least the tree's bytes, in a credible number of requests. */
#define COUNTS_WRITES ".device.writes > 2 and .device.write_bytes >= .bytes"

#endif
