/*
 * A random token that a tree's root carries where the filesystem cannot tell it from a later folder
 * of the same name. The token is the name of an extended attribute, or else of an empty file, so
 * copying one tree into another does not overwrite it.
 */
#ifndef CORE_TREE_TOKEN_H
#define CORE_TREE_TOKEN_H

#include <stdbool.h>

#define TOKEN_PREFIX ".fiotree-"
#define TOKEN_DIGITS 32

struct token {
	char name[sizeof(TOKEN_PREFIX) + TOKEN_DIGITS];
	bool is_file;
};

/* Starts the names of the files that find out what a filesystem can keep. */
#define TRIAL_PREFIX TOKEN_PREFIX "trial."

bool is_token_name(const char *name);
/* A token or a trial file, which some stores bring back after its removal. Neither is an entry. */
bool is_own_file_name(const char *name);
/* Whether the folder carries the token; sets `is_file`. */
bool token_find(struct token *token, int folder);

/* These return 0, or -1 with errno set. */
int token_create(struct token *token, int folder);
int token_write_file(const struct token *token, int folder);
/* Removes the files of all tokens: a tool that copies trees brings along those of others. */
int token_remove_files(int folder);

#endif
