/* The keys of a matrix file: where each may stand, and what it takes. */
#ifndef PLUGINS_MATRIX_PLAN_KEYS_H
#define PLUGINS_MATRIX_PLAN_KEYS_H

#include <stdint.h>

#include "base/fault.h"
#include "base/words.h"

#define MAX_ROUNDS 1000

enum key_flag {
	IN_MATRIX = 1,
	IN_AXIS = 2,
	IN_PHASE = 4,
	ADDS_UP = 8,
	IS_COMMAND = 16, /* goes to a shell as it stands */
	IS_TARGET = 32,
	NEEDS_MOUNT = 64, /* a `directory` refuses it */
	NEEDS_MKFS = 128, /* an `export` does too */
	NEEDS_KERNEL = 256,
	MAY_CHANGE = 512,    /* at --resume, since no sample depends on it */
	KEEPS_QUOTES = 1024, /* also those round the whole value, which then is one word */
	OF_PROGRAM = 2048    /* a key of [phase] that the command line can give too */
};

struct key {
	const char *name;
	unsigned int flags;
	bool (*accepts)(const struct key *key, const char *value); /* NULL takes anything */
	const char *expected;
	uint64_t least, most;
};

struct setting {
	const struct key *key;
	const char *value;
	const char *where;  /* FILE:LINE, or the flag */
	const char *folder; /* that a relative path counts from */
	unsigned int line;
};

struct settings {
	struct setting *item;
	size_t count;
};

/* In any case. NULL when there is none. */
const struct key *key_find(const char *name);
/* 5% or 2.5 as a share: 0.05, 0.025. */
bool parse_share(const char *text, double *share);
/* Whether the value of `age` is neither a number nor a switch. */
bool is_age_command(const char *value);
/* Fills in `setting->key`, or fails unless that key can take the value in such a section. */
int setting_check(struct setting *setting, const char *name, enum key_flag section,
		  struct fault *fault);

void settings_add(struct settings *settings, const struct setting *setting);
/* The last one of that key, or NULL. */
const struct setting *settings_find(const struct settings *settings, const char *key);
const struct setting *settings_target(const struct settings *settings);
const char *settings_text(const struct settings *settings, const char *key, const char *otherwise);
uint64_t settings_whole(const struct settings *settings, const char *key, uint64_t otherwise);
bool settings_switch(const struct settings *settings, const char *key, bool otherwise);
/* Empty, `none`, or a switch that is off. */
bool setting_is_off(const struct setting *setting);
struct words setting_words(const struct setting *setting);
/* The words of every setting of that key, in order. */
struct words settings_words(const struct settings *settings, const char *key);

#endif
