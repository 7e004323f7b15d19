/* Writes the result folder that html_browser.h describes. */
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>

#include "tests/results/e2e/html_browser.h"

struct stored_sample {
	const struct html_folder *folder;
	char path[64];
	int cell, repeat;
};

static FILE *create(const char *folder, const char *name)
{
	char path[PATH_MAX];
	FILE *file;

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	file = fopen(path, "we");
	cr_assert(file, "cannot write %s", path);
	return file;
}

static const char *text_of(const struct html_folder *folder)
{
	return folder->text ? folder->text : "";
}

static int work_ms_of(const struct stored_sample *sample)
{
	return sample->cell * sample->folder->work_ms + 10 * (sample->repeat - 1);
}

static void write_manifest(const struct html_folder *folder)
{
	FILE *file = create(folder->path, "manifest.json");
	const char *text = text_of(folder);

	fprintf(file,
		"{\"format\": 1, \"fio\": \"fio-3.33\", \"repeats\": %d, \"phases\": [\"extract%s\"],"
		"\"matrix\": {\"name\": \"study%s\", \"text\": \"[matrix]\\r\\n\\trepeats = 7%s\"},"
		"\"machine\": {\"hostname\": \"bench%s\", \"kernel\": \"kernel-%s\"}, \"cells\": [",
		folder->repeats, text, text, text, text, folder->path);
	for (int i = 0; i < folder->filesystems * folder->modes; i++) {
		fprintf(file,
			"%s{\"id\": \"c%03d\", \"axes\": {\"fs%s\": \"fs%c\", \"mode\": \"m%d%s\"},"
			"\"mkfs\": [\"mkfs.ext4\", \"-q%s\"], \"devices\": [{\"model\": \"Disk%s\"}]",
			i ? "," : "", i + 1, text, 'A' + i / folder->modes, i % folder->modes + 1,
			text, text, text);
		if (i + 1 == folder->skipped)
			fprintf(file, ", \"skipped\": \"no driver%s\"", text);
		fputs("}", file);
	}
	cr_assert(fputs("]}", file) >= 0 && fclose(file) == 0);
}

static void write_fio_output(const struct stored_sample *sample)
{
	FILE *file = create(sample->path, "fio.json");

	fprintf(file,
		"{\"fio version\": \"fio-3.33\", \"jobs\": [{\"jobname\": \"%s\", \"error\": 0,"
		"\"job options\": {\"ioengine\": \"libfiotree-extract.so\"}, \"write\": {"
		"\"io_bytes\": 4000000, \"total_ios\": 1000, \"iops\": 1000, \"runtime\": %d,"
		"\"clat_ns\": {\"N\": 1000, \"mean\": 30000, \"percentile\": {\"50.000000\": 20000,"
		"\"99.000000\": 500000, \"99.900000\": 8000000}}}}]}",
		sample->path, work_ms_of(sample) + 100);
	cr_assert(fclose(file) == 0);
}

static void write_side(const struct stored_sample *sample, const char *host, int factor)
{
	FILE *file = create(sample->path, host);

	fprintf(file,
		"{\"format\": 1, \"engine\": \"extract\", \"host\": \"%s%s\", \"work_ns\": %d000000,"
		"\"settle_ns\": 100000000, \"entries\": {\"total\": 1000}, \"bytes\": 4000000",
		host, text_of(sample->folder), factor * work_ms_of(sample));
	/* The second cell's tracing failed. */
	if (sample->folder->traced && sample->cell != 2)
		fputs(", \"device\": {\"writes\": 900, \"flushes\": 0},"
		      "\"requests\": {\"sync_writes\": 600, \"async_writes\": 300, \"metadata_writes\": 150},"
		      "\"calls\": {\"mkdir\": {\"total_ns\": 25000000}, \"write\": {\"total_ns\": 75000000}},"
		      "\"space\": {\"used_bytes\": 6000000, \"reclaim_ns\": 30000000},"
		      "\"seeks\": {\"requests\": 1000, \"nonsequential\": 400, \"backward\": 100,"
		      "\"points\": [[0, 0, 1], [500, 2000, 1], [1000, 500, 0]]}",
		      file);
	cr_assert(fputs("}", file) >= 0 && fclose(file) == 0);
}

static void write_sample(const struct html_folder *folder, int cell, int repeat)
{
	struct stored_sample sample = { folder, "", cell, repeat };
	FILE *file;

	snprintf(sample.path, sizeof(sample.path), "%s/samples/c%03d-r%02d", folder->path, cell,
		 repeat);
	cr_assert(mkdir(sample.path, 0755) == 0);
	write_fio_output(&sample);
	write_side(&sample, "alpha", 1);
	if (folder->two_hosts)
		write_side(&sample, "beta", 2);
	file = create(sample.path, "sample.json");
	fprintf(file,
		"{\"cell\": \"c%03d\", \"repeat\": %d, \"phases\": [{\"name\": \"extract%s\","
		"\"status\": \"ok\", \"fio_output\": \"fio.json\", \"side_files\": [\"alpha\"%s]}],",
		cell, repeat, text_of(folder), folder->two_hosts ? ", \"beta\"" : "");
	if (folder->traced)
		fprintf(file,
			"\"crash\": {\"phase\": \"extract%s\", \"finished\": 200, \"whole\": 100,"
			"\"empty\": 40, \"partial\": 10, \"missing\": 50, \"fsynced_lost\": 0,"
			"\"consistent\": %s},",
			text_of(folder), cell == 2 ? "false" : "true");
	if (cell == folder->failed)
		fprintf(file, "\"status\": \"failed\", \"reason\": \"disk full%s\"}",
			text_of(folder));
	else
		fputs("\"status\": \"ok\"}", file);
	cr_assert(fclose(file) == 0);
}

void html_make_folder(const struct html_folder *folder)
{
	sh_ok("mkdir -p %s/samples", folder->path);
	write_manifest(folder);
	for (int cell = 1; cell <= folder->filesystems * folder->modes; cell++)
		for (int repeat = 1; cell != folder->skipped && repeat <= folder->repeats; repeat++)
			write_sample(folder, cell, repeat);
}
