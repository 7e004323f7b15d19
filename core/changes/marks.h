/*
 * The marks that meta and mix leave on a tree. Each can be read from the tree alone, so a tree can
 * be verified, or worked on again, wherever a job stopped.
 */
#ifndef CORE_CHANGES_MARKS_H
#define CORE_CHANGES_MARKS_H

#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>

#define NAME_SIZE (NAME_MAX + 1)

/* Suffixes of names. */
#define MARK_RENAMED ".fiotree-renamed"
#define MARK_MISSING ".fiotree-missing"
#define MARK_LINK ".fiotree-link"
#define MARK_NEW ".fiotree-new"
#define MARK_OLD ".fiotree-old"
/* tree_op=move puts a folder's entries into its subfolder of this name, and takes them back. */
#define MOVED_FOLDER "fiotree-moved"
/* maildir and weights keep their files in folders whose names start with this. */
#define MIX_FOLDER "fiotree-mix."

#define MARK_MODE S_IXGRP
/* Passes alternate between a time and one step later; FAT keeps only even seconds. */
#define MARK_TIME 1000000000
#define PACKAGE_TIME 1100000000
#define MARK_TIME_STEP 2
#define MARK_XATTR "user.fiotree"

bool has_suffix(const char *name, const char *suffix);
bool suffix_fits(const char *name, const char *suffix);
/* Cuts a name that would get too long. Returns `result`. */
char *with_suffix(const char *name, const char *suffix, char result[NAME_SIZE]);
/* Adds MARK_RENAMED, or takes it off. Returns `result`. */
char *other_name(const char *name, char result[NAME_SIZE]);

static inline bool has_several_names(const struct stat *status)
{
	return !S_ISDIR(status->st_mode) && status->st_nlink > 1;
}

/* 1 or 2 for the version of a file that package wrote, by its time; 0 for any other file. */
static inline unsigned package_version(const struct stat *status)
{
	return status->st_mtime == PACKAGE_TIME			   ? 1
	       : status->st_mtime == PACKAGE_TIME + MARK_TIME_STEP ? 2
								   : 0;
}

/* Whether meta or mix may have added this name to the folder with this path in a tree. */
bool is_added_by_change(const char *folder, const char *name);

#endif
