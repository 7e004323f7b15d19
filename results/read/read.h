/* Reads the PATHs of a command line into a dataset. */
#ifndef RESULTS_READ_READ_H
#define RESULTS_READ_READ_H

#include "results/model/dataset.h"
#include "results/normalize/run.h"

/* One line of --samples. Its texts are clean, and its record has no options. */
struct sample {
	struct record record;
	const char *file;
	struct point point;
	bool from_folder;
	double repeat, work_ns, settle_ns, device_writes;
};

struct reader {
	struct dataset *data;
	/* Set by the caller. */
	bool keep_samples;
	struct sentences option_axes; /* names that become axes where they are fio options */

	struct sample **samples;
	size_t sample_count;
	struct sentences errors;   /* one for each file that could not be read */
	struct sentences failures; /* runs and samples that failed */

	/* Private. */
	struct input *input;
	uint32_t run, label;
	struct index seen;
	struct idle_job *idle_jobs;
	size_t idle_job_count;
	const char *idle_file; /* the error to give if no file has any I/O */
	size_t copies;
	const char *first_copy;
};

/* Makes an input of each [LABEL=]PATH. */
void name_inputs(struct dataset *data, char *const *arguments, size_t count);
/* Returns false if it added to reader->errors. */
bool read_inputs(struct reader *reader);

/* For the readers of each kind of input. */

void read_error(struct reader *reader, const char *path, const char *format, ...) FORMAT_AT(3);
/* Is this the first time that the current label meets this file, under whatever name? */
bool first_visit(struct reader *reader, const char *path);
/* Counts a run or sample that the current label has already, byte for byte. */
void note_if_copy(struct reader *reader, const char *path, uint64_t hash);
/* NULL unless samples are kept and the record has figures. */
struct sample *keep_sample(struct reader *reader, const char *path, const struct record *record);

/* With `optional`, a file of another kind is passed over. Returns whether it was fio's. */
bool read_fio_file(struct reader *reader, const char *path, bool optional);
void fail_idle_jobs(struct reader *reader);
void read_result_folder(struct reader *reader, const char *path);
void warn_of_differences(struct dataset *data);

#endif
