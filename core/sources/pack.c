#include "core/sources/pack.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/os/os.h"
#include "core/sources/scan.h"

#define MAGIC "fiotree pack " FIOTREE_VERSION
#define WINDOW_SIZE (8 << 20)
/* With both ends of a window aligned, each huge page maps as one. */
#define WINDOW_ALIGN (2 << 20)

struct trailer {
	uint64_t data_size, members_size, strings_size;
	char magic[40];
};

int scratch_file(const char *target_folder, struct fault *fault)
{
	const char *const folders[] = { getenv("TMPDIR"), "/var/tmp", "/tmp" };
	struct stat target, status;
	int fd = -1;

	if (target_folder && stat(target_folder, &target))
		return fault_errno(fault, "cannot find %s", target_folder);
	for (size_t i = 0; fd < 0 && i < sizeof(folders) / sizeof(*folders); i++)
		if (folders[i] && !stat(folders[i], &status) &&
		    (!target_folder || status.st_dev != target.st_dev))
			fd = os_nameless_file(folders[i]);
	if (fd < 0)
		fd = os_nameless_file(NULL);
	return fd < 0 ? fault_errno(fault, "cannot create a temporary file") : fd;
}

static int read_part(int fd, uint64_t offset, uint64_t size, struct buffer *part)
{
	if (buffer_resize(part, size))
		return -1;
	for (size_t done = 0; done < size;) {
		ssize_t got = pread(fd, part->bytes + done, size - done, (off_t)(offset + done));

		if (got <= 0)
			return -1;
		done += (size_t)got;
	}
	return 0;
}

int pack_open(struct pack *pack, const char *path, struct catalog *catalog, struct fault *fault)
{
	struct trailer trailer;
	struct stat status;

	*pack = (struct pack){ .fd = -1 };
	/* A catalog is trusted, so a file with a name, which anyone may have sent, is never one. */
	if (stat(path, &status) || !S_ISREG(status.st_mode) || status.st_nlink ||
	    status.st_size < (off_t)sizeof(trailer))
		return 0;
	pack->fd = open(path, O_RDONLY | O_CLOEXEC);
	if (pack->fd < 0 || pread(pack->fd, &trailer, sizeof(trailer),
				  status.st_size - (off_t)sizeof(trailer)) != sizeof(trailer))
		return fault_errno(fault, "cannot read the archive %s", path);
	if (strncmp(trailer.magic, MAGIC, sizeof(trailer.magic)) != 0) {
		pack_close(pack);
		return 0;
	}
	pack->data_size = trailer.data_size;
	if (read_part(pack->fd, trailer.data_size, trailer.members_size, &catalog->members) ||
	    read_part(pack->fd, trailer.data_size + trailer.members_size, trailer.strings_size,
		      &catalog->strings))
		return fault_errno(fault, "cannot read the decoded archive %s", path);
	return 1;
}

static int write_catalog(struct pack *pack, FILE *file, const struct catalog *catalog)
{
	struct trailer trailer = { 0, catalog->members.size, catalog->strings.size, MAGIC };
	off_t end = ftello(file);

	trailer.data_size = pack->data_size = (uint64_t)end;
	/* Synced, or its writeback would compete with the job. */
	return end < 0 || fwrite(catalog->members.bytes, catalog->members.size, 1, file) != 1 ||
	       fwrite(catalog->strings.bytes, catalog->strings.size, 1, file) != 1 ||
	       fwrite(&trailer, sizeof(trailer), 1, file) != 1 || fflush(file) || fsync(pack->fd);
}

int pack_build(struct pack *pack, const char *archive, const char *target_folder,
	       struct catalog *catalog, struct fault *fault)
{
	/* Large writes give the page cache large folios, which map quickly. */
	char *space = malloc(WINDOW_ALIGN);
	FILE *file = NULL;
	int copy, result = -1;

	*pack = (struct pack){ .fd = scratch_file(target_folder, fault) };
	copy = pack->fd < 0 ? -1 : fcntl(pack->fd, F_DUPFD_CLOEXEC, 0);
	if (copy >= 0 && !(file = fdopen(copy, "w")))
		close(copy);
	if (file && space && !setvbuf(file, space, _IOFBF, WINDOW_ALIGN) &&
	    !scan_archive(archive, file, catalog, fault) && !write_catalog(pack, file, catalog))
		result = 0;
	if (result || fclose(file)) {
		fault_errno(fault, "cannot store the decoded archive %s (TMPDIR chooses where)",
			    archive);
		if (result && file)
			fclose(file);
		result = -1;
	}
	free(space);
	return result;
}

int pack_create(const char *archive, const char *target_folder, struct fault *fault)
{
	struct catalog catalog = { 0 };
	struct pack pack;

	if (pack_build(&pack, archive, target_folder, &catalog, fault))
		pack_close(&pack);
	catalog_free(&catalog);
	return pack.fd;
}

static void unmap_window(struct pack *pack)
{
	if (pack->window)
		munmap(pack->window, pack->window_size);
	pack->window = NULL;
	pack->window_size = 0;
}

/* Writing from a mapping copies the data once, where read and write would copy it twice. */
const char *pack_data(struct pack *pack, uint64_t offset, size_t size)
{
	if (offset < pack->window_start || offset + size > pack->window_start + pack->window_size) {
		uint64_t start = offset / WINDOW_ALIGN * WINDOW_ALIGN;
		uint64_t end = MIN(MAX(roundup(offset + size, WINDOW_ALIGN), start + WINDOW_SIZE),
				   pack->data_size);
		char *window;

		unmap_window(pack);
		window = os_map_present(pack->fd, (off_t)start, end - start);
		if (window == MAP_FAILED)
			return NULL;
		pack->window = window;
		pack->window_start = start;
		pack->window_size = end - start;
	}
	return pack->window + (offset - pack->window_start);
}

int pack_warm(struct pack *pack)
{
	for (uint64_t at = 0; at < pack->data_size; at = pack->window_start + pack->window_size) {
		os_prefer_huge_pages(pack->fd, (off_t)at, MIN(WINDOW_SIZE, pack->data_size - at));
		if (!pack_data(pack, at, 1))
			return -1;
	}
	return 0;
}

void pack_close(struct pack *pack)
{
	unmap_window(pack);
	if (pack->fd >= 0)
		close(pack->fd);
	pack->fd = -1;
}
