#include "plugins/matrix/guest/kernel.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "base/index.h"
#include "plugins/matrix/guest/find.h"
#include "plugins/matrix/guest/initramfs.h"
#include "plugins/matrix/guest/workspace.h"
#include "plugins/matrix/process/process.h"

int kernel_check(const char *path, const char *modules, struct fault *fault)
{
	struct kernel kernel = { 0 };

	if (modules && access(modules, R_OK))
		return fault_errno(fault, "cannot read the modules %s", modules);
	if ((is_debian_package(path) || (modules && is_debian_package(modules))) &&
	    !program_find("dpkg-deb"))
		return fault_set(fault, ENOENT, "a .deb needs dpkg-deb, which is not installed");
	if (is_debian_package(path))
		return 0;
	if (find_kernel(path, path, &kernel, fault))
		return -1;
	if (modules && is_debian_package(modules))
		return 0;
	if (modules && find_modules(modules, modules, &kernel, fault))
		return -1;
	return check_config(&kernel, path, fault);
}

/* A package becomes the folder `into`; anything else stays as it is. */
static const char *unpacked(const char *path, const char *into, struct fault *fault)
{
	struct command command = { .argv = words_split("dpkg-deb --extract", " "),
				   .label = pool_printf("unpacking %s", path) };

	if (!is_debian_package(path))
		return path;
	words_add(&command.argv, path);
	words_add(&command.argv, into);
	return command_run(&command, fault) ? NULL : into;
}

static int by_name(const FTSENT **one, const FTSENT **other)
{
	return strcmp((*one)->fts_name, (*other)->fts_name);
}

static int list_installed_modules(const char *folder, struct words *files, struct fault *fault)
{
	char *const roots[] = { (char *)folder, NULL };
	FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);

	if (!walk)
		return fault_errno(fault, "cannot read %s", folder);
	for (FTSENT *entry; (entry = fts_read(walk));)
		if (entry->fts_level == 1 && is_one_of(entry->fts_name, "build source"))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F && strstr(entry->fts_name, ".ko"))
			words_add(files, pool_printf("%s", entry->fts_path));
	fts_close(walk);
	return 0;
}

/* Lines are fs/xfs/xfs.o since Linux 6.2, fs/xfs/xfs.ko before, and once began with kernel/. */
static int list_built_modules(const char *tree, struct words *files, struct fault *fault)
{
	const char *order = file_read(path_from(tree, "modules.order"), 1 << 24, fault);
	const struct words lines = words_split(order ? order : "", "\n");

	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.item[i];
		const char *path =
			pool_printf("%s/%s/%s.ko", tree, path_folder(line), path_stem(line));

		if (access(path, F_OK) && starts_with(line, "kernel/"))
			path = path_from(tree, line + strlen("kernel/"));
		if (access(path, R_OK))
			return fault_errno(fault, "%s is not fully built (run make modules): %s",
					   tree, line);
		words_add(files, path);
	}
	return order ? 0 : -1;
}

static int make_link(const char *target, const char *folder, const char *name, struct fault *fault)
{
	if (symlink(target, path_from(folder, name)) && errno != EEXIST)
		return fault_errno(fault, "cannot make %s/%s", folder, name);
	return 0;
}

/* Links the modules into ROOT/lib/modules/RELEASE, so that depmod writes nothing beside them. */
static int index_modules(const struct kernel *kernel, const char *folder, struct fault *fault)
{
	const struct words lists = folder_list(kernel->modules, "modules.builtin*");
	struct command depmod = { .argv = words_split(program_find("depmod"), ""),
				  .label = "depmod" };

	if (mkdir(folder, 0755))
		return fault_errno(fault, "cannot make %s", folder);
	for (size_t i = 1; i < kernel->files.count; i++)
		if (make_link(kernel->files.item[i], folder, basename(kernel->files.item[i]),
			      fault))
			return -1;
	for (size_t i = 0; i < lists.count; i++)
		if (make_link(path_from(kernel->modules, lists.item[i]), folder, lists.item[i],
			      fault))
			return -1;
	words_add(&depmod.argv, "--config=/dev/null");
	words_add(&depmod.argv, pool_printf("--basedir=%s", kernel->root));
	words_add(&depmod.argv, kernel->release);
	return command_run(&depmod, fault);
}

static int install_modules(struct kernel *kernel, struct fault *fault)
{
	const char *folder = path_from(kernel->root, kernel->release);
	const bool is_built = is_build_tree(kernel->modules);

	if (!program_find("depmod"))
		return fault_set(fault, ENOENT, "modules need kmod, which is not installed");
	if (is_built ? list_built_modules(kernel->modules, &kernel->files, fault)
		     : list_installed_modules(kernel->modules, &kernel->files, fault))
		return -1;
	/* kmod looks below lib/modules or usr/lib/modules, as it was built. */
	if (make_link(".", kernel->root, "usr", fault) ||
	    make_link(".", kernel->root, "lib", fault) ||
	    make_link(".", kernel->root, "modules", fault))
		return -1;
	if (!is_built && !access(path_from(kernel->modules, "modules.dep.bin"), R_OK))
		return make_link(kernel->modules, kernel->root, kernel->release, fault);
	return index_modules(kernel, folder, fault);
}

/* Not a CRC-32: a bzImage ends with its own, which makes that of every image the same. */
static int add_checksum(const char *path, uint64_t *sum, struct fault *fault)
{
	static unsigned char block[1 << 17];
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t size = -1;

	while (fd >= 0 && (size = read(fd, block, sizeof(block))) > 0) {
		const uint64_t pair[] = { *sum, adler32(1, block, (uInt)size) };

		*sum = hash_bytes(pair, sizeof(pair));
	}
	if (size < 0)
		fault_errno(fault, "cannot read %s", path);
	if (fd >= 0)
		close(fd);
	return size < 0 ? -1 : 0;
}

static uint64_t change_mark(const struct words *files)
{
	uint64_t mark = 0;

	for (size_t i = 0; i < files->count; i++) {
		struct stat status = { 0 };

		if (!stat(files->item[i], &status))
			mark += hash_bytes(&status.st_mtim, sizeof(status.st_mtim)) +
				(uint64_t)status.st_size;
	}
	return mark;
}

/* A patch may change one module and nothing else, so all of them count, in any order. */
int kernel_take_fingerprint(struct kernel *kernel, struct fault *fault)
{
	uint64_t total = 0;

	kernel->change_mark = change_mark(&kernel->files);
	for (size_t i = 0; i < kernel->files.count; i++) {
		uint64_t sum = 0;

		if (add_checksum(kernel->files.item[i], &sum, fault))
			return -1;
		total += sum;
	}
	kernel->fingerprint = pool_printf("%016" PRIx64, total);
	return 0;
}

int kernel_check_unchanged(const struct kernel *kernel, struct fault *fault)
{
	if (change_mark(&kernel->files) == kernel->change_mark)
		return 0;
	return fault_set(fault, ESTALE,
			 kernel->format
				 ? "the guest's image %s changed during the run"
				 : "the kernel %s or one of its modules changed during the run",
			 kernel->image);
}

struct kernel *kernel_prepare(const char *path, const char *modules, struct fault *fault)
{
	static unsigned int count;
	struct kernel *kernel = pool_alloc(sizeof(*kernel));
	const char *place;

	kernel->root = workspace_folder(pool_printf("kernel-%u", ++count), fault);
	place = kernel->root ? unpacked(path, path_from(kernel->root, "package"), fault) : NULL;
	if (!place || find_kernel(place, path, kernel, fault))
		return NULL;
	if (modules) {
		place = unpacked(modules, path_from(kernel->root, "module-package"), fault);
		if (!place || find_modules(place, modules, kernel, fault))
			return NULL;
	}
	words_add(&kernel->files, kernel->image);
	kernel->initramfs = path_from(kernel->root, "initramfs");
	if (check_config(kernel, path, fault) ||
	    (kernel->modules && install_modules(kernel, fault)))
		return NULL;
	return kernel_take_fingerprint(kernel, fault) || initramfs_write(kernel, fault) ? NULL
											: kernel;
}
