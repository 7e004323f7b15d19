/* fiotree-report's command line. */
#ifndef RESULTS_OPTIONS_H
#define RESULTS_OPTIONS_H

#include "results/render/render.h"

enum status {
	STATUS_FINE,
	STATUS_FAILED,
	STATUS_BAD_INPUT,
	STATUS_UNDECIDED
};

struct report_options {
	struct request request;
	const struct format *format;
	bool samples;
	bool counts_repeats; /* --repeats-needed, for so many comparisons */
	uint64_t comparisons;
	const char *steered_by; /* --under: "until" or "best"; or NULL */
	char **paths;
	size_t path_count; /* 0 after --help, --version or --repeats-needed */
};

/* The answer to --repeats-needed. */
size_t repeats_for(const struct report_options *options);
/* Returns NULL, or what is wrong. */
const char *parse_options(struct arena *arena, struct report_options *options, int argc,
			  char **argv);

#endif
