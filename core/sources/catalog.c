#include "core/sources/catalog.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct extra {
	uint32_t target_size, xattrs_size, extent_count;
};

size_t catalog_count(const struct catalog *catalog)
{
	return catalog->members.size / sizeof(struct member);
}

struct member *catalog_member(const struct catalog *catalog, size_t index)
{
	return (struct member *)catalog->members.bytes + index;
}

static const char *name_of(const struct catalog *catalog, size_t index)
{
	return catalog->strings.bytes + catalog_member(catalog, index)->name;
}

static int refuse(const struct catalog *catalog, const char *path, const char *reason)
{
	return fault_set(catalog->fault, EINVAL, "refusing the archive %s: its member '%s' %s",
			 catalog->archive, path, reason);
}

static int out_of_room(const struct catalog *catalog)
{
	return fault_errno(catalog->fault, "cannot list the archive %s", catalog->archive);
}

/* The slot that has this name's member, or the empty one where it belongs. */
static uint32_t *find_slot(const struct catalog *catalog, uint32_t parent, const char *name,
			   size_t length)
{
	uint64_t hash = parent * 0x9e3779b97f4a7c15;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (unsigned char)name[i]) * 0x100000001b3;
	for (hash ^= hash >> 32;; hash++) {
		uint32_t *slot = &catalog->slots[hash & (catalog->slot_count - 1)];

		if (!*slot || (catalog_member(catalog, *slot)->parent == parent &&
			       !strncmp(name_of(catalog, *slot), name, length) &&
			       !name_of(catalog, *slot)[length]))
			return slot;
	}
}

static int grow_slots(struct catalog *catalog)
{
	free(catalog->slots);
	catalog->slot_count = catalog->slot_count ? 2 * catalog->slot_count : 1024;
	catalog->slots = calloc(catalog->slot_count, sizeof(*catalog->slots));
	if (!catalog->slots)
		return out_of_room(catalog);
	for (uint32_t i = 1; i < catalog_count(catalog); i++)
		*find_slot(catalog, catalog_member(catalog, i)->parent, name_of(catalog, i),
			   strlen(name_of(catalog, i))) = i;
	return 0;
}

static const struct member implied_folder = { .type = ENTRY_FOLDER,
					      .mode = S_IFDIR | 0755,
					      .implied = true };

int catalog_init(struct catalog *catalog, const char *archive, struct fault *fault)
{
	*catalog = (struct catalog){ .archive = archive, .fault = fault };
	if (buffer_add(&catalog->members, &implied_folder, sizeof(implied_folder)) ||
	    buffer_add(&catalog->strings, "", 1))
		return out_of_room(catalog);
	return grow_slots(catalog);
}

/* Returns the new member's index, or -1. */
static int64_t append(struct catalog *catalog, struct member member, uint32_t parent,
		      const char *name, size_t length)
{
	uint32_t index = (uint32_t)catalog_count(catalog);

	if (catalog->strings.size > INT32_MAX)
		return fault_set(catalog->fault, E2BIG,
				 "the archive %s has more than 2 GiB of names and attributes",
				 catalog->archive);
	if (index > catalog->slot_count / 2 && grow_slots(catalog))
		return -1;
	member.parent = parent;
	member.name = (uint32_t)catalog->strings.size;
	if (buffer_add(&catalog->strings, name, length) || buffer_add(&catalog->strings, "", 1) ||
	    buffer_add(&catalog->members, &member, sizeof(member)))
		return out_of_room(catalog);
	*find_slot(catalog, parent, name, length) = index;
	return index;
}

/* Skips slashes and "." components, as tar does. Returns the next component's length. */
static size_t next_component(const char **path)
{
	for (;;) {
		size_t length;

		*path += strspn(*path, "/");
		length = strcspn(*path, "/");
		if (length != 1 || **path != '.')
			return length;
		++*path;
	}
}

struct catalog_slot {
	uint32_t parent, member; /* `member` is 0 while nothing has the name */
	const char *name;
	size_t length; /* 0 for the root */
};

static int find_place(struct catalog *catalog, const char *path, struct catalog_slot *place)
{
	const char *at = path;

	*place = (struct catalog_slot){ .name = "" };
	for (size_t length; (length = next_component(&at)); at += length) {
		int64_t parent = place->member;

		if (length == 2 && !strncmp(at, "..", 2))
			return refuse(catalog, path, "has '..' in its path");
		if (length > NAME_MAX)
			return refuse(catalog, path, "has a name longer than 255 bytes");
		if (place->length && !parent)
			parent = append(catalog, implied_folder, place->parent, place->name,
					place->length);
		if (parent < 0)
			return -1;
		if (catalog_member(catalog, (size_t)parent)->type != ENTRY_FOLDER)
			return refuse(catalog, path, "has a path through a symlink or a file");
		*place = (struct catalog_slot){ (uint32_t)parent,
						*find_slot(catalog, (uint32_t)parent, at, length),
						at, length };
	}
	return 0;
}

static int fill(struct catalog *catalog, struct member *member, const struct entry *entry,
		const struct content *content)
{
	struct extra extra = { entry->type == ENTRY_SYMLINK ? (uint32_t)strlen(entry->target) + 1
							    : 0,
			       (uint32_t)entry->xattrs_size, content->extent_count };
	struct buffer *strings = &catalog->strings;

	member->type = entry->type;
	member->implied = false;
	member->mode = entry->mode;
	member->uid = entry->uid;
	member->gid = entry->gid;
	member->mtime = entry->mtime.tv_sec;
	member->mtime_ns = (uint32_t)entry->mtime.tv_nsec;
	member->size = entry->type == ENTRY_NODE ? entry->device : entry->size;
	member->content = content->place;
	member->extra = 0;
	if (!extra.target_size && !extra.xattrs_size && !extra.extent_count)
		return 0;
	member->extra = (uint32_t)strings->size;
	if (buffer_add(strings, &extra, sizeof(extra)) ||
	    buffer_add(strings, entry->target, extra.target_size) ||
	    buffer_add(strings, entry->xattrs, extra.xattrs_size) ||
	    buffer_add(strings, content->extents, extra.extent_count * sizeof(struct data_extent)))
		return out_of_room(catalog);
	return 0;
}

static int link_to_earlier(struct catalog *catalog, struct member *link, const struct entry *entry,
			   const struct content *content)
{
	struct entry file = *entry;
	struct member *earlier;
	struct catalog_slot place;

	if (find_place(catalog, entry->target, &place))
		return -1;
	earlier = catalog_member(catalog, place.member);
	if (earlier->type == ENTRY_FOLDER)
		return refuse(catalog, entry->path,
			      "is a hard link to something that is no earlier file in it");
	link->type = ENTRY_HARDLINK;
	link->first_name = earlier->type == ENTRY_HARDLINK ? earlier->first_name : place.member;
	earlier = catalog_member(catalog, link->first_name);
	file.type = ENTRY_FILE;
	file.mode = earlier->mode;
	/* cpio stores the data with a file's last name. */
	return entry->size && earlier->type == ENTRY_FILE ? fill(catalog, earlier, &file, content)
							  : 0;
}

static bool has_children(const struct catalog *catalog, uint32_t folder)
{
	for (size_t i = folder + 1; i < catalog_count(catalog); i++)
		if (catalog_member(catalog, i)->parent == folder)
			return true;
	return false;
}

int catalog_add(struct catalog *catalog, const struct entry *entry, const struct content *content)
{
	struct member member = { 0 }, *old;
	struct catalog_slot place;

	if (find_place(catalog, entry->path, &place))
		return -1;
	old = place.member || !place.length ? catalog_member(catalog, place.member) : NULL;
	if (old && old->type == ENTRY_FOLDER) {
		if (entry->type == ENTRY_FOLDER)
			return fill(catalog, old, entry, content);
		if (!place.length || has_children(catalog, place.member))
			return refuse(catalog, entry->path,
				      "would replace a folder that is in use");
	}
	if (entry->type == ENTRY_HARDLINK ? link_to_earlier(catalog, &member, entry, content)
					  : fill(catalog, &member, entry, content))
		return -1;
	if (place.member)
		catalog_member(catalog, place.member)->replaced = true;
	return append(catalog, member, place.parent, place.name, place.length) < 0 ? -1 : 0;
}

/* When a file's first name was replaced, its first surviving link becomes the file. */
static void promote_links(struct catalog *catalog)
{
	for (uint32_t i = 1; i < catalog_count(catalog); i++) {
		struct member *link = catalog_member(catalog, i), *first, file;

		first = catalog_member(catalog, link->first_name);
		if (link->type != ENTRY_HARDLINK || link->replaced || !first->replaced)
			continue;
		if (first->first_name) {
			link->first_name = first->first_name;
			continue;
		}
		file = *first;
		file.parent = link->parent;
		file.name = link->name;
		file.replaced = false;
		*link = file;
		first->first_name = i;
	}
}

int catalog_finish(struct catalog *catalog)
{
	free(catalog->slots);
	catalog->slots = NULL;
	promote_links(catalog);
	if (catalog_count(catalog) == 1)
		return fault_set(catalog->fault, EINVAL, "the archive %s holds no entries",
				 catalog->archive);
	return 0;
}

void catalog_free(struct catalog *catalog)
{
	buffer_free(&catalog->members);
	buffer_free(&catalog->strings);
	free(catalog->slots);
	catalog->slots = NULL;
}

static int build_path(const struct catalog *catalog, size_t index, struct buffer *path)
{
	size_t size = 0;

	for (size_t at = index; at; at = catalog_member(catalog, at)->parent)
		size += strlen(name_of(catalog, at)) + (size > 0);
	if (buffer_resize(path, size))
		return -1;
	for (size_t at = index; at; at = catalog_member(catalog, at)->parent) {
		size_t length = strlen(name_of(catalog, at));

		size -= length;
		memcpy(path->bytes + size, name_of(catalog, at), length);
		if (size)
			path->bytes[--size] = '/';
	}
	return 0;
}

int catalog_describe(const struct catalog *catalog, size_t index, struct entry *entry,
		     struct content *content, struct buffer *path, struct buffer *target)
{
	const struct member *member = catalog_member(catalog, index);
	const struct member *inode = member->type == ENTRY_HARDLINK
					     ? catalog_member(catalog, member->first_name)
					     : member;

	if (build_path(catalog, index, path) ||
	    (inode != member && build_path(catalog, member->first_name, target)))
		return -1;
	*entry = (struct entry){
		.type = member->type,
		.path = path->bytes,
		.path_length = path->size,
		.target = inode != member ? target->bytes : NULL,
		.size = inode->size,
		.mode = inode->mode,
		.uid = inode->uid,
		.gid = inode->gid,
		.device = inode->type == ENTRY_NODE ? inode->size : 0,
		.mtime = { inode->mtime, inode->mtime_ns },
		.atime.tv_nsec = UTIME_OMIT,
		.implied = member->implied,
	};
	*content = (struct content){ .place = member->content };
	if (member->extra) {
		const char *bytes = catalog->strings.bytes + member->extra + sizeof(struct extra);
		struct extra extra;

		memcpy(&extra, bytes - sizeof(extra), sizeof(extra));
		entry->target = extra.target_size ? bytes : NULL;
		entry->xattrs = bytes + extra.target_size;
		entry->xattrs_size = extra.xattrs_size;
		content->extents = extra.extent_count ? entry->xattrs + extra.xattrs_size : NULL;
		content->extent_count = extra.extent_count;
	}
	return 0;
}
