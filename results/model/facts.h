/* What a result folder records of its machine, its set-up and its work, in words. */
#ifndef RESULTS_MODEL_FACTS_H
#define RESULTS_MODEL_FACTS_H

#include "base/text.h"

/* Stands between a file's name and its checksum, in an item of a list. */
#define WITH_CHECKSUM " with checksum "

enum fact_flag {
	FACT_NAMED = 1,	   /* a change between two runs gets a warning */
	FACT_OF_SETUP = 2, /* runs that differ in it are not repeats of each other */
	FACT_OPTIONAL = 4, /* a complete list that lacks it has the default */
	FACT_BYTES = 8,
	FACT_ROUGH = 16,   /* a change of a few percent is none */
	FACT_FALLBACK = 32 /* compared only where a list is not complete */
};

struct run_fact {
	const char *topic; /* "Machine", "Tree", "Setup"; NULL if it is only compared */
	const char *name;  /* "kernel", "mount options" */
	unsigned int flags;
	const char *separator; /* between the items of a list; or NULL */
	const char *text;
	const char *key; /* what is compared; mostly the text */
	double number;	 /* NAN unless it is one */
};

/* What was not recorded is left out. */
struct fact_list {
	struct run_fact *items;
	size_t count;
	bool is_incomplete; /* the first release did not record a cell's settings */
};

/* These two return NULL if there is none. */
const struct run_fact *fact_find(const struct fact_list *facts, const char *name);
const char *fact_text(const struct fact_list *facts, const char *name);

/* What two runs are called in a sentence about how they differ. */
struct sides {
	const char *one, *other;
};

/* "SLOW=1 in new, unset in old"; an empty value is unset. */
const char *sides_in_words(struct arena *arena, struct sides sides, const char *one,
			   const char *other);

struct fact_change {
	const struct run_fact *fact; /* of either list */
	const char *words;	     /* "relatime in old, noatime in new" */
};

/* Returns how many facts differ, and lists them in *changes. */
size_t fact_changes(struct arena *arena, struct sides sides, const struct fact_list *one,
		    const struct fact_list *other, struct fact_change **changes);

#endif
