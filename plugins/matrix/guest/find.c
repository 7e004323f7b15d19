#include "plugins/matrix/guest/find.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#define TREE_IMAGE "arch/x86/boot/bzImage"
/* From the kernel's Documentation/x86/boot.rst. */
#define MAGIC_AT 0x202
#define VERSION_POINTER_AT 0x20e
#define VERSION_BASE 0x200
#define HEAD_BYTES (VERSION_BASE + 0x10000)

static bool exists(const char *folder, const char *name)
{
	return !access(path_from(folder, name), F_OK);
}

/* The start of a file, followed by zeros. NULL with errno. */
static const char *read_head(const char *path)
{
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char *head = pool_alloc(HEAD_BYTES + 1);
	ssize_t size;

	if (fd < 0)
		return NULL;
	size = read(fd, head, HEAD_BYTES);
	close(fd);
	return size < 0 ? NULL : head;
}

bool is_debian_package(const char *path)
{
	const char *head = read_head(path);

	return head && starts_with(head, "!<arch>\ndebian-binary");
}

bool is_build_tree(const char *folder)
{
	return exists(folder, ".config") || exists(folder, "Kbuild") || exists(folder, TREE_IMAGE);
}

/* The header points to "RELEASE (USER@HOST) #BUILD". */
static int read_version(struct kernel *kernel, const char *name, struct fault *fault)
{
	const unsigned char *head = (const unsigned char *)read_head(kernel->image);
	const char *version, *build;

	if (!head)
		return fault_errno(fault, "cannot read the kernel %s", kernel->image);
	if (starts_with((const char *)head, "\177ELF"))
		return fault_set(fault, ENOEXEC,
				 "%s is an ELF file: name the build tree, or its " TREE_IMAGE,
				 name);
	version = (const char *)head + VERSION_BASE + head[VERSION_POINTER_AT] +
		  (head[VERSION_POINTER_AT + 1] << 8);
	kernel->release = pool_printf("%.*s", (int)strcspn(version, " /"), version);
	if (memcmp(head + MAGIC_AT, "HdrS", 4) != 0 || !strspn(kernel->release, "0123456789"))
		return fault_set(fault, ENOEXEC,
				 "%s is not an x86 kernel image, a build tree or a .deb", name);
	build = strchr(version, '#');
	kernel->build = build ? build : "";
	return 0;
}

static const char *installed_modules(const char *top, const char *release)
{
	static const char *const parents[] = { "lib/modules", "usr/lib/modules", "modules", "." };

	for (size_t i = 0; i < COUNT_OF(parents); i++) {
		const char *folder = pool_printf("%s/%s/%s", top, parents[i], release);

		if (exists(folder, "."))
			return folder;
	}
	return NULL;
}

static bool holds_modules(const char *folder)
{
	return exists(folder, "modules.order") || exists(folder, "modules.dep");
}

/* The build tree that an image lies in, or NULL. */
static const char *tree_of(const char *image)
{
	const size_t length = strlen(image), tail = strlen("/" TREE_IMAGE);

	if (length <= tail || strcmp(image + length - tail, "/" TREE_IMAGE) != 0)
		return NULL;
	return pool_printf("%.*s", (int)(length - tail), image);
}

static void find_companions(struct kernel *kernel)
{
	const char *tree = tree_of(kernel->image), *folder = path_folder(kernel->image);
	const char *config = tree ? path_from(tree, ".config")
				  : pool_printf("%s/config-%s", folder, kernel->release);

	kernel->config = access(config, R_OK) ? NULL : config;
	if (tree)
		kernel->modules = holds_modules(tree) ? tree : NULL;
	else if (holds_modules(folder))
		kernel->modules = folder;
	else if (!strcmp(basename(folder), "boot"))
		kernel->modules = installed_modules(path_folder(folder), kernel->release);
	if (!kernel->modules)
		kernel->modules = installed_modules(tree ? tree : folder, kernel->release);
}

static const char *image_in(const char *folder, const char *name, struct fault *fault)
{
	const struct words images = folder_list(path_from(folder, "boot"), "vmlinuz-*");

	if (exists(folder, TREE_IMAGE))
		return path_from(folder, TREE_IMAGE);
	if (images.count == 1)
		return pool_printf("%s/boot/%s", folder, images.item[0]);
	if (images.count)
		fault_set(fault, EINVAL, "%s holds %zu kernels: name one of them", name,
			  images.count);
	else if (is_build_tree(folder))
		fault_set(fault, ENOENT, "%s has no " TREE_IMAGE ": build it first", name);
	else
		fault_set(fault, ENOENT, "%s holds no kernel: no boot/vmlinuz-* and no " TREE_IMAGE,
			  name);
	return NULL;
}

int find_kernel(const char *path, const char *name, struct kernel *kernel, struct fault *fault)
{
	const char *image = exists(path, ".") ? image_in(path, name, fault) : path;
	char real[PATH_MAX];

	if (!image)
		return -1;
	/* Through a link such as /vmlinuz or arch/x86_64, to where its modules are. */
	if (!realpath(image, real))
		return fault_errno(fault, "cannot find the kernel %s", name);
	kernel->image = pool_printf("%s", real);
	if (read_version(kernel, name, fault))
		return -1;
	if (!tree_of(real) && (image != path || tree_of(image)))
		kernel->image = image;
	find_companions(kernel);
	return 0;
}

int find_modules(const char *folder, const char *name, struct kernel *kernel, struct fault *fault)
{
	if (!exists(folder, "."))
		return fault_errno(fault, "cannot open the folder of modules %s", name);
	kernel->modules = installed_modules(folder, kernel->release);
	if (!kernel->modules && holds_modules(folder))
		kernel->modules = folder;
	if (!kernel->modules)
		return fault_set(fault, ENOENT, "%s holds no modules for the kernel %s", name,
				 kernel->release);
	return 0;
}

int check_config(const struct kernel *kernel, const char *name, struct fault *fault)
{
	const struct words needed = words_split("BLK_DEV_INITRD DEVTMPFS TMPFS SERIAL_8250_CONSOLE "
						"VIRTIO_PCI VIRTIO_BLK NET_9P_VIRTIO 9P_FS",
						" ");
	const char *config = kernel->config ? file_read(kernel->config, 1 << 24, fault) : NULL;
	struct words missing = { 0 };

	if (!config)
		return fault->code ? -1 : 0;
	config = pool_printf("\n%s", config);
	for (size_t i = 0; i < needed.count; i++) {
		const char *line = strstr(config, pool_printf("\nCONFIG_%s=", needed.item[i]));

		if (!line)
			words_add(&missing, needed.item[i]);
		else if (strchr(line, '=')[1] == 'm' && !kernel->modules)
			return fault_set(
				fault, ENOENT,
				"%s has CONFIG_%s as a module, and no modules were found: build them, or name them with the modules key",
				name, needed.item[i]);
	}
	if (missing.count)
		return fault_set(fault, ENOTSUP, "%s cannot be a guest: it lacks CONFIG_%s", name,
				 words_join(&missing, ", CONFIG_"));
	return 0;
}
