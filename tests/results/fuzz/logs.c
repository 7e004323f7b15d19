/* libFuzzer's entry: the first line names a log of fio's, and the rest is its content. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "results/read/logs.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static char folder[] = "/tmp/fiotree-fuzz-XXXXXX";

static void remove_folder(void)
{
	if (rmdir(folder))
		perror(folder);
}

static void make_folder(void)
{
	static bool made;

	if (!made && (!mkdtemp(folder) || atexit(remove_folder)))
		abort();
	made = true;
}

/* A figure is unknown, or a finite number that is not negative. */
static void check_figure(double value)
{
	if (isinf(value) || value < 0)
		abort();
}

static void check_series(const struct series *series)
{
	for (size_t i = 0; i < series->count; i++) {
		const double *values = series->observations[i]->values;

		for (enum metric_id id = 0; id < METRIC_COUNT; id++)
			check_figure(values[id]);
		if (values[METRIC_P50] > values[METRIC_P99])
			abort();
	}
	for (size_t i = 0; i < series->timeline_count; i++)
		for (size_t j = 0; j < series->timelines[i].count; j++)
			check_figure(series->timelines[i].points[j].value);
}

static void read_log(char *path, const uint8_t *bytes, size_t size)
{
	struct reader reader = { .data = dataset_new() };
	FILE *file = fopen(path, "wbe");

	if (!file || fwrite(bytes, 1, size, file) != size || fclose(file))
		abort();
	name_inputs(reader.data, &path, 1);
	if (read_inputs(&reader))
		for (size_t i = 0; i < reader.data->series_count; i++)
			check_series(reader.data->series[i]);
	dataset_free(reader.data);
	if (unlink(path))
		abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	const uint8_t *end = memchr(bytes, '\n', size < 100 ? size : 100);
	char path[200];

	if (!end || memchr(bytes, '/', end - bytes))
		return 0;
	make_folder();
	snprintf(path, sizeof(path), "%s/%.*s", folder, (int)(end - bytes), (const char *)bytes);
	if (is_fio_log(path))
		read_log(path, end + 1, size - (end + 1 - bytes));
	return 0;
}
