#include "plugins/matrix/target/filesystems.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/random.h"
#include "plugins/matrix/process/process.h"

#define VERSION_TIMEOUT 60

static uint64_t little_endian(const unsigned char *bytes, int size)
{
	uint64_t number = 0;

	while (size--)
		number = number << 8 | bytes[size];
	return number;
}

static uint64_t big_endian(const unsigned char *bytes, int size)
{
	uint64_t number = 0;

	while (size--)
		number = number << 8 | *bytes++;
	return number;
}

/* The offsets are those of struct ext4_super_block. */
static void read_ext(const unsigned char *first_2k, struct json_object *geometry)
{
	const unsigned char *super = first_2k + 1024;
	const uint64_t inodes_per_group = little_endian(super + 0x28, 4);

	if (little_endian(super + 0x38, 2) != 0xef53 || !inodes_per_group)
		return;
	json_put_number(geometry, "groups", little_endian(super, 4) / inodes_per_group);
	json_put_number(geometry, "blocks_per_group", little_endian(super + 0x20, 4));
	json_put_number(geometry, "cluster_size", 1024ULL << (super[0x1c] & 31));
	json_put_number(geometry, "inode_size", little_endian(super + 0x58, 2));
}

/* The offsets are those of struct xfs_dsb. */
static void read_xfs(const unsigned char *super, struct json_object *geometry)
{
	if (memcmp(super, "XFSB", 4) != 0)
		return;
	json_put_number(geometry, "groups", big_endian(super + 88, 4));
	json_put_number(geometry, "blocks_per_group", big_endian(super + 84, 4));
	json_put_number(geometry, "log_blocks", big_endian(super + 96, 4));
	json_put_number(geometry, "inode_size", big_endian(super + 104, 2));
}

/* The offsets are those of struct fs, in UFS2. */
static void read_ufs(const unsigned char *super, struct json_object *geometry)
{
	if (little_endian(super + 1372, 4) != 0x19540119)
		return;
	json_put_number(geometry, "block_size", little_endian(super + 48, 4));
	json_put_number(geometry, "fragment_size", little_endian(super + 52, 4));
	json_put_number(geometry, "groups", little_endian(super + 44, 4));
	json_put_number(geometry, "inodes",
			little_endian(super + 44, 4) * little_endian(super + 184, 4));
}

static const struct filesystem filesystems[] = {
	/*
	 * Lazy initialization would go on in the background of the first phase. Below 512 MiB
	 * mke2fs turns to 1 KiB blocks, which scaling must not bring about.
	 */
	{ "ext2 ext3 ext4", "-q -F", "nodiscard", "lazy_itable_init=0,lazy_journal_init=0",
	  512 << 20, read_ext, 0, false },
	{ "xfs", "-q -f", "-K", NULL, 320 << 20, read_xfs, 0, false },
	{ "btrfs", "-q -f", "-K", NULL, 512 << 20, NULL, 0, true },
	{ "f2fs", "-q -f", "-t0", NULL, 256 << 20, NULL, 0, false },
	{ "ufs", "", NULL, NULL, 64 << 20, read_ufs, 65536, false },
};

const struct filesystem *filesystem_find(const char *type)
{
	static const struct filesystem other = { .flags = "", .least_bytes = 512 << 20 };

	for (size_t i = 0; i < COUNT_OF(filesystems); i++)
		if (is_one_of(type, filesystems[i].types))
			return &filesystems[i];
	return &other;
}

struct words mkfs_command(const char *type, const struct words *arguments, bool discard,
			  const struct words *devices)
{
	const struct filesystem *filesystem = filesystem_find(type);
	struct words command = words_split(pool_printf("mkfs.%s %s", type, filesystem->flags), " ");
	struct words extended = { 0 };

	if (filesystem->extended)
		words_add(&extended, filesystem->extended);
	if (!discard && filesystem->no_discard)
		words_add(filesystem->extended ? &extended : &command, filesystem->no_discard);
	for (size_t i = 0; i < arguments->count; i++) {
		const char *argument = arguments->item[i];

		if (!filesystem->extended || !starts_with(argument, "-E"))
			words_add(&command, argument);
		else if (argument[2])
			words_add(&extended, argument + 2);
		else if (i + 1 < arguments->count)
			words_add(&extended, arguments->item[++i]);
	}
	if (extended.count) {
		words_add(&command, "-E");
		words_add(&command, words_join(&extended, ","));
	}
	words_add_all(&command, devices);
	return command;
}

/* Of version 4, as mke2fs draws them. */
static const char *draw_uuid(uint64_t *state)
{
	const uint64_t high = random_next(state), low = random_next(state);

	return pool_printf("%08" PRIx64 "-%04" PRIx64 "-4%03" PRIx64 "-8%03" PRIx64 "-%012" PRIx64,
			   high >> 32, high >> 16 & 0xffff, high & 0xfff, low >> 52,
			   low & 0xffffffffffff);
}

struct words mkfs_seeded(const char *type, const struct words *arguments, uint64_t seed)
{
	struct words seeded = { 0 };

	/* The last of each counts, so the user's own win. */
	if (filesystem_find(type)->extended) {
		words_add(&seeded, pool_printf("-U%s", draw_uuid(&seed)));
		words_add(&seeded, pool_printf("-Ehash_seed=%s", draw_uuid(&seed)));
	}
	words_add_all(&seeded, arguments);
	return seeded;
}

const char *mkfs_version(const char *type)
{
	const char *program = program_find(pool_printf("mkfs.%s", type));
	struct command command = { .timeout = VERSION_TIMEOUT };
	struct fault ignored = { 0 };
	struct words lines;

	if (!program)
		return NULL;
	words_add(&command.argv, program);
	words_add(&command.argv, "-V");
	/* One that lacks this option fails, but may still print its version with its usage. */
	command_run(&command, &ignored);
	lines = words_split(pool_printf("%s\n%s", command.out, command.err), "\r\n");
	for (size_t i = 0; i < lines.count; i++)
		if (!fnmatch("*[0-9].[0-9]*", lines.item[i], 0))
			return trim(pool_printf("%s", lines.item[i]));
	return NULL;
}

struct json_object *filesystem_geometry(const char *type, const char *folder, const char *device)
{
	const struct filesystem *filesystem = filesystem_find(type);
	struct json_object *geometry;
	unsigned char first[2048];
	struct statvfs space = { 0 };
	int fd;

	if (folder ? statvfs(folder, &space) || !space.f_blocks : !filesystem->read_geometry)
		return NULL;
	geometry = json_object_new_object();
	if (folder) {
		json_put_number(geometry, "block_size", space.f_frsize);
		json_put_number(geometry, "blocks", space.f_blocks);
	}
	if (space.f_files)
		json_put_number(geometry, "inodes", space.f_files);
	fd = device && filesystem->read_geometry ? open(device, O_RDONLY | O_CLOEXEC) : -1;
	if (fd < 0)
		return geometry;
	if (pread(fd, first, sizeof(first), filesystem->geometry_offset) == sizeof(first))
		filesystem->read_geometry(first, geometry);
	close(fd);
	return geometry;
}
