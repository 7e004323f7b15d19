#include "core/tree/marker.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/words.h"
#include "core/os/os.h"

#define HEAD "fiotree made the folder with this identity"
#define INODE_LINE "\ninode %" PRIu64
#define ORIGIN_LINES "\nbirth %" PRId64 ".%09" PRIu32 "\ngeneration %" PRIu32
#define TOKEN_KEY "\ntoken "
#define OWN_INODE_LINE "\nmarker inode %" PRIu64

struct marker {
	char text[256];
	uint64_t inode;
};

/* 1 if something has the marker's name, with its text if it is a file; 0 if nothing has. */
static int read_marker(const struct root *root, struct marker *marker)
{
	struct stat status;
	ssize_t size;
	int fd;

	*marker = (struct marker){ 0 };
	if (fstatat(root->directory, root->marker, &status, AT_SYMLINK_NOFOLLOW))
		return errno == ENOENT
			       ? 0
			       : fault_errno(root->fault, "cannot look for the marker of %s",
					     root->label);
	if (!S_ISREG(status.st_mode))
		return 1;
	marker->inode = status.st_ino;
	fd = openat(root->directory, root->marker, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	size = fd < 0 ? -1 : read(fd, marker->text, sizeof(marker->text) - 1);
	if (size < 0)
		fault_errno(root->fault, "cannot read the marker of %s", root->label);
	if (fd >= 0)
		close(fd);
	return size < 0 ? -1 : 1;
}

/* A marker outlives a tree that was removed by hand; anything else of its name is not ours. */
static int clear_old_marker(const struct root *root)
{
	struct marker marker;
	int found = read_marker(root, &marker);

	if (found <= 0)
		return found;
	if (!starts_with(marker.text, HEAD "\n"))
		return fault_set(root->fault, EEXIST,
				 "%s, beside %s, is not a fiotree marker; choose another tree_name",
				 root->marker, root->label);
	if (unlinkat(root->directory, root->marker, 0))
		return fault_errno(root->fault, "cannot remove the old marker of %s", root->label);
	return 0;
}

/* An inode number alone proves nothing: the next folder may get the same. */
static bool has_origin(const struct inode_identity *identity)
{
	return identity->birth_seconds || identity->birth_ns || identity->generation;
}

static int write_text(struct root *root, int fd)
{
	struct inode_identity identity;
	struct stat status;

	if (os_identity(root->fd, &identity) ||
	    dprintf(fd, HEAD INODE_LINE ORIGIN_LINES "\n", identity.inode, identity.birth_seconds,
		    identity.birth_ns, identity.generation) < 0)
		return -1;
	if (has_origin(&identity) && identity.inodes == INODES_LAST)
		return 0;
	return token_create(&root->token, root->fd) || fstat(fd, &status) ||
	       dprintf(fd, "token %s" OWN_INODE_LINE "\n", root->token.name,
		       (uint64_t)status.st_ino) < 0;
}

int marker_create(struct root *root)
{
	int fd, result;

	if (clear_old_marker(root))
		return -1;
	fd = openat(root->directory, root->marker, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	if (fd < 0)
		return fault_errno(root->fault, "cannot create the marker of %s", root->label);
	result = write_text(root, fd);
	if (close(fd) || result) {
		result = fault_errno(root->fault, "cannot write the marker of %s", root->label);
		unlinkat(root->directory, root->marker, 0);
	}
	return result;
}

static FORMAT_AT(2) bool has_lines(const struct marker *marker, const char *format, ...)
{
	char lines[sizeof(marker->text)];
	const char *found;
	va_list values;

	va_start(values, format);
	vsnprintf(lines, sizeof(lines), format, values);
	va_end(values);
	found = strstr(marker->text, lines);
	return found && found[strlen(lines)] == '\n';
}

static bool matches(struct root *root, const struct marker *marker,
		    const struct inode_identity *identity)
{
	const bool same_inode = has_lines(marker, INODE_LINE, identity->inode);
	const char *token = strstr(marker->text, TOKEN_KEY);

	if (!token)
		return has_origin(identity) && (same_inode || identity->inodes == INODES_CHANGE) &&
		       has_lines(marker, ORIGIN_LINES, identity->birth_seconds, identity->birth_ns,
				 identity->generation);
	snprintf(root->token.name, sizeof(root->token.name), "%s", token + strlen(TOKEN_KEY));
	if (!is_token_name(root->token.name) || !token_find(&root->token, root->fd))
		return false;
	/*
	 * A copy of the tree has the token too. Its inode number gives it away, where numbers last:
	 * the marker's own shows whether they do. FAT and its kin, with no attributes, have none.
	 */
	return same_inode || (root->token.is_file && identity->inodes != INODES_LAST) ||
	       !has_lines(marker, OWN_INODE_LINE, marker->inode);
}

int marker_check(struct root *root)
{
	struct inode_identity identity;
	struct marker marker;

	if (os_identity(root->fd, &identity))
		return fault_errno(root->fault, "cannot identify %s", root->label);
	if (read_marker(root, &marker) < 0)
		return -1;
	if (starts_with(marker.text, HEAD "\n") && matches(root, &marker, &identity))
		return 0;
	return fault_set(
		root->fault, EPERM,
		"refusing to change %s: no matching marker (%s) shows that fiotree made it",
		root->label, root->marker);
}
