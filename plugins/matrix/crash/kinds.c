#include "plugins/matrix/crash/kinds.h"

#include <errno.h>
#include <linux/magic.h>
#include <string.h>

#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/target/target.h"

static const char unsupported[] = "the crash check needs ext2, ext3, ext4, xfs or btrfs";

static const struct crash_kind kinds[] = {
	{ "ext2", EXT2_SUPER_MAGIC, 4, "e2fsck -fn", "e2fsck -fy", 1024, 1024 },
	{ "ext3", EXT3_SUPER_MAGIC, 4, "e2fsck -fn", "e2fsck -fy", 1024, 1024 },
	{ "ext4", EXT4_SUPER_MAGIC, 4, "e2fsck -fn", "e2fsck -fy", 1024, 1024 },
	{ "xfs", XFS_SUPER_MAGIC, 1, "xfs_repair -n", NULL, 0, 512 },
	{ "btrfs", BTRFS_SUPER_MAGIC, 1, "btrfs check --readonly", NULL, 65536, 4096 },
};

const struct crash_kind *crash_kind(const char *type, struct fault *fault)
{
	for (size_t i = 0; type && i < sizeof(kinds) / sizeof(*kinds); i++)
		if (!strcmp(kinds[i].type, type))
			return &kinds[i];
	fault_set(fault, ENOTSUP, "%s", unsupported);
	return NULL;
}

const char *crash_unsupported(const char *type)
{
	struct fault fault = { 0 };

	return crash_kind(type, &fault) ? NULL : unsupported;
}

const char *crash_obstacle(const struct target *target)
{
	const struct filesystem_commands *commands = &target->commands;

	if (commands->mount.command || commands->fsck.command)
		return NULL;
	return crash_unsupported(target->type) ? pool_printf("%s, or a fsck_command", unsupported)
					       : NULL;
}
