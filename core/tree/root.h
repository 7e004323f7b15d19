/* A tree's root folder, and the marker beside it that proves fiotree made it. */
#ifndef CORE_TREE_ROOT_H
#define CORE_TREE_ROOT_H

#include <stdbool.h>

#include "base/fault.h"
#include "core/tree/token.h"

struct root {
	int directory; /* borrowed */
	int fd;
	char *label; /* DIRECTORY/NAME */
	const char *name;
	char *marker;
	struct token token;
	bool is_new;
	struct fault *fault;
};

enum root_mode {
	ROOT_NEW,  /* must not exist */
	ROOT_OURS, /* must exist, with a matching marker */
	ROOT_NEW_OR_OURS,
	ROOT_ANY /* must exist; only for reading */
};

#define ROOT_CLOSED      \
	{                \
		.fd = -1 \
	}

/* Call root_close() whatever the result. */
int root_open(struct root *root, int directory, const char *directory_path, const char *name,
	      enum root_mode mode, struct fault *fault);
/* After something that may have emptied the root. */
void root_restore_token(const struct root *root);
/* Removes the root, which must be empty, and then its marker. */
int root_remove(struct root *root);
void root_close(struct root *root);

/* 0 if `name` is one path component other than "." and "..". `option` is for the message. */
int root_check_name(const char *option, const char *name, struct fault *fault);

#endif
