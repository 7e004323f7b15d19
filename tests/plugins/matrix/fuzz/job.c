/* Any text is refused with a reason, or is stored as a text that means the same. */
#include <stdlib.h>
#include <string.h>

#include "plugins/matrix/plan/job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_sections(const struct job_file *job, const struct job_file *stored)
{
	const struct words none = { 0 };

	if (job->section_count != stored->section_count)
		abort();
	for (size_t i = 0; i < job->section_count; i++) {
		const struct job_section *section = &job->sections[i];
		const struct words options = job_effective_options(section, &none);
		struct fault fault = { 0 };
		struct config config;

		if (strcmp(words_join(&section->options, "\n"),
			   words_join(&stored->sections[i].options, "\n")) != 0)
			abort();
		if (section->workload &&
		    !config_parse(&config, section->workload, &options, &fault))
			effects_of(&config);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static void *mark;
	struct job_file job = { .path = TEST_TOP "/tests/plugins/matrix/fuzz/job/main.fio" };
	struct job_file stored = job;
	const struct words added = words_split("bs=4k tree_fsync=all", " ");
	struct fault fault = { 0 };

	/* A new mark for each input would stay behind, and look like a leak. */
	mark = mark ? mark : pool_mark();
	job.text = pool_printf("%.*s", (int)size, (const char *)data);
	if (!job_parse(&job, &fault)) {
		stored.text = job.text;
		if (job_parse(&stored, &fault) ||
		    strstr(job_compose(&job, "/target", &added), JOB_PLACE))
			abort();
		check_sections(&job, &stored);
	} else if (!*fault.text) {
		abort();
	}
	pool_release(mark);
	return 0;
}
