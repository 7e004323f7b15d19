#include "core/sources/scan.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <string.h>
#include <sys/stat.h>

#include "core/os/os.h"
#include "core/sources/backend.h"
#include "core/sources/unpack.h"

/* The last owner name that was looked up; archives have few. */
struct known_name {
	struct buffer name;
	int64_t id; /* -1 if this machine does not know the name */
};

struct archive_scan {
	struct unpack *unpack;
	struct catalog *catalog;
	FILE *data;
	uint64_t data_size, members;
	struct buffer extents, xattrs;
	struct known_name user, group;
};

static int64_t find_user(const char *name)
{
	struct passwd user, *found;
	char texts[4096];

	return !getpwnam_r(name, &user, texts, sizeof(texts), &found) && found
		       ? (int64_t)user.pw_uid
		       : -1;
}

static int64_t find_group(const char *name)
{
	struct group group, *found;
	char texts[16384];

	return !getgrnam_r(name, &group, texts, sizeof(texts), &found) && found
		       ? (int64_t)group.gr_gid
		       : -1;
}

/* As in tar, an owner's name counts before its number. */
static uint32_t local_id(struct known_name *known, int64_t (*find)(const char *), const char *name,
			 int64_t number)
{
	if (!name || !*name)
		return (uint32_t)number;
	if (!known->name.size || strcmp(known->name.bytes, name) != 0) {
		known->id = find(name);
		buffer_cut(&known->name, 0);
		/* Without memory for the name, it is only looked up again. */
		buffer_add(&known->name, name, strlen(name));
	}
	return (uint32_t)(known->id < 0 ? number : known->id);
}

/* Under an ACL a mode's group bits are the mask, but libarchive puts the group's own there. */
static mode_t mode_of(struct archive_entry *member)
{
	const int access = ARCHIVE_ENTRY_ACL_TYPE_ACCESS;
	mode_t mode = archive_entry_mode(member);
	int type, permissions, tag, id;
	const char *name;

	archive_entry_acl_reset(member, access);
	while (!archive_entry_acl_next(member, access, &type, &permissions, &tag, &id, &name))
		if (tag == ARCHIVE_ENTRY_ACL_MASK)
			mode = (mode & ~S_IRWXG) | (permissions << 3 & S_IRWXG);
	return mode;
}

static int take_header(struct archive_scan *scan, struct archive_entry *member, struct entry *entry)
{
	const char *link = archive_entry_hardlink(member), *name;
	mode_t mode = mode_of(member);
	const void *value;
	size_t size;

	*entry = (struct entry){
		.type = link ? ENTRY_HARDLINK : entry_type_of(mode),
		.path = archive_entry_pathname(member),
		.target = link ? link : archive_entry_symlink(member),
		.size = (uint64_t)archive_entry_size(member),
		.mode = S_ISLNK(mode) ? S_IFLNK | ACCESSPERMS : mode,
		.uid = local_id(&scan->user, find_user, archive_entry_uname(member),
				archive_entry_uid(member)),
		.gid = local_id(&scan->group, find_group, archive_entry_gname(member),
				archive_entry_gid(member)),
		.device = archive_entry_rdev(member),
		.mtime = { archive_entry_mtime(member), archive_entry_mtime_nsec(member) },
	};
	if ((!link && !(mode & S_IFMT)) ||
	    (entry->type == ENTRY_SYMLINK && (!entry->target || !*entry->target)))
		return fault_set(scan->catalog->fault, EINVAL,
				 "cannot read the archive %s: its member '%s' is corrupt",
				 scan->catalog->archive, entry->path);
	buffer_cut(&scan->xattrs, 0);
	for (int left = archive_entry_xattr_reset(member); left > 0; left--)
		if (archive_entry_xattr_next(member, &name, &value, &size) ||
		    xattrs_add(&scan->xattrs, name, value, size))
			return fault_errno(scan->catalog->fault, "cannot list the archive %s",
					   scan->catalog->archive);
	entry->xattrs = scan->xattrs.bytes;
	entry->xattrs_size = scan->xattrs.size;
	return 0;
}

static int store_failed(struct archive_scan *scan)
{
	return fault_errno(scan->catalog->fault,
			   "cannot store the decoded archive %s (TMPDIR chooses where)",
			   scan->catalog->archive);
}

static int take_data(struct archive_scan *scan, struct entry *entry, struct content *content)
{
	struct data_extent run = { 0 };
	struct chunk chunk;
	int64_t offset;
	int more;

	*content = (struct content){ .place = scan->data ? scan->data_size : scan->members };
	buffer_cut(&scan->extents, 0);
	while ((more = unpack_data(scan->unpack, &chunk, &offset)) > 0) {
		if (!chunk.size)
			continue;
		if (offset < 0 || (uint64_t)offset < run.offset + run.size)
			return fault_set(scan->catalog->fault, EINVAL,
					 "cannot read the archive %s: '%s' has overlapping data",
					 scan->catalog->archive, entry->path);
		if ((uint64_t)offset != run.offset + run.size) {
			if (run.size && buffer_add(&scan->extents, &run, sizeof(run)))
				return store_failed(scan);
			run = (struct data_extent){ .offset = (uint64_t)offset };
		}
		run.size += chunk.size;
		scan->data_size += chunk.size;
		if (scan->data && fwrite(chunk.bytes, chunk.size, 1, scan->data) != 1)
			return store_failed(scan);
	}
	/* A streamed zip tells the size only after the data. */
	if (entry->size < run.offset + run.size)
		entry->size = run.offset + run.size;
	if (run.size < entry->size && buffer_add(&scan->extents, &run, sizeof(run)))
		return store_failed(scan);
	content->extents = scan->extents.bytes;
	content->extent_count = (uint32_t)(scan->extents.size / sizeof(run));
	/* Some archivers repeat the size in a hard link that has no data. */
	if (entry->type == ENTRY_HARDLINK && !run.size)
		entry->size = 0;
	return more;
}

static int take_members(struct archive_scan *scan)
{
	struct archive_entry *member;
	int more;

	while ((more = unpack_next(scan->unpack, &member)) > 0) {
		struct content content = { 0 };
		struct entry entry;

		scan->members++;
		if (take_header(scan, member, &entry) ||
		    ((entry.type == ENTRY_FILE || entry.type == ENTRY_HARDLINK) &&
		     take_data(scan, &entry, &content)) ||
		    catalog_add(scan->catalog, &entry, &content))
			return -1;
	}
	return more ? -1 : catalog_finish(scan->catalog);
}

int scan_archive(const char *path, FILE *data, struct catalog *catalog, struct fault *fault)
{
	struct archive_scan scan = { .catalog = catalog, .data = data };
	int result;

	if (catalog_init(catalog, path, fault))
		return -1;
	scan.unpack = unpack_open(path, fault);
	result = scan.unpack ? take_members(&scan) : -1;
	unpack_free(scan.unpack);
	buffer_free(&scan.extents);
	buffer_free(&scan.xattrs);
	buffer_free(&scan.user.name);
	buffer_free(&scan.group.name);
	return result;
}
