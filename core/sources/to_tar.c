/* Any source as a plain tar, so that the real tar can extract the same tree. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <unistd.h>

#include "core/sources/backend.h"
#include "core/sources/pack.h"

static int put_header(struct archive *tar, struct archive_entry *member, const struct entry *entry)
{
	archive_entry_clear(member);
	archive_entry_copy_pathname(member, entry->path);
	archive_entry_set_mode(member, entry->mode);
	archive_entry_set_uid(member, entry->uid);
	archive_entry_set_gid(member, entry->gid);
	archive_entry_set_rdev(member, entry->device);
	archive_entry_set_mtime(member, entry->mtime.tv_sec, 0);
	archive_entry_set_size(member, (la_int64_t)entry->size);
	if (entry->type == ENTRY_SYMLINK)
		archive_entry_copy_symlink(member, entry->target);
	if (entry->type == ENTRY_HARDLINK)
		archive_entry_copy_hardlink(member, entry->target);
	return archive_write_header(tar, member);
}

static int put_content(struct archive *tar, struct source *source)
{
	static const char zeros[65536];
	struct chunk chunk;
	int more;

	while ((more = source_read(source, sizeof(zeros), &chunk)) > 0)
		if (archive_write_data(tar, chunk.bytes ? chunk.bytes : zeros, chunk.size) < 0)
			return -1;
	return more;
}

static int put_entries(struct archive *tar, struct source *source)
{
	struct archive_entry *member = archive_entry_new();
	struct entry entry;
	int more = member ? 1 : -1;

	while (more > 0 && (more = source_next(source, &entry)) > 0)
		if (!entry.implied && (put_header(tar, member, &entry) || put_content(tar, source)))
			more = -1;
	archive_entry_free(member);
	return more;
}

int source_to_tar(const char *spec, const struct source_options *options, struct fault *fault)
{
	struct source *source = source_open_with(spec, options, fault);
	int fd = source ? scratch_file(options->target_folder, fault) : -1;
	struct archive *tar = archive_write_new();

	if (fd < 0 || !tar || archive_write_set_format_gnutar(tar) ||
	    archive_write_open_fd(tar, fd) || put_entries(tar, source) ||
	    archive_write_close(tar) || fsync(fd) || lseek(fd, 0, SEEK_SET)) {
		if (tar && archive_error_string(tar))
			fault_set(fault, EIO, "cannot make a tar of %s: %s", spec,
				  archive_error_string(tar));
		fault_errno(fault, "cannot make a tar of %s", spec);
	}
	archive_write_free(tar);
	source_free(source);
	if (fd < 0 || !fault->code)
		return fd;
	close(fd);
	return -1;
}
