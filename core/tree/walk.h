/* A depth-first walk that reads folders in the order of the tool it stands in for. */
#ifndef CORE_TREE_WALK_H
#define CORE_TREE_WALK_H

#include "core/tree/folders.h"

enum walk_order {
	ORDER_LISTED,	      /* tar and find */
	ORDER_INODE,	      /* cp */
	ORDER_INODE_IF_LARGE, /* rm */
	/* Folders come last, by name: in the same order for each of several walkers. */
	ORDER_FOLDERS_BY_NAME
};

enum walk_step {
	WALK_FAILED = -1,
	WALK_END,
	WALK_NAME, /* `name` is in the current folder */
	WALK_LEFT  /* the same, for a folder whose contents have all been given */
};

struct walk {
	struct folders folders;
	enum walk_order order;
	struct buffer listings;
	const char *name;
	unsigned char type; /* a DT_ value; DT_UNKNOWN on some filesystems */
};

/* Call walk_free() whatever the result. */
int walk_init(struct walk *walk, int root, const char *label, enum walk_order order,
	      struct fault *fault);
void walk_free(struct walk *walk);
/* Passes over the files of tokens in the root. */
enum walk_step walk_next(struct walk *walk);
/* After WALK_END. */
int walk_rewind(struct walk *walk);
/* Goes into the folder that walk_next() just named. */
int walk_descend(struct walk *walk);

#endif
