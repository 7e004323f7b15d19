#include "core/tree/attributes.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"

const char *const keep_names[] = { "mode",     "times", "owner", "xattr", "symlink",
				   "hardlink", "fifo",	"node",	 NULL };

unsigned keep_named(const char *word, size_t length)
{
	for (unsigned i = 0; keep_names[i]; i++)
		if (strlen(keep_names[i]) == length && !strncmp(keep_names[i], word, length))
			return 1U << i;
	return 0;
}

int keep_parse(const char *list, unsigned *keep, struct fault *fault)
{
	*keep = 0;
	for (const char *at = list + strspn(list, ", "); *at; at += strspn(at, ", ")) {
		const size_t length = strcspn(at, ", ");
		const unsigned bit = keep_named(at, length) & ~KEEP_KINDS;

		if (!bit && (length != strlen("none") || strncmp(at, "none", length) != 0))
			return fault_set(fault, EINVAL,
					 "tree_preserve=%s: '%.*s' is not one of mode, times, "
					 "owner, xattr and none",
					 list, (int)length, at);
		*keep |= bit;
		at += length;
	}
	return 0;
}

int attributes_apply(const struct folders *folders, int fd, const char *name,
		     const struct entry *entry, unsigned keep)
{
	/* Servers built on libfuse 2 ignore a call that sets only one of the two. */
	const struct timespec now = { .tv_nsec = UTIME_NOW };
	const struct timespec times[] = { entry->atime.tv_nsec == UTIME_OMIT ? now : entry->atime,
					  entry->mtime };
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
