#include "plugins/matrix/drive/detached.h"

#include <errno.h>
#include <linux/mount.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* glibc wraps these calls only from 2.36 on. */
int mount_detached(const char *type, const struct words *options)
{
	const int context = (int)syscall(SYS_fsopen, type, FSOPEN_CLOEXEC);
	int root = -1, error;
	long status = 0;

	if (context < 0)
		return -1;
	for (size_t i = 0; i < options->count && !status; i++) {
		char *value = pool_printf("%s", options->item[i]);
		const char *name = strsep(&value, "=");

		status = syscall(SYS_fsconfig, context,
				 value ? FSCONFIG_SET_STRING : FSCONFIG_SET_FLAG, name, value, 0);
	}
	if (!status && !syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		root = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
	error = errno;
	close(context);
	errno = error;
	return root;
}
