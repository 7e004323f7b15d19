/* What a probe measured, and its form in the side file. */
#ifndef ENGINES_PROBE_FINDINGS_H
#define ENGINES_PROBE_FINDINGS_H

#include "engines/probe/counters.h"
#include "engines/probe/seeks.h"

struct json_object;

enum write_kind {
	WRITES_SYNC,
	WRITES_ASYNC,
	WRITES_METADATA,
	WRITE_KINDS
};

/* A part whose note is set was not measured. */
struct findings {
	struct volume volume;
	struct counters counters;
	struct fault device_note;

	uint64_t writes[WRITE_KINDS];
	struct fault requests_note;

	struct seeks seeks;
	uint64_t seeks_lost;
	struct fault seeks_note;
};

/* Returns 0, or -1 when out of memory. */
int findings_to_json(const struct findings *findings, struct json_object *side);

#endif
