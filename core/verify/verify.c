#include "core/verify/verify.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/changes/content.h"
#include "core/changes/marks.h"
#include "core/os/os.h"
#include "core/sources/first_names.h"
#include "core/tree/attributes.h"
#include "core/tree/walk.h"
#include "core/verify/compare.h"
#include "core/verify/cursor.h"

#define FNV_START 0xcbf29ce484222325
#define FNV_PRIME 0x100000001b3

struct verification {
	const char *tree;
	const struct expected_tree *expected;
	struct buffer hashes; /* of every expected path: 8 bytes an entry, whatever its depth */
	struct first_names links;
	struct buffer first_name;
	struct source *mix_content;
	uint64_t mix_files;
	struct fault *fault;
};

static uint64_t hash_more(uint64_t hash, const char *bytes, size_t size)
{
	while (size--)
		hash = (hash ^ (unsigned char)*bytes++) * FNV_PRIME;
	return hash;
}

static int by_hash(const void *one, const void *other)
{
	const uint64_t *a = one, *b = other;

	return (*a > *b) - (*a < *b);
}

static int mismatch(const struct verification *self, const char *path, const char *difference,
		    const char *detail)
{
	fault_set(self->fault, EBADMSG, "%s/%s %s%s", self->tree, path, difference, detail);
	return 1;
}

static int check_mode(const struct verification *self, const struct finding *finding)
{
	const struct entry *entry = finding->entry;
	mode_t found = finding->status.st_mode & ALLPERMS, wanted = entry->mode & ALLPERMS;

	if (found == wanted || self->expected->ignore_modes ||
	    self->expected->not_kept & KEEP_MODE || entry->implied ||
	    entry->type == ENTRY_SYMLINK || entry->type == ENTRY_HARDLINK)
		return 0;
	/* A folder gets its mode after its contents, which a job that stops early may not reach. */
	if (entry->type == ENTRY_FOLDER && self->expected->limit)
		return 0;
	fault_set(self->fault, EBADMSG, "%s/%s has mode %04o, not %04o", self->tree, entry->path,
		  found, wanted);
	return 1;
}

static int check_links(struct verification *self, const struct finding *finding)
{
	const struct entry *entry = finding->entry;
	int met;

	if (S_ISDIR(finding->status.st_mode) || finding->status.st_nlink < 2)
		return 0;
	met = first_names_note(&self->links, &finding->status, entry->path, &self->first_name);
	if (met < 0)
		return fault_set(self->fault, ENOMEM, "out of memory");
	if (met && entry->type != ENTRY_HARDLINK)
		return mismatch(self, entry->path, "should not be a hard link to ",
				self->first_name.bytes);
	return 0;
}

static int take_finding(const struct finding *finding, void *context)
{
	struct verification *self = context;
	uint64_t hash = hash_more(FNV_START, finding->entry->path, finding->entry->path_length);

	if (finding->likeness != LIKE_WHOLE)
		return mismatch(self, finding->entry->path, finding->difference, "");
	if (buffer_add(&self->hashes, &hash, sizeof(hash)))
		return fault_set(self->fault, ENOMEM, "out of memory");
	return check_mode(self, finding) ? 1 : check_links(self, finding);
}

/* A name that meta or mix added may be a link to an expected file, or a file of a mix. */
static int check_added_name(struct verification *self, const struct walk *walk)
{
	struct stat status;

	if (fstatat(folders_fd(&walk->folders), walk->name, &status, AT_SYMLINK_NOFOLLOW) ||
	    (has_several_names(&status) &&
	     first_names_note(&self->links, &status, walk->name, &self->first_name) < 0))
		return folders_fail(&walk->folders, "check", walk->name);
	if (!self->expected->mix_files || !is_mix_file(walk, entry_type_of(status.st_mode)))
		return 0;
	self->mix_files++;
	/* A copy with tree_data=none has emptied the file. */
	if (self->expected->data == DATA_NONE && !status.st_size)
		return 0;
	if (!self->mix_content)
		self->mix_content = content_open(DEFAULT_BLOCK_SIZE, self->fault);
	return self->mix_content ? content_check_mix_file(self->mix_content, walk) : -1;
}

static int check_expected(struct verification *self, const struct walk *walk)
{
	const struct buffer *folder = &walk->folders.path;
	const char *slash = folder->size ? "/" : "";
	uint64_t hash = hash_more(FNV_START, folder->bytes, folder->size);

	hash = hash_more(hash_more(hash, slash, strlen(slash)), walk->name, strlen(walk->name));
	if (self->hashes.size && bsearch(&hash, self->hashes.bytes,
					 self->hashes.size / sizeof(hash), sizeof(hash), by_hash))
		return 0;
	if (self->expected->altered &&
	    (path_kinds(folder->bytes, walk->name) & ~(NAME_RENAMED | NAME_MISSING)))
		return check_added_name(self, walk);
	fault_set(self->fault, EBADMSG, "%s/%s%s%s should not be there", self->tree, folder->bytes,
		  slash, walk->name);
	return 1;
}

static int descend_if_folder(struct walk *walk)
{
	struct stat status;

	if (walk->type == DT_UNKNOWN) {
		if (fstatat(folders_fd(&walk->folders), walk->name, &status, AT_SYMLINK_NOFOLLOW))
			return folders_fail(&walk->folders, "stat", walk->name);
		walk->type = IFTODT(status.st_mode);
	}
	if (walk->type != DT_DIR)
		return 0;
	if (walk_descend(walk))
		return -1;
	/* The kernel refuses this for another user's folder, whose access time then changes. */
	fcntl(folders_fd(&walk->folders), F_SETFL, os_no_atime);
	return 0;
}

static int find_extras(struct verification *self)
{
	int root = open_unnoticed(AT_FDCWD, self->tree, O_DIRECTORY), result;
	enum walk_step step;
	struct walk walk;

	if (root < 0)
		return fault_errno(self->fault, "cannot open %s", self->tree);
	if (self->hashes.size)
		qsort(self->hashes.bytes, self->hashes.size / sizeof(uint64_t), sizeof(uint64_t),
		      by_hash);
	result = walk_init(&walk, root, self->tree, ORDER_LISTED, self->fault);
	while (!result && (step = walk_next(&walk)) != WALK_END) {
		if (step == WALK_FAILED)
			result = -1;
		else if (step == WALK_NAME)
			result = check_expected(self, &walk) ? 1 : descend_if_folder(&walk);
	}
	walk_free(&walk);
	close(root);
	return result;
}

int verify_tree(const char *tree, const struct expected_tree *expected, struct fault *fault)
{
	struct verification self = { .tree = tree, .expected = expected, .fault = fault };
	int result = compare_entries(tree, expected, take_finding, &self, fault);

	if (!result)
		result = find_extras(&self);
	if (!result && first_names_unfinished(&self.links))
		result = mismatch(&self, first_names_unfinished(&self.links),
				  "has a hard link outside the tree", "");
	if (!result && self.mix_files != expected->mix_files) {
		fault_set(fault, EBADMSG,
			  "%s has %" PRIu64 " files of a mix, but the mix left %" PRIu64, tree,
			  self.mix_files, expected->mix_files);
		result = 1;
	}
	source_free(self.mix_content);
	first_names_free(&self.links);
	buffer_free(&self.first_name);
	buffer_free(&self.hashes);
	return result;
}
