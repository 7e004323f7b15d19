#include "core/sources/unpack.h"

#include <archive.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define BLOCK_SIZE (256 * 1024)

/*
 * A compressed file is decoded by a reader of its own, since its checksum comes after the
 * archive's end, where libarchive stops. gzip goes through zlib: libarchive ignores its CRC.
 */
struct unpack {
	char *path;
	struct fault *fault;
	struct archive *archive;
	struct archive *decoder;
	gzFile gzip;
	bool is_tar;
	locale_t locale, old_locale;
	char block[BLOCK_SIZE];
};

static int fail(struct unpack *unpack, const char *cause)
{
	return fault_set(unpack->fault, EINVAL, "cannot read the archive %s: %s", unpack->path,
			 cause ? cause : "it is cut off or corrupt");
}

static la_ssize_t decode(struct archive *archive, void *context, const void **bytes)
{
	struct unpack *unpack = context;
	la_ssize_t size;
	int error;

	(void)archive;
	*bytes = unpack->block;
	if (unpack->decoder) {
		size = archive_read_data(unpack->decoder, unpack->block, BLOCK_SIZE);
		return size < 0 ? fail(unpack, archive_error_string(unpack->decoder)) : size;
	}
	size = gzread(unpack->gzip, unpack->block, BLOCK_SIZE);
	gzerror(unpack->gzip, &error);
	return size < 0 || error ? fail(unpack, "its gzip data is cut off or corrupt") : size;
}

/* Every format but mtree, whose members take their content from files on this machine. */
static struct archive *new_reader(void)
{
	static const int formats[] = {
		ARCHIVE_FORMAT_TAR,    ARCHIVE_FORMAT_CPIO,    ARCHIVE_FORMAT_ZIP,
		ARCHIVE_FORMAT_7ZIP,   ARCHIVE_FORMAT_ISO9660, ARCHIVE_FORMAT_AR,
		ARCHIVE_FORMAT_CAB,    ARCHIVE_FORMAT_LHA,     ARCHIVE_FORMAT_RAR,
		ARCHIVE_FORMAT_RAR_V5, ARCHIVE_FORMAT_XAR,
	};
	struct archive *archive = archive_read_new();

	/* What this build of libarchive lacks is reported when such a file is read. */
	for (size_t i = 0; archive && i < sizeof(formats) / sizeof(*formats); i++)
		archive_read_support_format_by_code(archive, formats[i]);
	if (archive) {
		archive_read_support_format_warc(archive);
		archive_read_support_filter_all(archive);
	}
	return archive;
}

/* Returns the file's outer compression, or -1. */
static int recognize(struct unpack *unpack)
{
	struct archive *archive = new_reader();
	struct archive_entry *member;
	int filter;

	if (!archive)
		return fail(unpack, strerror(ENOMEM));
	if (archive_read_open_filename(archive, unpack->path, BLOCK_SIZE)) {
		filter = fail(unpack, archive_error_string(archive));
	} else {
		/* A bad first member is met again, and reported, by the real reader. */
		archive_read_next_header(archive, &member);
		unpack->is_tar =
			(archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
		filter = archive_filter_count(archive) < 2
				 ? ARCHIVE_FILTER_NONE
				 : archive_filter_code(archive, archive_filter_count(archive) - 2);
	}
	archive_read_free(archive);
	return filter;
}

static int open_decoder(struct unpack *unpack, int filter)
{
	struct archive_entry *stream;

	if (filter == ARCHIVE_FILTER_GZIP) {
		unpack->gzip = gzopen(unpack->path, "rbe");
		return unpack->gzip ? 0 : fail(unpack, strerror(errno));
	}
	unpack->decoder = archive_read_new();
	if (!unpack->decoder)
		return fail(unpack, strerror(ENOMEM));
	archive_read_support_filter_all(unpack->decoder);
	if (archive_read_support_format_raw(unpack->decoder) ||
	    archive_read_open_filename(unpack->decoder, unpack->path, BLOCK_SIZE) ||
	    archive_read_next_header(unpack->decoder, &stream))
		return fail(unpack, archive_error_string(unpack->decoder));
	return 0;
}

static int start(struct unpack *unpack)
{
	struct stat status;
	int filter;

	if (stat(unpack->path, &status))
		return fault_errno(unpack->fault, "cannot open the archive %s", unpack->path);
	if (!S_ISREG(status.st_mode))
		return fail(unpack, S_ISDIR(status.st_mode)
					    ? "it is a folder, which only the copy engine takes"
					    : "it is not a regular file");
	filter = recognize(unpack);
	if (filter < 0)
		return -1;
	/* In "C" a tar's names keep their bytes; UTF-8 would have libarchive normalize them. */
	unpack->locale = newlocale(LC_CTYPE_MASK, unpack->is_tar ? "C" : "C.UTF-8", (locale_t)0);
	if (!unpack->locale)
		return fail(unpack, "the C.UTF-8 locale is missing");
	unpack->old_locale = uselocale(unpack->locale);
	unpack->archive = new_reader();
	if (!unpack->archive)
		return fail(unpack, strerror(ENOMEM));
	if (filter != ARCHIVE_FILTER_NONE && open_decoder(unpack, filter))
		return -1;
	if (filter == ARCHIVE_FILTER_NONE
		    ? archive_read_open_filename(unpack->archive, unpack->path, BLOCK_SIZE)
		    : archive_read_open(unpack->archive, unpack, NULL, decode, NULL))
		return fail(unpack, archive_error_string(unpack->archive));
	return 0;
}

struct unpack *unpack_open(const char *path, struct fault *fault)
{
	struct unpack *unpack = calloc(1, sizeof(*unpack));

	if (unpack) {
		unpack->fault = fault;
		unpack->path = strdup(path);
	}
	if (!unpack || !unpack->path || start(unpack)) {
		fault_errno(fault, "cannot open the archive %s", path);
		unpack_free(unpack);
		return NULL;
	}
	return unpack;
}

static int check_end(struct unpack *unpack)
{
	la_ssize_t size = 0;
	const void *bytes;

	while ((unpack->gzip || unpack->decoder) && (size = decode(NULL, unpack, &bytes)) > 0)
		continue;
	return (int)size;
}

static int next_member(struct unpack *unpack, struct archive_entry **member)
{
	int status = archive_read_next_header(unpack->archive, member);
	const char *error = archive_error_string(unpack->archive);

	if (status == ARCHIVE_EOF)
		return check_end(unpack);
	/* A name that is not converted is passed on as it is, which is what we want. */
	if (status != ARCHIVE_OK && !(status == ARCHIVE_WARN && error && strstr(error, "convert")))
		return fail(unpack, error);
	return archive_entry_pathname(*member) ? 1 : fail(unpack, "a member's name is unreadable");
}

static bool is_ar(struct unpack *unpack)
{
	return (archive_format(unpack->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_AR;
}

int unpack_next(struct unpack *unpack, struct archive_entry **member)
{
	int more;

	/* libarchive passes on a static library's tables of symbols and long names as members. */
	do
		more = next_member(unpack, member);
	while (more > 0 && is_ar(unpack) && archive_entry_pathname(*member)[0] == '/');
	/* ar holds only files, and may leave the type out of their mode. */
	if (more > 0 && is_ar(unpack))
		archive_entry_set_filetype(*member, AE_IFREG);
	return more;
}

int unpack_data(struct unpack *unpack, struct chunk *chunk, int64_t *offset)
{
	la_int64_t position;
	int status =
		archive_read_data_block(unpack->archive, &chunk->bytes, &chunk->size, &position);

	if (status == ARCHIVE_EOF)
		return 0;
	if (status != ARCHIVE_OK)
		return fail(unpack, archive_error_string(unpack->archive));
	*offset = position;
	return 1;
}

void unpack_free(struct unpack *unpack)
{
	if (!unpack)
		return;
	archive_read_free(unpack->archive);
	archive_read_free(unpack->decoder);
	if (unpack->gzip)
		gzclose(unpack->gzip);
	if (unpack->locale) {
		uselocale(unpack->old_locale);
		freelocale(unpack->locale);
	}
	free(unpack->path);
	free(unpack);
}
