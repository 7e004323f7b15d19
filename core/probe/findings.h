/* What a probe measured, and its form in the side file. */
#ifndef CORE_PROBE_FINDINGS_H
#define CORE_PROBE_FINDINGS_H

#include "core/probe/commits.h"
#include "core/probe/counters.h"
#include "core/probe/seeks.h"

struct json_object;

enum write_kind {
	WRITES_SYNC,
	WRITES_ASYNC,
	WRITES_METADATA,
	WRITE_KINDS
};

/* A part whose note is set was not measured. */
struct findings {
	struct members members;
	struct counters counters;
	struct fault device_note;

	struct commits commits;
	struct fault filesystem_note;

	uint64_t writes[WRITE_KINDS];
	struct fault requests_note;

	struct seeks seeks;
	uint64_t seeks_lost;
	struct fault seeks_note;
};

void findings_to_json(const struct findings *findings, struct json_object *side);

#endif
