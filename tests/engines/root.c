/* Nothing that fiotree did not make is ever written into or removed. */
#include "core/workloads/remove.h"
#include "tests/support/support.h"

SCRATCH_SUITE(root);

static void create(const char *name)
{
	struct fault fault = { 0 };

	cr_assert_eq(tree_create(".", name, "gen:source,entries=20", &fault), 0, "%s", fault.text);
}

static void assert_kept(const char *name, const char *cause)
{
	const char *before = sh_ok("find . | sort");
	struct fault fault = { 0 };

	cr_assert_eq(tree_remove(".", name, &fault), -1);
	assert_contains(fault.text, cause);
	cr_assert_str_eq(sh_ok("find . | sort"), before);
}

static void assert_not_created(const char *name, const char *cause)
{
	struct fault fault = { 0 };

	cr_assert_eq(tree_create(".", name, "gen:flat,entries=1", &fault), -1);
	assert_contains(fault.text, cause);
}

Test(root, our_tree_goes_with_its_marker_but_not_what_it_links_to)
{
	struct fault fault = { 0 };

	create("tree");
	sh_ok("mkdir mine; touch mine/file; ln -s ../mine tree/link");
	cr_assert_eq(tree_remove(".", "tree", &fault), 0, "%s", fault.text);
	cr_assert_str_eq(sh_ok("find . -mindepth 1 | xargs"), "./mine ./mine/file");
}

Test(root, other_folders_are_kept)
{
	create("tree");
	sh_ok("mkdir mine; touch mine/file; ln -s mine link");
	assert_kept("mine", "no matching marker");
	sh_ok("cp .tree.fiotree .mine.fiotree; cp .tree.fiotree .link.fiotree");
	assert_kept("mine", "no matching marker");
	assert_kept("link", "cannot open the tree ./link");
	assert_kept("missing", "No such file");
	sh_ok("sleep 0.02; rm -r tree; mkdir tree; touch tree/precious");
	assert_kept("tree", "no matching marker");
}

Test(root, a_copy_in_the_place_of_our_tree_is_kept)
{
	create("tree");
	sh_ok("mv tree saved; cp -a saved tree");
	assert_kept("tree", "no matching marker");
}

Test(root, a_name_is_one_component)
{
	for (const char *const *name = (const char *[]){ "", ".", "..", "a/b", "/", NULL }; *name;
	     name++) {
		assert_kept(*name, "one path component");
		assert_not_created(*name, "one path component");
	}
}

Test(root, an_existing_folder_is_not_written_into)
{
	sh_ok("mkdir empty; ln -s empty link");
	assert_not_created("empty", "already exists");
	assert_not_created("link", "already exists");
	cr_assert_str_eq(sh_ok("find . -mindepth 1 | sort | xargs"), "./empty ./link");
}

Test(root, only_a_marker_is_replaced_by_a_marker)
{
	create("again");
	sh_ok("rm -r again; echo mine >.a.fiotree; ln -s .a.fiotree .b.fiotree");
	create("again");
	assert_not_created("a", "not a fiotree marker");
	assert_not_created("b", "not a fiotree marker");
	cr_assert_str_eq(sh_ok("cat .a.fiotree; ls"), "mine\nagain");
}

Test(root, delete_stops_at_a_bind_mount_of_the_same_filesystem)
{
	struct fault fault = { 0 };

	need_root();
	create("tree");
	sh_ok("mkdir mine tree/inside; touch mine/file; mount --bind mine tree/inside");
	cr_assert_eq(tree_remove(".", "tree", &fault), -1);
	assert_contains(fault.text, "tree/inside, which is a mount point");
	sh_ok("test -e mine/file");
}
