/* Archives that are hostile or merely odd, extracted without fio. */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "base/random.h"
#include "core/sources/source.h"
#include "core/workloads/remove.h"
#include "tests/support/support.h"

SCRATCH_SUITE(archive);

/* `kind` is f (with `text` as content), d, l (symlink to `text`) or h (hard link to `text`). */
struct item {
	char kind;
	const char *path, *text;
};

static void write_tar(const struct item *items)
{
	struct archive *tar = archive_write_new();

	cr_assert(!archive_write_set_format_gnutar(tar) &&
		  !archive_write_open_filename(tar, "a.tar"));
	for (; items->kind; items++) {
		struct archive_entry *member = archive_entry_new();
		size_t size = items->kind == 'f' ? strlen(items->text) : 0;

		archive_entry_set_pathname(member, items->path);
		archive_entry_set_mode(member, items->kind == 'd'   ? AE_IFDIR | 0755
					       : items->kind == 'l' ? AE_IFLNK | 0777
								    : AE_IFREG | 0644);
		archive_entry_set_size(member, (la_int64_t)size);
		if (items->kind == 'l')
			archive_entry_set_symlink(member, items->text);
		if (items->kind == 'h')
			archive_entry_set_hardlink(member, items->text);
		cr_assert(archive_write_header(tar, member) == ARCHIVE_OK);
		cr_assert(!size || archive_write_data(tar, items->text, size) == (la_ssize_t)size);
		archive_entry_free(member);
	}
	cr_assert(archive_write_free(tar) == ARCHIVE_OK);
}

static void assert_refused(const struct item *items, const char *cause)
{
	struct fault fault = { 0 };

	sh_ok("mkdir target outside; echo mine >outside/file");
	write_tar(items);
	cr_assert_eq(tree_create("target", "tree", "a.tar", &fault), -1);
	assert_contains(fault.text, cause);
	cr_assert_str_eq(sh_ok("find target outside | sort | xargs; cat outside/file"),
			 "outside outside/file target\nmine");
}

Test(archive, dot_dot_is_refused)
{
	assert_refused((struct item[]){ { 'f', "a/../../../outside/file", "x" }, { 0 } }, "'..'");
}

Test(archive, a_path_through_a_symlink_is_refused)
{
	assert_refused(
		(struct item[]){ { 'l', "way", "../../outside" }, { 'f', "way/file", "x" }, { 0 } },
		"'way/file' has a path through a symlink");
}

Test(archive, a_symlink_over_a_used_folder_is_refused)
{
	assert_refused((struct item[]){ { 'f', "d/a", "x" }, { 'l', "d", "../../outside" }, { 0 } },
		       "would replace a folder");
}

Test(archive, a_symlink_over_the_root_is_refused)
{
	assert_refused((struct item[]){ { 'l', ".", "../outside" }, { 0 } },
		       "would replace a folder");
}

Test(archive, a_hard_link_to_the_outside_is_refused)
{
	assert_refused((struct item[]){ { 'h', "link", "/etc/hostname" }, { 0 } },
		       "'link' is a hard link to something that is no earlier file");
}

Test(archive, a_hard_link_through_a_symlink_is_refused)
{
	assert_refused((struct item[]){ { 'l', "way", "../../outside" },
					{ 'h', "link", "way/file" },
					{ 0 } },
		       "through a symlink");
}

Test(archive, an_empty_archive_is_refused)
{
	assert_refused((struct item[]){ { 'd', "./", "" }, { 0 } }, "holds no entries");
}

Test(archive, absolute_names_and_replaced_symlinks_stay_below_the_tree)
{
	struct fault fault = { 0 };

	sh_ok("mkdir target outside; echo mine >outside/file");
	write_tar((struct item[]){ { 'f', "/abs//./file", "1" },
				   { 'l', "name", "../../outside/file" },
				   { 'f', "name", "2" },
				   { 0 } });
	cr_assert_eq(tree_create("target", "tree", "a.tar", &fault), 0, "%s", fault.text);
	cr_assert_str_eq(sh_ok("cat target/tree/abs/file target/tree/name outside/file"), "12mine");
}

/* Few names, so that members repeat, parents are missing and links outlive their files. */
Test(archive, random_orders_give_what_tar_gives)
{
	static const char *const files[] = { "a", "b", "d/a", "d/b", "d/e/a", "d.x", "f/a" };
	static const char *const folders[] = { "d", "d/e", "f", "g" };
	static const char *const texts[] = { "", "one", "two two", "3" };
	const char *list = "find . -printf '%p %y %n\\n' | sort; grep -r '' . | sort";

	for (uint64_t seed = 1; seed <= 25; seed++) {
		struct item items[16] = { { 'f', "a", "first" } };
		struct tree_summary summary;
		struct fault fault = { 0 };
		uint64_t state = seed;

		for (size_t i = 1; i < 15; i++) {
			const struct item *earlier = &items[random_below(&state, i)];
			const char *path = files[random_below(&state, 7)];
			uint64_t choice = random_below(&state, 4);

			if (choice == 0)
				items[i] =
					(struct item){ 'd', folders[random_below(&state, 4)], "" };
			else if (choice == 1 && earlier->kind != 'd')
				items[i] = (struct item){ 'h', path, earlier->path };
			else
				items[i] =
					(struct item){ 'f', path, texts[random_below(&state, 4)] };
		}
		write_tar(items);
		sh_ok("rm -rf ours theirs; mkdir theirs; tar xf a.tar -C theirs");
		cr_assert_eq(tree_create(".", "ours", "a.tar", &fault), 0, "%s", fault.text);
		cr_assert_str_eq(sh_ok("cd ours; rm -f .fiotree-*; %s; true", list),
				 sh_ok("cd theirs; %s; true", list), "seed %d", (int)seed);
		cr_assert_eq(source_summarize("a.tar", &summary, &fault), 0);
		cr_assert_eq(summary.entries, (uint64_t)sh_number("find ours -mindepth 1 | wc -l"));
	}
}

static void assert_unreadable(const char *make)
{
	struct fault fault = { 0 };

	sh_ok("rm -rf bad; %s", make);
	cr_assert_eq(tree_create(".", "tree", "bad", &fault), -1, "accepted: %s", make);
	assert_contains(fault.text, "archive bad");
	sh_ok("test ! -e tree");
}

Test(archive, damage_is_always_noticed)
{
	const char *flip = "printf '\\125\\252\\125' | dd of=bad bs=1 seek=150000 conv=notrunc";
	char command[256];

	sh_ok("mkdir in; head -c 204800 /dev/urandom >in/a; echo b >in/b; tar cf t -C in a b;"
	      "gzip -k t; xz -k t; zip -qr t.zip in; find in | cpio -o -H newc >t.cpio");
	assert_unreadable("true");
	assert_unreadable("mkdir bad");
	assert_unreadable("mkfifo bad");
	assert_unreadable(": >bad");
	assert_unreadable("seq 1000 >bad");
	assert_unreadable("seq 1000 | gzip >bad");
	assert_unreadable("head -c 205400 t >bad");
	assert_unreadable("head -c -4 t.gz >bad");
	assert_unreadable("cp t bad; printf XXXX | dd of=bad bs=1 seek=205320 conv=notrunc");
	for (const char *const *file =
		     (const char *[]){ "t", "t.cpio", "t.gz", "t.xz", "t.zip", NULL };
	     *file; file++) {
		snprintf(command, sizeof(command), "head -c 100000 %s >bad", *file);
		assert_unreadable(command);
		snprintf(command, sizeof(command), "cp %s bad; %s", *file, flip);
		/* Plain tar and cpio have no checksum over their data. */
		if (strchr(*file, 'z'))
			assert_unreadable(command);
	}
}
