/* Reads the PATHs of a command line into a dataset. */
#ifndef RESULTS_READ_READ_H
#define RESULTS_READ_READ_H

#include <sys/types.h>

#include "results/model/dataset.h"
#include "results/normalize/run.h"

/* One line of --samples. Its texts are clean, and its record has no options. */
struct stored_sample {
	struct job_record record;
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
	bool labels_in_use; /* the command line relies on them, so bare files make no sweep */

	struct stored_sample **samples;
	size_t sample_count;
	struct sentences errors;   /* one for each file that could not be read */
	struct sentences failures; /* runs and samples that failed */

	/* Private. */
	struct input *input;
	uint32_t run, label;
	struct index seen;
	struct setup **setups; /* of plain fio output, which has no place until all is read */
	size_t setup_count;
	struct index setup_index;
	struct phase_part *parts;
	size_t part_count;
	struct log_owner *log_owners;
	struct index log_index;
	struct other_file *other_files;
	size_t other_file_count;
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
struct stored_sample *keep_sample(struct reader *reader, const char *path,
				  const struct job_record *record);

/* Keeps the earliest, in seconds since 1970, as the input's date. */
void note_date(struct reader *reader, double seconds);
void note_hidden_jobs(struct reader *reader, const struct fio_run *run);
/* For a job or phase whose span_ms() is NAN. */
void warn_of_unknown_span(struct dataset *data, const char *name);
bool has_type(const char *path, mode_t type);
bool is_json_name(const char *name);
bool is_result_folder(struct arena *scratch, const char *path);

/*
 * Returns whether it was fio's JSON. `subfolder` is where it lies below the input, which is then a
 * folder, and files of other kinds are no error; or NULL.
 */
bool read_fio_file(struct reader *reader, const char *path, const char *subfolder);
void read_plain_folder(struct reader *reader, const char *path);
/* Remembers a file or folder that holds no JSON of fio's, though it may be one of its logs. */
void note_other_file(struct reader *reader, const char *path, bool logs_stand_alone);
/* Reads the logs that no run has claimed, and names what is left. */
void read_other_files(struct reader *reader);
void warn_of_passed_over(struct dataset *data, const struct sentences *paths);
void read_result_folder(struct reader *reader, const char *path);
/* Puts each "PHASE: JOB" right behind its phase. */
void order_phase_parts(struct reader *reader);
void warn_of_differences(struct dataset *data);
/* Are the samples of two result folders repeats of each other, as far as they have like cells? */
bool folders_agree(const struct input *one, const struct input *other);

#endif
