/* libFuzzer's entry: any bytes through the finder, the normalizer and the sums. */
#include <stdlib.h>
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void use_run(void *context, const struct fio_run *run)
{
	struct arena *arena = context;
	const struct job_record **records = arena_alloc(arena, run->count, sizeof(void *));
	size_t count = 0;

	for (size_t i = 0; i < run->count; i++) {
		const char *name = clean_text(arena, run->records[i].job);

		if (strcmp(name, clean_text(arena, name)) != 0)
			abort();
		if (run->records[i].direction)
			records[count++] = &run->records[i];
	}
	if (count && combine_records(records, count).values[METRIC_TOTAL] <= 0)
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	/* Of the exact size, so that the sanitizer sees a read past the end. */
	char *text = memcpy(must(calloc(1, size + 1)), bytes, size);
	struct file_contents file = { .text = text, .size = size };
	struct arena arena = { 0 };

	for_each_run(&arena, &file, use_run, &arena);
	arena_free(&arena);
	free(text);
	return 0;
}
