#include "core/tree/walk.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/tree/token.h"

/* The two limits of GNU rm, whose order of calls decides what a large delete costs. */
#define NAMES_AT_ONCE 100000
#define SORT_ABOVE 10000

struct item {
	uint64_t inode;
	uint32_t name;
	unsigned char type;
};

struct listing {
	struct buffer items, names;
	size_t next;
	bool complete, is_root;
};

static struct listing *current_listing(const struct walk *walk)
{
	return (struct listing *)walk->listings.bytes + walk->folders.depth;
}

static size_t item_count(const struct listing *listing)
{
	return listing->items.size / sizeof(struct item);
}

/* A depth keeps its buffers from one folder to the next. */
static int begin_listing(struct walk *walk)
{
	struct listing empty = { 0 }, *listing;

	if (walk->listings.size <= walk->folders.depth * sizeof(empty) &&
	    buffer_add(&walk->listings, &empty, sizeof(empty)))
		return folders_fail(&walk->folders, "list", NULL);
	listing = current_listing(walk);
	listing->items.size = listing->next = 0;
	listing->complete = false;
	listing->is_root = !walk->folders.depth;
	return 0;
}

int walk_init(struct walk *walk, int root, const char *label, enum walk_order order,
	      struct fault *fault)
{
	*walk = (struct walk){ .order = order };
	return folders_init(&walk->folders, root, label, fault) ? -1 : begin_listing(walk);
}

void walk_free(struct walk *walk)
{
	struct listing *listings = (struct listing *)walk->listings.bytes;

	for (size_t depth = 0; depth < walk->listings.size / sizeof(*listings); depth++) {
		buffer_free(&listings[depth].items);
		buffer_free(&listings[depth].names);
	}
	buffer_free(&walk->listings);
	folders_free(&walk->folders);
}

static int add_item(void *context, const char *name, uint64_t inode, unsigned char type)
{
	struct listing *listing = context;
	struct item item = { .inode = inode, .name = (uint32_t)listing->names.size, .type = type };

	if (name[0] == '.' && (!name[1] || (name[1] == '.' && !name[2]) ||
			       (listing->is_root && is_own_file_name(name))))
		return 0;
	return buffer_add(&listing->names, name, strlen(name) + 1) ||
	       buffer_add(&listing->items, &item, sizeof(item));
}

static int by_inode(const void *left, const void *right)
{
	const struct item *a = left, *b = right;

	return (a->inode > b->inode) - (a->inode < b->inode);
}

struct named_item {
	const char *name;
	struct item item;
};

static int by_name(const void *left, const void *right)
{
	return strcmp(((const struct named_item *)left)->name,
		      ((const struct named_item *)right)->name);
}

static int put_folders_last(struct listing *listing)
{
	struct item *items = (struct item *)listing->items.bytes;
	struct buffer last = { 0 };
	struct named_item *sorted;
	size_t kept = 0;

	for (size_t i = 0; i < item_count(listing); i++) {
		struct named_item named = { listing->names.bytes + items[i].name, items[i] };

		if (items[i].type != DT_DIR && items[i].type != DT_UNKNOWN) {
			items[kept++] = items[i];
		} else if (buffer_add(&last, &named, sizeof(named))) {
			buffer_free(&last);
			return -1;
		}
	}
	sorted = (struct named_item *)last.bytes;
	if (sorted)
		qsort(sorted, last.size / sizeof(*sorted), sizeof(*sorted), by_name);
	for (size_t i = 0; sorted && i < last.size / sizeof(*sorted); i++)
		items[kept++] = sorted[i].item;
	buffer_free(&last);
	return 0;
}

static int fill_listing(struct walk *walk, struct listing *listing)
{
	const bool whole = walk->order == ORDER_FOLDERS_BY_NAME;
	struct folders *folders = &walk->folders;
	int fd = folders_fd(folders), more;

	listing->items.size = listing->names.size = listing->next = 0;
	do
		more = timed(folders->calls, CALL_READDIR, os_list_some(fd, add_item, listing));
	while (more > 0 && (whole || item_count(listing) < NAMES_AT_ONCE));
	if (more < 0 || (whole && put_folders_last(listing)))
		return folders_fail(folders, "list", NULL);
	listing->complete = !more;
	if (more)
		folders_pin(folders);
	if ((walk->order == ORDER_INODE && item_count(listing) > 1) ||
	    (walk->order == ORDER_INODE_IF_LARGE && item_count(listing) > SORT_ABOVE &&
	     os_inode_order_helps(fd))) {
		qsort(listing->items.bytes, item_count(listing), sizeof(struct item), by_inode);
		calls_restart(folders->calls);
	}
	return 0;
}

static void name_item(struct walk *walk, const struct listing *listing)
{
	const struct item *item = (struct item *)listing->items.bytes + listing->next - 1;

	walk->name = listing->names.bytes + item->name;
	walk->type = item->type;
}

enum walk_step walk_next(struct walk *walk)
{
	struct listing *listing = current_listing(walk);

	if (listing->next == item_count(listing) && !listing->complete &&
	    fill_listing(walk, listing))
		return WALK_FAILED;
	if (listing->next < item_count(listing)) {
		listing->next++;
		name_item(walk, listing);
		return WALK_NAME;
	}
	if (!walk->folders.depth)
		return WALK_END;
	if (folders_leave(&walk->folders))
		return WALK_FAILED;
	name_item(walk, current_listing(walk));
	return WALK_LEFT;
}

int walk_rewind(struct walk *walk)
{
	if (lseek(folders_fd(&walk->folders), 0, SEEK_SET))
		return folders_fail(&walk->folders, "list", NULL);
	return begin_listing(walk);
}

int walk_descend(struct walk *walk)
{
	if (folders_enter(&walk->folders, walk->name, strlen(walk->name)))
		return -1;
	return begin_listing(walk);
}
