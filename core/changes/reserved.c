#include "core/changes/reserved.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/changes/marks.h"
#include "core/changes/visit.h"

/* Starts the last line of a marker. The bits of enum reservation follow, as one digit. */
#define KEY "reserved "
#define MARKER_BYTES 512

struct reserved_line {
	unsigned bits;
	off_t offset; /* where it starts, or would start */
};

static int open_marker(const struct root *root, int flags)
{
	return openat(root->directory, root->marker, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
}

static int read_line(const struct root *root, struct reserved_line *line)
{
	char text[MARKER_BYTES] = "";
	const int fd = open_marker(root, O_RDONLY);
	const ssize_t size = fd < 0 ? -1 : read(fd, text, sizeof(text) - 1);
	const char *found = strstr(text, "\n" KEY);

	line->bits = found ? (unsigned)strtoul(found + 1 + strlen(KEY), NULL, 10) : 0;
	line->offset = found ? found + 1 - text : size;
	if ((fd >= 0 && close(fd)) || size < 0)
		return fault_errno(root->fault, "cannot read the marker of %s", root->label);
	return 0;
}

static int write_line(const struct root *root, const struct reserved_line *line)
{
	const int fd = open_marker(root, O_WRONLY);
	const bool failed = fd < 0 || lseek(fd, line->offset, SEEK_SET) < 0 ||
			    dprintf(fd, KEY "%u\n", line->bits) < 0;

	if ((fd >= 0 && close(fd)) || failed)
		return fault_errno(root->fault, "cannot write the marker of %s", root->label);
	return 0;
}

static int refuse(const struct walk *walk, const char *reason)
{
	const struct folders *folders = &walk->folders;

	return fault_set(
		folders->fault, EEXIST,
		"refusing to change %s: its entry %s%s%s has %s; leave that out of the source",
		folders->label, folders->path.bytes, folders->path.size ? "/" : "", walk->name,
		reason);
}

static int check_entry(void *context, const struct walk *walk, enum entry_type type)
{
	const enum reservation *wanted = context;

	if ((*wanted & RESERVE_NAMES) && name_kinds(walk->name))
		return refuse(walk, "a name that the meta and mix engines use themselves");
	if ((*wanted & RESERVE_XATTR) && visited_has_xattr(walk, type))
		return refuse(walk,
			      "the attribute " MARK_XATTR ", which the meta engine uses itself");
	return 0;
}

int reserved_claim(const struct root *root, enum reservation wanted)
{
	struct reserved_line line;

	if (!wanted)
		return 0;
	if (read_line(root, &line))
		return -1;
	if (line.bits & wanted)
		return 0;
	line.bits |= wanted;
	return visit_tree(root, check_entry, &wanted) ? -1 : write_line(root, &line);
}

int reserved_inherit(const struct root *root, const char *from_name)
{
	struct reserved_line own, inherited = { 0 };
	struct root from = ROOT_CLOSED;
	struct fault not_ours = { 0 };

	/* Nothing is reserved in a folder that fiotree did not make. */
	if (from_name && !root_open(&from, root->directory, ".", from_name, ROOT_OURS, &not_ours))
		read_line(&from, &inherited);
	root_close(&from);
	if (read_line(root, &own))
		return -1;
	inherited.offset = own.offset;
	return inherited.bits == own.bits ? 0 : write_line(root, &inherited);
}
