/* The tables follow each filesystem's parser and its show_options() in the kernel's source. */
#include "plugins/matrix/target/mount_options.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#include "base/secrets.h"
#include "base/values.h"

#define EXT "ext2 ext3 ext4"
#define NFS "nfs nfs4"
#define FAT "vfat msdos exfat"

/* Every filesystem shows these while they hold. */
#define COMMON_FLAGS "ro rw sync dirsync lazytime relatime nosymfollow"
/* The same as a filesystem's `unlisted`, for all of them. */
#define COMMON_UNLISTED                                                                         \
	"atime diratime dev exec suid symfollow defaults auto noauto nofail _netdev loop bind " \
	"user nouser users owner group comment=* [xX]-* iversion noiversion silent loud"

/*
 * Patterns for options that are in effect although the kernel does not show them: defaults, and
 * options that it never shows. With a filesystem that has no row, only a contradiction counts.
 */
static const struct {
	const char *types, *unlisted;
} filesystems[] = {
	{ EXT, "journal_path=* journal_dev=* journal_ioprio=* mb_optimize_scan=* sb=1 i_version "
	       "data_err=ignore debug_want_extra_isize=* prefetch_block_bitmaps dax=inode "
	       "usrjquota= grpjquota= reservation" },
	{ "xfs", "dax=inode sunit=0 swidth=0 attr2" },
	{ "btrfs", "acl barrier datacow datasum treelog commit=30 max_inline=2048 max_inline=2[kK] "
		   "thread_pool=* metadata_ratio=0 fatal_errors=bug device=* subvolid=0 "
		   "clear_cache" },
	{ "f2fs", "barrier checkpoint=enable reserve_root=0 resuid=* resgid=* compress_*" },
	{ NFS, "ac acl cto lock rdirplus resvport sharecache acregmin=3 acregmax=60 acdirmin=30 "
	       "acdirmax=60 lookupcache=all write=lazy port=0 port=2049 nconnect=1 max_connect=1 "
	       "xprtsec=none bg fg retry=* sloppy mount* trunkdiscovery" },
	{ FAT,
	  "uid=0 gid=0 allow_utime=0 check=n time_offset=0 blocksize=* numtail zero_size_dir" },
	{ "tmpfs", "size=* nr_blocks=* nr_inodes=* mode=1777 mode=01777 uid=0 gid=0 huge=never "
		   "inode32 mpol=default" },
};

/* How the kernel shows what has several spellings. * is the value; NAME= is NAME with no value. */
static const struct {
	const char *types, *asked, *shown;
} spellings[] = {
	{ NULL, "async", "nosync" },
	{ NULL, "strictatime", "norelatime atime" },
	{ EXT, "barrier=0", "nobarrier" },
	{ EXT, "barrier=*", "barrier" },
	{ EXT, "auto_da_alloc=0", "noauto_da_alloc" },
	{ EXT, "auto_da_alloc=*", "auto_da_alloc" },
	{ EXT, "commit=0", "commit=5" },
	{ EXT, "noload", "norecovery" },
	{ EXT, "dioread_lock", "nodioread_nolock" },
	{ EXT, "no_mbcache", "nombcache" },
	{ EXT " xfs", "bsdgroups", "grpid" },
	{ EXT " xfs", "sysvgroups", "nogrpid" },
	{ "xfs", "quota", "usrquota" },
	{ "xfs", "uquota", "usrquota" },
	{ "xfs", "gquota", "grpquota" },
	{ "xfs", "pquota", "prjquota" },
	{ "xfs", "qnoenforce", "uqnoenforce" },
	{ "btrfs", "discard", "discard=" },
	{ "btrfs", "discard=sync", "discard=" },
	{ "btrfs", "compress=no", "nocompress nocompress-force" },
	{ "btrfs", "compress=none", "nocompress nocompress-force" },
	{ "btrfs", "compress-force=no", "nocompress nocompress-force" },
	{ "btrfs", "compress-force=none", "nocompress nocompress-force" },
	{ "btrfs", "commit=0", "commit=30" },
	{ "btrfs", "space_cache", "space_cache=" },
	{ "btrfs", "space_cache=v1", "space_cache=" },
	{ "btrfs", "usebackuproot", "" },
	{ NFS, "nfsvers=*", "vers=*" },
	{ NFS, "minorversion=*", "vers=4.*" },
	{ NFS, "v3*", "vers=3*" },
	{ NFS, "v4*", "vers=4*" },
	{ NFS, "tcp", "proto=tcp" },
	{ NFS, "udp", "proto=udp" },
	{ NFS, "rdma", "proto=rdma" },
	{ NFS, "actimeo=*", "acregmin=* acregmax=* acdirmin=* acdirmax=*" },
	{ NFS, "lookupcache=positive", "lookupcache=pos" },
	{ NFS, "rsize=0", "" },
	{ NFS, "wsize=0", "" },
	{ "cifs smb3", "vers=default", "" },
	{ "cifs smb3", "user=*", "" },
	{ "cifs smb3", "username=*", "" },
	{ FAT, "umask=*", "fmask=* dmask=*" },
	{ FAT, "check=strict", "check=s" },
	{ FAT, "check=relaxed", "check=r" },
	{ FAT, "check=normal", "check=n" },
	{ FAT, "utf8=0", "noutf8" },
	{ FAT, "utf8=no", "noutf8" },
	{ FAT, "utf8=false", "noutf8" },
	{ FAT, "utf8=*", "utf8" },
};

struct mount {
	const char *type;
	const char *unlisted; /* NULL for a filesystem without a row */
	struct words shown;
};

static const char *with_value(const char *pattern, const char *value)
{
	const char *star = strchr(pattern, '*');

	if (!star)
		return pattern;
	return pool_printf("%.*s%s%s", (int)(star - pattern), pattern, value,
			   with_value(star + 1, value));
}

static struct words as_shown(const char *type, const char *option)
{
	for (size_t i = 0; i < COUNT_OF(spellings); i++) {
		const char *asked = spellings[i].asked;

		if ((!spellings[i].types || is_one_of(type, spellings[i].types)) &&
		    !fnmatch(asked, option, 0))
			return words_split(
				with_value(spellings[i].shown, option + strcspn(asked, "*")), " ");
	}
	return words_split(option, "");
}

static bool is_unlisted(const struct mount *mount, const char *option)
{
	const struct words patterns = words_split(
		pool_printf(COMMON_UNLISTED " %s", mount->unlisted ? mount->unlisted : ""), " ");

	for (size_t i = 0; i < patterns.count; i++)
		if (!fnmatch(patterns.item[i], option, 0))
			return true;
	return false;
}

static bool values_agree(const char *asked, const char *shown)
{
	const struct words choices = words_split(asked, ":");
	const size_t length = strlen(asked);
	uint64_t one, other;

	if (parse_size(shown, &other) && !strchr(shown, '.') && !strchr(asked, '.'))
		/* A user's name or a percentage has become a number that cannot be checked. */
		return !parse_size(asked, &one) || one == other;
	/* zstd is shown as zstd:3, version 4 as 4.2, and tcp as tcp6. */
	if (length && starts_with(shown, asked) &&
	    (strchr(":.", shown[length]) ||
	     (isalpha((unsigned char)*asked) && !strchr(asked, ':') && shown[length] == '6')))
		return true;
	/* NFS takes one of sec=krb5:sys. */
	return !strcmp(asked, shown) || words_have(&choices, shown);
}

static const char *spelled(const char *name, const char *value)
{
	return pool_printf("%s%s%s", name, *value ? "=" : "", value);
}

/* NULL when it is in effect. Otherwise what the kernel shows in its place, which may be "". */
static const char *shown_instead(const struct mount *mount, const char *option)
{
	char *value = pool_printf("%s", option);
	const char *name = strsep(&value, "=");
	const bool is_negative = !value && starts_with(name, "no");
	const char *opposite = is_negative ? name + 2 : pool_printf("no%s", name);
	const char *shown = options_find(&mount->shown, name, NULL);
	const char *against = options_find(&mount->shown, opposite, NULL);

	if (words_have(&mount->shown, option))
		return NULL;
	if (shown)
		return !value || values_agree(value, shown) ? NULL : spelled(name, shown);
	if (against)
		return spelled(opposite, against);
	if (is_unlisted(mount, option))
		return NULL;
	if (is_one_of(option, COMMON_FLAGS))
		return "";
	if (is_negative)
		return is_unlisted(mount, opposite) ? "" : NULL;
	return mount->unlisted ? "" : NULL;
}

static const char *warning_for(const struct mount *mount, const char *option)
{
	const struct words parts = as_shown(mount->type, option);

	if (!strcmp(mount->type, "btrfs") && !strcmp(option, "dirsync"))
		return "the mount option dirsync is not in effect: btrfs accepts and ignores it";
	for (size_t i = 0; i < parts.count; i++) {
		const char *instead = shown_instead(mount, parts.item[i]);

		if (instead)
			return pool_printf("the mount option %s is not in effect%s%s", option,
					   *instead ? ": the kernel uses " : "", instead);
	}
	return NULL;
}

struct words mount_option_warnings(const char *type, const char *requested, const char *effective)
{
	const struct words asked = words_split(secrets_hidden_in_options(requested), ",");
	struct mount mount = { .type = type, .shown = words_split(effective, ",\n") };
	struct words warnings = { 0 };

	for (size_t i = 0; i < COUNT_OF(filesystems); i++)
		if (is_one_of(type, filesystems[i].types))
			mount.unlisted = filesystems[i].unlisted;
	for (size_t i = 0; i < asked.count; i++) {
		const char *warning =
			strstr(asked.item[i], "***") ? NULL : warning_for(&mount, asked.item[i]);

		if (warning)
			words_add(&warnings, warning);
	}
	return warnings;
}
