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
/* The name of such a file is its seed, this field as Maildir++ has it, and its size. */
#define MIX_SIZE_FIELD ",S="
/* package keeps its stand-in for dpkg's database in files whose names start with this. */
#define STATUS_FILE "fiotree-status."

/* The kinds of reserved name above. One name can be of several. */
enum name_kind {
	NAME_RENAMED = 1 << 0,
	NAME_MISSING = 1 << 1,
	NAME_LINK = 1 << 2,
	NAME_OF_PACKAGE = 1 << 3, /* a file that package keeps only while it works */
	NAME_MOVED_FOLDER = 1 << 4,
	NAME_OF_MIX = 1 << 5
};

/* The bits of enum name_kind; 0 for an ordinary name. Ignores case, as some filesystems do. */
unsigned name_kinds(const char *name);
/* The same for a name in the folder with this path. All below a mix's folder is NAME_OF_MIX. */
unsigned path_kinds(const char *folder, const char *name);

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

#endif
