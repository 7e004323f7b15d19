/* mkfs commands. */
#include "plugins/matrix/target/filesystems.h"
#include "tests/support/support.h"

static const char *command_for(const char *type, const char *arguments, bool discard)
{
	const struct words given = words_split(arguments, " "), devices = words_split("DEV", "");
	const struct words command = mkfs_command(type, &given, discard, &devices);

	return words_join(&command, " ");
}

Test(target, mke2fs_gets_one_extended_option)
{
	cr_assert_str_eq(command_for("ext4", "-E stride=4 -b 1024 -Enum_backup_sb=1", false),
			 "mkfs.ext4 -q -F -b 1024 -E lazy_itable_init=0,lazy_journal_init=0,"
			 "nodiscard,stride=4,num_backup_sb=1 DEV");
	cr_assert_str_eq(command_for("xfs", "-d agcount=2", false),
			 "mkfs.xfs -q -f -K -d agcount=2 DEV");
	cr_assert_str_eq(command_for("btrfs", "", true), "mkfs.btrfs -q -f DEV");
}
