#include "plugins/matrix/guest/initramfs.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

#include "base/buffer.h"
#include "base/embed.h"
#include "base/files.h"
#include "plugins/matrix/process/process.h"

#define BOOT_MODULES "virtio_pci virtio_blk 9pnet_virtio 9p overlay"

extern const char init_script[];
EMBED(init_script, "plugins/matrix/guest/init.sh");

struct initramfs {
	struct archive *archive;
	struct words folders;
	struct fault *fault;
};

static void add_entry(struct initramfs *out, const char *path, mode_t type, const void *bytes,
		      size_t size)
{
	const char *folder = path_folder(path);
	struct archive_entry *entry;

	if (strchr(path, '/') && !words_have(&out->folders, folder)) {
		words_add(&out->folders, folder);
		add_entry(out, folder, AE_IFDIR, NULL, 0);
	}
	entry = must(archive_entry_new());
	archive_entry_set_pathname(entry, path);
	archive_entry_set_mode(entry, type | 0755);
	archive_entry_set_nlink(entry, 1);
	archive_entry_set_size(entry, type == AE_IFREG ? (la_int64_t)size : 0);
	if (type == AE_IFLNK)
		archive_entry_set_symlink(entry, bytes);
	if (archive_write_header(out->archive, entry) ||
	    (type == AE_IFREG && archive_write_data(out->archive, bytes, size) < 0))
		fault_set(out->fault, EIO, "cannot write the initramfs: %s",
			  archive_error_string(out->archive));
	archive_entry_free(entry);
}

/* Decompressed, since not every busybox can do that for a module. */
static void add_file(struct initramfs *out, const char *path, const char *source)
{
	struct archive *in = must(archive_read_new());
	struct archive_entry *entry;
	struct buffer content = { 0 };
	char block[1 << 16];
	la_ssize_t size = -1;

	archive_read_support_filter_all(in);
	archive_read_support_format_raw(in);
	if (!archive_read_open_filename(in, source, sizeof(block)) &&
	    !archive_read_next_header(in, &entry))
		while ((size = archive_read_data(in, block, sizeof(block))) > 0)
			if (buffer_add(&content, block, (size_t)size))
				must(NULL);
	if (size)
		fault_set(out->fault, EIO, "cannot read %s: %s", source, archive_error_string(in));
	else
		add_entry(out, path, AE_IFREG, content.bytes, content.size);
	buffer_free(&content);
	archive_read_free(in);
}

/* With the libraries that it needs. A static one has none, and ldd then fails. */
static void add_busybox(struct initramfs *out)
{
	const char *busybox = program_find("busybox");
	struct command ldd = { .argv = words_split("ldd", "") };
	struct fault is_static = { 0 };
	struct words words;

	add_file(out, "bin/busybox", busybox);
	add_entry(out, "bin/sh", AE_IFLNK, "busybox", 0);
	words_add(&ldd.argv, busybox);
	if (command_run(&ldd, &is_static))
		return;
	words = words_split(ldd.out, " \t\n");
	for (size_t i = 0; i < words.count; i++)
		if (*words.item[i] == '/')
			add_file(out, words.item[i] + 1, words.item[i]);
}

/* Numbered in the order of loading. One that the kernel lacks shows when the guest needs it. */
static void add_modules(struct initramfs *out, const struct kernel *kernel)
{
	struct command modprobe = {
		.argv = words_split("modprobe -C /dev/null --show-depends -a " BOOT_MODULES, " ")
	};
	struct words lines, added = { 0 };
	struct fault some_missing = { 0 };

	modprobe.argv.item[0] = path_from(path_folder(program_find("depmod")), "modprobe");
	words_add(&modprobe.argv, pool_printf("--dirname=%s", kernel->root));
	words_add(&modprobe.argv, pool_printf("--set-version=%s", kernel->release));
	command_run(&modprobe, &some_missing);
	lines = words_split(modprobe.out, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		const char *path;

		if (!starts_with(lines.item[i], "insmod ") || words_have(&added, lines.item[i]))
			continue;
		words_add(&added, lines.item[i]);
		path = trim(pool_printf("%s", lines.item[i] + strlen("insmod ")));
		add_file(out, pool_printf("modules/%03zu.ko", added.count), path);
	}
}

int initramfs_write(const struct kernel *kernel, struct fault *fault)
{
	struct initramfs out = { .archive = must(archive_write_new()), .fault = fault };
	const bool is_open = !archive_write_set_format_cpio_newc(out.archive) &&
			     !archive_write_open_filename(out.archive, kernel->initramfs);

	if (is_open) {
		add_entry(&out, "init", AE_IFREG, init_script, strlen(init_script));
		add_entry(&out, "kernel", AE_IFREG, kernel->root, strlen(kernel->root));
		add_busybox(&out);
		if (kernel->modules)
			add_modules(&out, kernel);
	}
	if (!is_open || archive_write_close(out.archive))
		fault_set(fault, EIO, "cannot write %s: %s", kernel->initramfs,
			  archive_error_string(out.archive));
	archive_write_free(out.archive);
	return fault->code ? -1 : 0;
}
