#include "plugins/matrix/guest/exchange.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/embed.h"
#include "base/files.h"

#define EXCHANGE_BYTES (1LL << 40)

extern const char agent_script[];
EMBED(agent_script, "plugins/matrix/guest/agent.sh");

int exchange_open(struct fault *fault)
{
	const char *block = pool_printf("%-*s", EXCHANGE_BLOCK, agent_script);
	const int fd = memfd_create("exchange", MFD_CLOEXEC);

	if (fd >= 0 && !ftruncate(fd, EXCHANGE_BYTES) &&
	    write(fd, block, EXCHANGE_BLOCK) == EXCHANGE_BLOCK)
		return fd;
	fault_errno(fault, "cannot make a disk for the guest's files");
	if (fd >= 0)
		close(fd);
	return -1;
}

static int failed(struct archive *archive, const char *what, struct fault *fault)
{
	const char *reason = archive_error_string(archive);

	return fault_set(fault, EIO, "cannot %s: %s", what, reason ? reason : "it ends early");
}

static int copy_data(struct archive *from, struct archive *to)
{
	char block[EXCHANGE_BLOCK];
	la_ssize_t size;

	while ((size = archive_read_data(from, block, sizeof(block))) > 0)
		if (archive_write_data(to, block, (size_t)size) != size)
			return -1;
	return size ? -1 : 0;
}

static int add_path(struct archive *out, const char *path, const char *name, struct fault *fault)
{
	struct archive *in = must(archive_read_disk_new());
	struct archive_entry *entry;
	int status = archive_read_disk_set_symlink_hybrid(in);

	if (!status)
		status = archive_read_disk_open(in, path);
	while (!status && !(status = archive_read_next_header(in, &entry))) {
		archive_entry_copy_pathname(
			entry,
			pool_printf("%s%s", name, archive_entry_pathname(entry) + strlen(path)));
		if (archive_entry_filetype(entry) != AE_IFSOCK)
			status = archive_read_disk_descend(in) ||
						 archive_write_header(out, entry) ||
						 (archive_entry_size(entry) > 0 &&
						  copy_data(in, out))
					 ? ARCHIVE_FATAL
					 : 0;
	}
	if (status != ARCHIVE_EOF)
		failed(archive_errno(out) ? out : in, pool_printf("give %s to the guest", path),
		       fault);
	archive_read_free(in);
	return status == ARCHIVE_EOF ? 0 : -1;
}

static int add_script(struct archive *out, const char *script)
{
	struct archive_entry *entry = must(archive_entry_new());
	int status;

	archive_entry_set_pathname(entry, "request");
	archive_entry_set_mode(entry, AE_IFREG | 0600);
	archive_entry_set_size(entry, (la_int64_t)strlen(script));
	status = archive_write_header(out, entry) ||
		 archive_write_data(out, script, strlen(script)) < 0;
	archive_entry_free(entry);
	return status;
}

int64_t exchange_send(int exchange, const char *script, const struct words *files,
		      struct fault *fault)
{
	struct archive *out;
	int status;
	off_t end = 0;

	if (fallocate(exchange, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, EXCHANGE_BYTES) ||
	    lseek(exchange, 0, SEEK_SET))
		return fault_errno(fault, "cannot empty the disk for the guest's files");
	out = must(archive_write_new());
	status = archive_write_set_format_gnutar(out) || archive_write_open_fd(out, exchange) ||
		 add_script(out, script);
	for (size_t i = 0; !status && i < files->count; i += 2)
		status = add_path(out, files->item[i], files->item[i + 1], fault);
	if (status || archive_write_close(out) || (end = lseek(exchange, 0, SEEK_CUR)) < 0)
		status = failed(out, "write to the guest", fault);
	archive_write_free(out);
	return status ? -1 : end / EXCHANGE_BLOCK + 1;
}

static struct archive *open_archive(const char *path, struct fault *fault)
{
	struct archive *in = must(archive_read_new());

	if (!archive_read_support_filter_gzip(in) && !archive_read_support_format_tar(in) &&
	    !archive_read_support_format_cpio(in) &&
	    !archive_read_open_filename(in, path, EXCHANGE_BLOCK))
		return in;
	failed(in, pool_printf("read %s", path), fault);
	archive_read_free(in);
	return NULL;
}

/* What the folder has already is what the guest was sent. */
static int save_file(struct archive *in, const char *folder, const char *name, struct fault *fault)
{
	int fd, status;

	if (!folder || *name == '/' || strstr(name, "../"))
		return 0;
	fd = open(path_from(folder, name), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
	if (fd < 0)
		return errno == EEXIST ? 0 : fault_errno(fault, "cannot save the guest's %s", name);
	status = archive_read_data_into_fd(in, fd) ? failed(in, "save a file of the guest", fault)
						   : 0;
	return close(fd) ? fault_errno(fault, "cannot save the guest's %s", name) : status;
}

static int take_entry(struct archive *in, const char *name, const char *folder,
		      struct command *command, const struct running_program *outputs,
		      struct fault *fault)
{
	char digits[8] = "";

	if (starts_with(name, "./work/"))
		return save_file(in, folder, name + strlen("./work/"), fault);
	if (!strcmp(name, "./status") && archive_read_data(in, digits, sizeof(digits) - 1) > 0)
		command->status = (int)strtol(digits, NULL, 10);
	if (is_one_of(name, "./out ./err") &&
	    archive_read_data_into_fd(in, strcmp(name, "./out") ? outputs->err : outputs->out))
		return failed(in, "read the guest's output", fault);
	return 0;
}

int exchange_receive(int exchange, const char *folder, struct command *command,
		     const struct running_program *outputs, struct fault *fault)
{
	struct archive *in = open_archive(path_of_descriptor(exchange), fault);
	struct archive_entry *entry;
	int status = in ? 0 : -1;

	while (!status && !(status = archive_read_next_header(in, &entry)))
		if (archive_entry_filetype(entry) == AE_IFREG)
			status = take_entry(in, archive_entry_pathname(entry), folder, command,
					    outputs, fault);
	if (status != ARCHIVE_EOF || command->status < 0) {
		command->status = -1;
		if (in)
			failed(in, "read the guest's answer", fault);
	}
	archive_read_free(in);
	return command->status < 0 ? -1 : 0;
}

struct extraction {
	const char *archive, *folder;
};

/* libarchive works in the current folder. */
static int extract_in_child(void *context, struct fault *fault)
{
	const int flags = ARCHIVE_EXTRACT_PERM | ARCHIVE_EXTRACT_OWNER | ARCHIVE_EXTRACT_TIME |
			  ARCHIVE_EXTRACT_SPARSE | ARCHIVE_EXTRACT_SECURE_SYMLINKS |
			  ARCHIVE_EXTRACT_SECURE_NODOTDOT | ARCHIVE_EXTRACT_SECURE_NOABSOLUTEPATHS;
	const struct extraction *order = context;
	struct archive *in = open_archive(order->archive, fault);
	struct archive_entry *entry;
	int status = in ? 0 : -1;

	if (!status && chdir(order->folder))
		status = fault_errno(fault, "cannot enter %s", order->folder);
	while (!status && !(status = archive_read_next_header(in, &entry)))
		status = archive_read_extract(in, entry, flags);
	if (in && status != ARCHIVE_EOF)
		failed(in, pool_printf("extract into %s", order->folder), fault);
	return archive_read_free(in) || status != ARCHIVE_EOF
		       ? fault_set(fault, EIO, "cannot finish %s", order->folder)
		       : 0;
}

int archive_extract_into(const char *archive, const char *folder, struct fault *fault)
{
	const struct call call = { .function = extract_in_child,
				   .context = &(struct extraction){ archive, folder },
				   .label = "an extraction" };

	return call_in_child(&call, fault);
}
