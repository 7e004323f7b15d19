/* What a series measured, and how two series differ in it, in words. */
#ifndef RESULTS_MODEL_IDENTITY_H
#define RESULTS_MODEL_IDENTITY_H

#include "results/model/dataset.h"

enum setting_kind {
	SETTING_METHOD,	  /* how the work is done, such as iodepth or direct */
	SETTING_WORK,	  /* what is done, such as rw, size or tree_data */
	SETTING_ORDER,	  /* when the job starts among the others of its file */
	SETTING_DECLARED, /* the command line made it an axis */
};

struct work_option {
	const char *name;
	const char *value; /* as it was written */
	const char *key;   /* the same for equal values, such as 4k and 4096 */
	double number;	   /* that the value starts with, or NAN */
	bool is_number;	   /* nothing follows the number and its unit */
	bool is_default;   /* it counts as not set */
	enum setting_kind kind;
};

/* File names, seeds and options of fio's output are no part of it. */
struct identity {
	struct work_option *settings; /* sorted by name */
	size_t count;
	const char *device; /* a filename under /dev, or NULL */
	/* Of a result folder; NULL for plain fio output. */
	const char *tree_fingerprint, *tree_source;
	struct fact_list program; /* its commands, inputs and environment */
	bool in_matrix;
};

/* NULL if it was not set. `identity` may be NULL, here and below. */
const struct work_option *identity_find(const struct identity *identity, const char *name);
/* Adds a setting, or replaces the one of its name. The texts are borrowed. */
void identity_set(struct arena *arena, struct identity *identity,
		  const struct work_option *setting);
struct identity *identity_copy(struct arena *arena, const struct identity *identity);

typedef bool setting_test(const struct work_option *setting);

/* Equal for identities that agree in the settings that pass the test; NULL passes all. */
uint64_t identity_hash(const struct identity *identity, setting_test *counts);
/* Adds the name of each such setting in which the two differ. */
void list_differences(struct arena *arena, struct sentences *names, const struct identity *one,
		      const struct identity *other, setting_test *counts);
/* The same in words, "bs=4k in old, bs=8k in new"; NULL if there is none, or either is NULL. */
const char *settings_difference(struct arena *arena, struct sides sides, const struct identity *one,
				const struct identity *other, setting_test *counts);
/* "bs=4k rw=read" */
const char *identity_in_words(struct arena *arena, const struct identity *identity);

/*
 * NULL if the two did the same amount of work, as far as the inputs tell. Otherwise "600 against
 * 1,500 entries" or "8.39 MB against 419 MB". Their times then say nothing about speed; rates do.
 */
const char *amount_difference(struct arena *arena, const struct series *one,
			      const struct series *other);
/*
 * The same, and also for work of another kind: "tree_data=none in new, unset in old". Options do
 * not count along an axis that the user declared, since that comparison was asked for.
 */
const char *work_difference(struct arena *arena, struct sides sides, const struct series *one,
			    const struct series *other);
/*
 * Only the part of that which voids rates too: in one cell of two runs, another command, input,
 * environment or way of measuring.
 */
const char *program_difference(struct arena *arena, struct sides sides, const struct series *one,
			       const struct series *other);

#endif
