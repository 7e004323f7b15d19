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

/* "kernel/fs/9p/9p.ko.xz" is the module 9p. The kernel takes '-' and '_' as the same. */
static char *module_name(const char *path)
{
	char *name = pool_printf("%.*s", (int)strcspn(basename(path), "."), basename(path));

	for (char *dash = name; (dash = strchr(dash, '-'));)
		*dash = '_';
	return name;
}

/*
 * Numbered in the order of loading. One that the kernel lacks shows when the guest needs it.
 * modprobe could list them too, but it mixes in what the host's own command line says.
 */
static void add_modules(struct initramfs *out, const struct kernel *kernel)
{
	const char *folder = path_from(kernel->root, kernel->release);
	const char *text = file_read(path_from(folder, "modules.dep"), 1 << 26, out->fault);
	const struct words lines = words_split(text ? text : "", "\n");
	struct words added = { 0 };

	for (size_t i = 0; i < lines.count; i++) {
		/* A line has a module and then all that it needs, the most basic last. */
		const struct words paths = words_split(lines.item[i], ": ");

		if (!paths.count || !is_one_of(module_name(paths.item[0]), BOOT_MODULES))
			continue;
		for (size_t k = paths.count; k--;) {
			if (words_have(&added, paths.item[k]))
				continue;
			words_add(&added, paths.item[k]);
			add_file(out,
				 pool_printf("modules/%03zu-%s.ko", added.count,
					     module_name(paths.item[k])),
				 path_from(folder, paths.item[k]));
		}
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
