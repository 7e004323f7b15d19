#include "plugins/matrix/target/mounts.h"

#include <errno.h>
#include <libmount.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <unistd.h>

#include "base/files.h"
#include "base/secrets.h"
#include "core/probe/sysfs.h"

int mount_filesystem(const char *source, const char *point, const char *type, const char *options,
		     struct fault *fault)
{
	struct libmnt_context *context = must(mnt_new_context());
	char reason[512] = "";
	int status = -EINVAL;

	if (!mnt_context_set_source(context, source) && !mnt_context_set_target(context, point) &&
	    !mnt_context_set_fstype(context, type) && !mnt_context_set_options(context, options) &&
	    !mnt_context_disable_mtab(context, 1) && !mnt_context_enable_rwonly_mount(context, 1))
		status = mnt_context_mount(context);
	status = mnt_context_get_excode(context, status, reason, sizeof(reason));
	if (status) {
		fault_set(fault, EIO, "cannot mount %s as %s with %s: %s", secrets_hidden(source),
			  type, secrets_hidden_in_options(options),
			  *reason ? reason : "its mount helper failed");
		status = mnt_context_get_syscall_errno(context) == ENODEV ? 1 : -1;
	}
	mnt_free_context(context);
	return status;
}

int mount_bind(const char *folder, const char *point, struct fault *fault)
{
	if (mount(folder, point, NULL, MS_BIND, NULL))
		return fault_errno(fault, "cannot mount %s on %s", folder, point);
	return 0;
}

void mount_detach(const char *point)
{
	umount2(point, MNT_DETACH);
}

int unmount(const char *point, struct fault *fault)
{
	if (!umount(point) || errno == EINVAL)
		return 0;
	fault_errno(fault, "cannot unmount %s", point);
	mount_detach(point);
	return -1;
}

/* ext4 has a list that includes its defaults, under the kernel's name of the device. */
static const char *ext_options(dev_t device)
{
	char name[64];

	if (!sysfs_name(device, name, sizeof(name)))
		return "";
	return file_peek(pool_printf("/proc/fs/ext4/%s/options", name));
}

int mount_describe(const char *folder, struct mount_facts *facts, struct fault *fault)
{
	struct libmnt_table *table = mnt_new_table_from_file("/proc/self/mountinfo");
	char *path = realpath(folder, NULL);
	struct libmnt_fs *entry =
		table && path ? mnt_table_find_mountpoint(table, path, MNT_ITER_BACKWARD) : NULL;
	const bool is_known = table && path;

	/* In a chroot, the table leaves out the mount that holds the root. */
	*facts = (struct mount_facts){ "none", "unknown", "", "" };
	if (entry) {
		const char *source = mnt_fs_get_source(entry);

		facts->source = pool_printf("%s", source ? source : "none");
		facts->type = pool_printf("%s", mnt_fs_get_fstype(entry));
		facts->options = pool_printf("%s", mnt_fs_get_options(entry));
		facts->all_options =
			pool_printf("%s,%s", facts->options, ext_options(mnt_fs_get_devno(entry)));
	}
	free(path);
	mnt_unref_table(table);
	return is_known ? 0
			: fault_set(fault, ENOENT, "cannot find the mount that holds %s", folder);
}

bool mount_table_has(const char *point)
{
	struct libmnt_table *table = mnt_new_table_from_file("/proc/self/mountinfo");
	const bool has_it = mnt_table_find_target(table, point, MNT_ITER_BACKWARD);

	mnt_unref_table(table);
	return has_it;
}

bool mount_is_shared(const char *point)
{
	struct libmnt_table *table = mnt_new_table_from_file("/proc/self/mountinfo");
	struct libmnt_fs *own = mnt_table_find_target(table, point, MNT_ITER_BACKWARD);
	const bool is_alone =
		own &&
		mnt_table_find_devno(table, mnt_fs_get_devno(own), MNT_ITER_FORWARD) ==
			mnt_table_find_devno(table, mnt_fs_get_devno(own), MNT_ITER_BACKWARD);

	mnt_unref_table(table);
	return !is_alone;
}
