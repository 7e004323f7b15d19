#include "core/tree/abilities.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/json.h"
#include "core/os/os.h"
#include "core/tree/token.h"

/* An even second, since FAT keeps no others. */
#define SOME_TIME 1600000000

struct trial {
	int folder, file;
	char name[32], other_name[32];
};

static bool keeps_mode(int file, mode_t mode)
{
	struct stat status;

	return !fchmod(file, mode) && !fstat(file, &status) && (status.st_mode & ALLPERMS) == mode;
}

static bool keeps_times(int file)
{
	const struct timespec times[] = { { .tv_nsec = UTIME_NOW }, { .tv_sec = SOME_TIME } };
	struct stat status;

	return !futimens(file, times) && !fstat(file, &status) && status.st_mtime == SOME_TIME;
}

/* Only root can give a file away, and it must be able to take it back. */
static bool keeps_owner(int file, uid_t user, gid_t group)
{
	struct stat status;

	return !fchown(file, user, group) && !fstat(file, &status) && status.st_uid == user &&
	       status.st_gid == group;
}

/* `result` is that of the call that should have made it. Some make a plain file of anything. */
static bool was_made(const struct trial *trial, int result, mode_t type)
{
	const int error = errno;
	struct stat status;
	bool is_there = !fstatat(trial->folder, trial->other_name, &status, AT_SYMLINK_NOFOLLOW);

	unlinkat(trial->folder, trial->other_name, 0);
	errno = error;
	return !result && is_there && (status.st_mode & S_IFMT) == type;
}

static bool keeps(const struct trial *trial, enum keep what)
{
	const char *name = trial->name, *other = trial->other_name;
	const int folder = trial->folder, file = trial->file;

	switch (what) {
	case KEEP_MODE:
		return keeps_mode(file, 0755) && keeps_mode(file, 0640);
	case KEEP_TIMES:
		return keeps_times(file);
	case KEEP_OWNER:
		return (geteuid() || keeps_owner(file, 1, 1)) &&
		       keeps_owner(file, geteuid(), getegid());
	case KEEP_XATTR:
		return os_keeps_xattr(file, "user.fiotree");
	case KEEP_SYMLINK:
		return was_made(trial, symlinkat(name, folder, other), S_IFLNK);
	case KEEP_HARDLINK:
		return was_made(trial, linkat(folder, name, folder, other, 0), S_IFREG);
	case KEEP_FIFO:
		return was_made(trial, mkfifoat(folder, other, 0600), S_IFIFO);
	default:
		/* A plain user lacks the right on any target, and is told so at the first node. */
		return geteuid() ||
		       was_made(trial, mknodat(folder, other, S_IFCHR, os_unused_device(0)),
				S_IFCHR);
	}
}

int abilities_probe(const struct root *root, unsigned number, unsigned wanted, unsigned *lost)
{
	struct trial trial = { .folder = root->fd };
	int result = 0;

	*lost = 0;
	if (!wanted)
		return 0;
	snprintf(trial.name, sizeof(trial.name), TRIAL_PREFIX "%u", number);
	snprintf(trial.other_name, sizeof(trial.other_name), TRIAL_PREFIX "%u.2", number);
	/* A job that was killed may have left it. */
	if (!root->is_new)
		unlinkat(root->fd, trial.name, 0);
	trial.file = openat(root->fd, trial.name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (trial.file < 0)
		return fault_errno(root->fault, "cannot create a file in %s", root->label);
	for (unsigned bit = 1; !result && bit <= wanted; bit <<= 1) {
		errno = 0;
		if (!(wanted & bit) || keeps(&trial, bit))
			continue;
		if (errno == ENOSPC || errno == EDQUOT)
			result = fault_errno(root->fault, "cannot write in %s", root->label);
		*lost |= bit;
	}
	if (close(trial.file) || unlinkat(root->fd, trial.name, 0))
		return fault_errno(root->fault, "cannot remove %s/%s", root->label, trial.name);
	return result;
}

unsigned entry_is_lost(const struct entry *entry, unsigned lost)
{
	unsigned needs = entry->type == ENTRY_HARDLINK ? KEEP_HARDLINK : 0;

	if (S_ISLNK(entry->mode))
		needs |= KEEP_SYMLINK;
	else if (S_ISFIFO(entry->mode))
		needs |= KEEP_FIFO;
	else if (S_ISCHR(entry->mode) || S_ISBLK(entry->mode) || S_ISSOCK(entry->mode))
		needs |= KEEP_NODE;
	return needs & lost;
}

struct json_object *keep_to_json(unsigned bits)
{
	struct json_object *list = json_new_array();

	for (unsigned i = 0; keep_names[i]; i++)
		if (bits & 1U << i)
			json_append(list, json_from_text(keep_names[i]));
	return list;
}

unsigned keep_parse_lost(struct json_object *list)
{
	unsigned bits = 0;

	for (size_t i = 0; i < json_length(list); i++) {
		const char *word = as_string(item_at(list, i));

		bits |= word ? keep_named(word, strlen(word)) : 0;
	}
	return bits;
}
