/* What the parts of the result folder's reader share. */
#ifndef RESULTS_READ_FOLDER_H
#define RESULTS_READ_FOLDER_H

#include "results/normalize/combine.h"
#include "results/read/logs.h"

struct folder {
	struct reader *reader;
	struct arena arena;
	struct json_object *manifest, *phases;
	struct index cell_ids, samples_seen, warning_texts;
	struct sentences damaged; /* for each such sample, what is wrong with it */
	struct warning *warnings;
	size_t warning_count;
};

/* `phase` is a place in folder->phases. */
struct series *series_of(struct folder *folder, struct point cell, size_t phase);
/* From 1; 0 if the item is not in the list. */
uint32_t place_in(struct json_object *list, struct json_object *item);
void read_samples(struct folder *folder, const char *path);

/* One phase of one sample. */
struct stored_phase {
	struct reader *reader;
	struct arena *scratch;
	const char *folder;	    /* the sample's */
	struct json_object *cell;   /* its entry in the manifest */
	struct json_object *sample; /* sample.json */
	uint32_t place;		    /* of the sample in its round, from 1; or 0 */
	const char *name;
	struct json_object *record; /* its entry in sample.json; NULL if it never started */
	struct series *series;
	const char *failure; /* NULL, or why its figures are void */
	/* Set by phase_load(). */
	struct json_object **sides;
	size_t side_count;
	const char *output_path;
	struct fio_run run; /* without a document if it could not be read */
};

/* Returns NULL, or "FILE: what is wrong with it". The files of a failed phase may be in any state.
 */
const char *phase_load(struct stored_phase *phase);
/* Adds the phase to its series as a repeat, or as a failure. */
void phase_add(struct stored_phase *phase);
void phase_free(struct stored_phase *phase);

/* Gives the phase its identity, and each job a series if they are unlike or `apart` is set. */
void add_phase_jobs(const struct stored_phase *phase, bool apart);
/* Adds a repeat to a series of the phase, with the sample's round and reference. */
void add_to_round(const struct stored_phase *phase, struct series *series,
		  struct observation *repeat);
/* "ext4 sync"; "" without axes. */
const char *cell_words(struct arena *arena, const struct dataset *data, const struct point *cell);
/* Where the phase's logs lie. */
struct companions phase_companions(const struct stored_phase *phase);

/* These use the pool for scratch. */
void add_run_facts(struct arena *arena, struct input *input, struct json_object *manifest);
void add_cell_facts(struct arena *arena, struct fact_list *list, struct json_object *cell);
/* What the figures of `last_phase` depend on, beside its job and its tree; NULL for every phase. */
void add_work_facts(struct arena *arena, struct fact_list *list, struct json_object *cell,
		    const char *last_phase);

/*
 * Loads the files that fiotree writes, in today's form. What an earlier release left out, or
 * recorded wrongly, is mended here and nowhere else.
 */

/*
 * The caller puts the object. These return NULL with *problem set. A format that is too new is also
 * an error in the reader, unless that is NULL.
 */
struct json_object *load_manifest(struct reader *reader, struct arena *scratch, const char *path,
				  const char **problem);
struct json_object *load_side_file(struct reader *reader, struct arena *scratch, const char *path,
				   const char **problem);
/* `cell` is the sample's entry in the manifest, and gains what only the sample's files held. */
void upgrade_sample(struct arena *scratch, struct json_object *sample, const char *folder,
		    struct json_object *cell, size_t planned_phases);

#endif
