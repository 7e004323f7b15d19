#include "core/verify/cursor.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "core/changes/expected.h"
#include "core/os/os.h"
#include "core/sources/backend.h"
#include "core/tree/abilities.h"

int open_unnoticed(int folder, const char *name, int flags)
{
	int fd = openat(folder, name, flags | O_RDONLY | os_no_atime | O_CLOEXEC);

	/* Only a file's owner and root may ask for that. */
	return fd < 0 && errno == EPERM ? openat(folder, name, flags | O_RDONLY | O_CLOEXEC) : fd;
}

/* In the copy engine's order, on which its first N entries and its synthetic content depend. */
static struct source *open_origin(const struct expected_tree *expected, struct fault *fault)
{
	struct source_options options = source_defaults(expected->data);
	int root = open_unnoticed(AT_FDCWD, expected->origin, O_DIRECTORY);
	struct source *source;

	if (root < 0) {
		fault_errno(fault, "cannot open the folder %s", expected->origin);
		return NULL;
	}
	options.order = ORDER_INODE;
	source = folder_source_open(root, expected->origin, &options, fault);
	close(root);
	return source;
}

int cursor_open(struct cursor *cursor, const char *tree, const struct expected_tree *expected,
		struct fault *fault)
{
	int root = open(tree, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	*cursor = (struct cursor){ .tree = tree,
				   .limit = expected->limit ? expected->limit : UINT64_MAX,
				   .not_kept = expected->not_kept,
				   .root_error = root < 0 ? errno : 0 };
	if (root >= 0) {
		if (folders_init(&cursor->folders, root, tree, &cursor->folders_fault))
			cursor->root_error = cursor->folders_fault.code;
		close(root);
	}
	cursor->source = expected->source
				 ? source_open(expected->source, expected->data, NULL, fault)
				 : open_origin(expected, fault);
	if (expected->altered)
		cursor->source = changed_source(cursor->source, tree, fault);
	return cursor->source ? 0 : -1;
}

void cursor_close(struct cursor *cursor)
{
	source_free(cursor->source);
	folders_free(&cursor->folders);
}

int cursor_next(struct cursor *cursor)
{
	int more = cursor->position < cursor->limit;

	while (more > 0 && (more = source_next(cursor->source, &cursor->entry)) > 0 &&
	       entry_is_lost(&cursor->entry, cursor->not_kept))
		continue;
	if (more > 0)
		cursor->position++;
	else
		cursor->limit = cursor->position;
	return more;
}

int cursor_parent(struct cursor *cursor, const char **name)
{
	int parent;

	if (cursor->root_error) {
		errno = cursor->root_error;
		return -1;
	}
	cursor->folders_fault.code = 0;
	parent = folders_go_to_parent(&cursor->folders, cursor->entry.path,
				      cursor->entry.path_length, name);
	if (parent < 0)
		errno = cursor->folders_fault.code;
	return parent;
}
