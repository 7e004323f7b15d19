#include "core/tree/attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"

int keep_parse(const char *list, unsigned *keep, struct fault *fault)
{
	static const struct {
		const char *word;
		unsigned bit;
	} words[] = { { "mode", KEEP_MODE },   { "times", KEEP_TIMES }, { "owner", KEEP_OWNER },
		      { "xattr", KEEP_XATTR }, { "none", 0 },		{ NULL, 0 } };

	*keep = 0;
	for (const char *at = list + strspn(list, ", "); *at; at += strspn(at, ", ")) {
		size_t length = strcspn(at, ", "), i = 0;

		while (words[i].word &&
		       (strlen(words[i].word) != length || strncmp(words[i].word, at, length) != 0))
			i++;
		if (!words[i].word)
			return fault_set(fault, EINVAL,
					 "tree_preserve=%s: '%.*s' is not one of mode, times, "
					 "owner, xattr and none",
					 list, (int)length, at);
		*keep |= words[i].bit;
		at += length;
	}
	return 0;
}

int attributes_apply(const struct folders *folders, int fd, const char *name,
		     const struct entry *entry, unsigned keep)
{
	const struct timespec times[] = { entry->atime, entry->mtime };
	const int parent = folders_fd(folders), no_follow = AT_SYMLINK_NOFOLLOW;
	const mode_t mode = entry->mode & ALLPERMS;
	struct calls *calls = folders->calls;

	if ((keep & KEEP_TIMES) &&
	    timed(calls, CALL_ATTRIBUTES,
		  fd >= 0 ? futimens(fd, times) : utimensat(parent, name, times, no_follow)))
		return folders_fail(folders, "set the times of", name);
	if ((keep & KEEP_OWNER) &&
	    timed(calls, CALL_ATTRIBUTES,
		  fd >= 0 ? fchown(fd, entry->uid, entry->gid)
			  : fchownat(parent, name, entry->uid, entry->gid, no_follow)))
		return folders_fail(folders, "set the owner of", name);
	/* After the owner, whose change clears capabilities and set-ID bits. */
	if ((keep & KEEP_XATTR) && entry->xattrs_size &&
	    timed(calls, CALL_ATTRIBUTES,
		  os_write_xattrs(fd >= 0 ? fd : parent, fd >= 0 ? NULL : name, entry->xattrs,
				  entry->xattrs_size)))
		return folders_fail(folders, "set the extended attributes of", name);
	if ((keep & KEEP_MODE) && entry->type != ENTRY_SYMLINK &&
	    timed(calls, CALL_ATTRIBUTES,
		  fd >= 0 ? fchmod(fd, mode) : fchmodat(parent, name, mode, no_follow)))
		return folders_fail(folders, "set the mode of", name);
	return 0;
}
