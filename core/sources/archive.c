/* An archive as a source: its catalog, with data from a pack, the archive itself, or the pool. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "core/sources/backend.h"
#include "core/sources/pack.h"
#include "core/sources/scan.h"
#include "core/sources/unpack.h"

struct archive_source {
	struct source base;
	char *archive;
	struct catalog catalog;
	size_t index;
	struct buffer path, target;
	struct content content; /* what is left of the current file */
	struct pack pack;
	/* For decoding on the clock: */
	struct unpack *unpack;
	uint64_t member_number;
	struct chunk decoded;
	char *block;
};

static int advance(struct source *source)
{
	struct archive_source *self = (struct archive_source *)source;

	while (++self->index < catalog_count(&self->catalog))
		if (!catalog_member(&self->catalog, self->index)->replaced)
			return 1;
	return 0;
}

static int describe(struct source *source, struct entry *entry)
{
	struct archive_source *self = (struct archive_source *)source;

	if (catalog_describe(&self->catalog, self->index, entry, &self->content, &self->path,
			     &self->target))
		return fault_errno(source->fault, "cannot list the archive %s", self->archive);
	if (!source->options.xattrs)
		entry->xattrs_size = 0;
	source->content_seed = self->index * 0x9e3779b97f4a7c15;
	return 0;
}

static int from_pack(struct archive_source *self, uint64_t offset, size_t size, struct chunk *chunk)
{
	const char *old_window = self->pack.window;
	uint64_t old_start = self->pack.window_start;

	*chunk = (struct chunk){ pack_data(&self->pack, offset, size), size };
	if (!chunk->bytes)
		return fault_errno(self->base.fault, "cannot read the decoded archive %s",
				   self->archive);
	if (!old_window || old_start != self->pack.window_start)
		calls_restart(self->base.options.calls);
	return 0;
}

static int stage(struct source *source)
{
	struct archive_source *self = (struct archive_source *)source;
	const struct member *member = catalog_member(&self->catalog, self->index);
	const uint64_t old_start = self->pack.window_start;
	struct chunk chunk;

	if (self->pack.fd < 0 || source->options.data != DATA_REAL || member->type != ENTRY_FILE ||
	    member->extra || !member->size)
		return 0;
	if (from_pack(self, member->content, MIN(member->size, source->options.block_size), &chunk))
		return -1;
	return old_start != self->pack.window_start;
}

static int changed(struct archive_source *self)
{
	return fault_set(self->base.fault, EIO, "the archive %s changed during the job",
			 self->archive);
}

/* Only a hard link that outlives its file's first name can lead backwards. */
static int seek_member(struct archive_source *self)
{
	struct archive_entry *member;

	if (self->content.place <= self->member_number) {
		unpack_free(self->unpack);
		self->member_number = 0;
		self->unpack = unpack_open(self->archive, self->base.fault);
		if (!self->unpack)
			return -1;
	}
	for (; self->member_number < self->content.place; self->member_number++)
		if (unpack_next(self->unpack, &member) <= 0)
			return changed(self);
	self->decoded.size = self->content.place = 0;
	return 0;
}

static int from_archive(struct archive_source *self, size_t size, struct chunk *chunk)
{
	int64_t offset;

	if (self->content.place && seek_member(self))
		return -1;
	for (size_t done = 0; done < size;) {
		size_t part;

		if (!self->decoded.size && unpack_data(self->unpack, &self->decoded, &offset) <= 0)
			return changed(self);
		part = MIN(size - done, self->decoded.size);
		if (!part)
			continue;
		memcpy(self->block + done, self->decoded.bytes, part);
		self->decoded.bytes = (const char *)self->decoded.bytes + part;
		self->decoded.size -= part;
		done += part;
	}
	*chunk = (struct chunk){ self->block, size };
	calls_restart(self->base.options.calls);
	return 0;
}

/* Shortens `size` to the hole or the data at `offset`, and says whether it is a hole. */
static bool find_hole(struct content *content, uint64_t offset, size_t *size)
{
	for (; content->extent_count; content->extent_count--) {
		struct data_extent extent;

		memcpy(&extent, content->extents, sizeof(extent));
		if (offset < extent.offset + extent.size) {
			bool hole = offset < extent.offset;

			*size = MIN(*size, extent.offset + (hole ? 0 : extent.size) - offset);
			return hole;
		}
		content->extents += sizeof(extent);
	}
	return true;
}

static int read_chunk(struct source *source, size_t size, struct chunk *chunk)
{
	struct archive_source *self = (struct archive_source *)source;

	if (self->content.extents && find_hole(&self->content, source->offset, &size)) {
		*chunk = (struct chunk){ NULL, size };
		return 0;
	}
	if (source->options.data == DATA_SYNTHETIC) {
		source_seeded_chunk(source, size, chunk);
		return 0;
	}
	if (self->pack.fd < 0)
		return from_archive(self, size, chunk);
	self->content.place += size;
	return from_pack(self, self->content.place - size, size, chunk);
}

static void free_archive_source(struct source *source)
{
	struct archive_source *self = (struct archive_source *)source;

	unpack_free(self->unpack);
	pack_close(&self->pack);
	catalog_free(&self->catalog);
	buffer_free(&self->path);
	buffer_free(&self->target);
	free(self->archive);
	free(self->block);
}

static int load(struct archive_source *self)
{
	const struct source_options *options = &self->base.options;
	struct fault *fault = self->base.fault;
	int is_pack = pack_open(&self->pack, self->archive, &self->catalog, fault);

	if (is_pack > 0 && options->decode_inline)
		return fault_set(fault, EINVAL,
				 "tree_decode=inline needs the archive, but %s is already decoded",
				 self->archive);
	if (is_pack < 0)
		return -1;
	if (options->data == DATA_REAL && !options->decode_inline)
		return (!is_pack && pack_build(&self->pack, self->archive, options->target_folder,
					       &self->catalog, fault)) ||
		       pack_warm(&self->pack);
	if (is_pack)
		return 0;
	if (scan_archive(self->archive, NULL, &self->catalog, fault))
		return -1;
	if (options->data != DATA_REAL)
		return 0;
	self->block = source_new_block(&self->base);
	self->unpack = unpack_open(self->archive, fault);
	return self->block && self->unpack ? 0 : -1;
}

struct source *archive_source_open(const char *path, const struct source_options *options,
				   struct fault *fault)
{
	static const struct source_ops ops = { .advance = advance,
					       .describe = describe,
					       .read = read_chunk,
					       .stage = stage,
					       .free = free_archive_source };
	struct archive_source *self =
		source_new(sizeof(*self), &ops, options, options->data == DATA_SYNTHETIC, fault);

	if (!self)
		return NULL;
	self->pack.fd = -1;
	self->archive = strdup(path);
	if (!self->archive || load(self) || describe(&self->base, &self->base.top)) {
		fault_errno(fault, "cannot open the archive %s", path);
		source_free(&self->base);
		return NULL;
	}
	return &self->base;
}
