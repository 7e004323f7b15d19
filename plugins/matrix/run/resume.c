#include "plugins/matrix/run/resume.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/secrets.h"
#include "plugins/matrix/run/identity.h"
#include "plugins/matrix/run/manifest.h"
#include "plugins/matrix/run/results.h"
#include "plugins/matrix/target/filesystems.h"

#define LONGEST_SHOWN 200

/* The same part of the stored manifest, and of the one that a new run would have. */
struct versions {
	struct json_object *then, *now;
	const char *folder;
	struct fault *fault;
};

static struct versions below(struct versions outer, const char *path)
{
	outer.then = member_at(outer.then, path);
	outer.now = member_at(outer.now, path);
	return outer;
}

static struct versions item_of(struct versions outer, size_t index)
{
	outer.then = item_at(outer.then, index);
	outer.now = item_at(outer.now, index);
	return outer;
}

static void refuse(struct versions part, const char *reason)
{
	fault_set(part.fault, EINVAL, "cannot resume %s: %s", part.folder, reason);
}

static const char *shown(struct json_object *value)
{
	return value ? json_object_get_string(value) : "";
}

static void compare(struct versions part, const char *what)
{
	const char *then = shown(part.then), *now = shown(part.now);

	if (json_object_equal(part.then, part.now))
		return;
	if (strlen(then) > LONGEST_SHOWN || strlen(now) > LONGEST_SHOWN || strchr(then, '\n'))
		refuse(part, pool_printf("%s changed", what));
	else
		refuse(part, pool_printf("%s changed from \"%s\" to \"%s\"", what, then, now));
}

/* For what an earlier release did not record. */
static void compare_if_stored(struct versions part, const char *what)
{
	if (part.then)
		compare(part, what);
}

static void compare_disks(struct versions disks)
{
	static const char *const facts[] = { "model",	    "serial",	 "firmware",
					     "size_bytes",  "scheduler", "write_cache",
					     "backing_file" };

	for (size_t d = 0; d < json_length(disks.now); d++) {
		const struct versions disk = item_of(disks, d);

		for (size_t k = 0; k < COUNT_OF(facts); k++)
			compare(below(disk, facts[k]), pool_printf("the disk's %s", facts[k]));
		/* Names can change at a reboot, and count only where there is no serial. */
		if (!*string_copy_at(disk.then, "serial"))
			compare(below(disk, "name"), "the disk");
	}
}

/* For a name that may hold a dot, such as a phase's. */
static struct versions member_of(struct versions outer, const char *name)
{
	outer.then = member(outer.then, name);
	outer.now = member(outer.now, name);
	return outer;
}

/* A folder of another release can go on unless that release measured this cell or step otherwise.
 */
static void compare_methods(struct versions owner)
{
	const struct versions names = below(owner, "methods");

	for (size_t i = 0; i < json_length(names.then) || i < json_length(names.now); i++) {
		const struct versions name = item_of(names, i);
		const char *change = name.now ? method_change(shown(name.now)) : NULL;

		if (!json_object_equal(name.then, name.now))
			refuse(owner,
			       pool_printf(
				       "the release that began it measured in another way%s%s. Start a new run",
				       change ? ": now " : "", change ? change : ""));
	}
}

/* These come before the matrix's text, since they name the change more closely. */
static void compare_programs(struct versions cell)
{
	json_object_object_foreach(member(cell.now, "work"), name, now) {
		const struct versions work = member_of(below(cell, "work"), name);

		if (!has_key(work.then, "command"))
			continue;
		compare(below(work, "command"), pool_printf("the command of phase %s", name));
		compare(below(work, "env"), pool_printf("the env of phase %s", name));
		for (size_t i = 0; i < json_length(member(now, "input")); i++) {
			const struct versions input = item_of(below(work, "input"), i);

			if (json_object_equal(member(input.then, "name"),
					      member(input.now, "name")) &&
			    !json_object_equal(input.then, input.now))
				refuse(cell, pool_printf("the content of the input %s changed",
							 string_at(input.now, "name")));
		}
		compare(below(work, "input"), pool_printf("the input of phase %s", name));
	}
}

/* The matrix is the same by now, but a file that describes a filesystem may not be. */
static void compare_settings(struct versions cell)
{
	const struct versions settings = below(cell, "settings");

	/* An earlier release, which had no `methods`, recorded fewer settings. */
	json_object_object_foreach(settings.now, key, value)
		if (has_key(settings.then, key) || (value && has_key(cell.then, "methods")))
			compare(member_of(settings, key), pool_printf("the setting %s", key));
}

static void compare_work(struct versions cell)
{
	json_object_object_foreach(member(cell.now, "work"), name, now) {
		const struct versions work = member_of(below(cell, "work"), name);
		const struct versions written = member_of(below(cell, "fingerprints"), name);
		const struct versions content = below(work, "tree.content");

		compare_methods(work);
		if (written.now)
			compare_if_stored(written, "the source tree");
		compare_if_stored(below(work, "tree.fingerprint"), "the source tree");
		if (content.then && !json_object_equal(content.then, content.now))
			refuse(cell, pool_printf("the content of the source %s changed",
						 string_copy_at(now, "tree.source")));
		compare_if_stored(below(work, "options"), pool_printf("the job of phase %s", name));
	}
}

/* A new manifest has no version yet: a cell's first sample records it. */
static void compare_mkfs(struct versions entry, const struct planned_cell *cell)
{
	if (!member(entry.then, "mkfs_version"))
		return;
	json_put_text(entry.now, "mkfs_version", mkfs_version(target_lowest_type(&cell->target)));
	compare(below(entry, "mkfs_version"), "mkfs");
}

static void compare_cell(struct versions entry, const struct planned_cell *cell)
{
	if (!entry.then)
		refuse(entry, "it lacks a cell");
	if (member(entry.then, "skipped"))
		return;
	if (*cell->skipped)
		refuse(entry, pool_printf("%s: %s", cell->label, cell->skipped));
	compare_methods(entry);
	compare_work(entry);
	compare_settings(entry);
	compare(below(entry, "place"), "the target");
	compare(below(entry, "filesystem"), "the directory's disk");
	compare(below(entry, "guest.fingerprint"), "the guest's kernel");
	compare(below(entry, "guest.cpus"), "the guest's number of CPUs");
	compare(below(entry, "guest.memory_bytes"), "the guest's memory");
	compare(below(entry, "guest.cmdline"), "the guest's command line");
	compare(below(entry, "guest.emulated"), "whether the guest is emulated");
	compare_mkfs(entry, cell);
	compare_disks(below(entry, "devices"));
}

/* The first release kept no checksum. */
static void warn_of_unchecked_archive(struct versions entry, struct words *warned)
{
	const char *source = string_copy_at(entry.now, "tree.source");

	if (member(entry.then, "work") || !member_at(entry.now, "tree.content") ||
	    words_have(warned, source))
		return;
	words_add(warned, source);
	fprintf(stderr,
		"warning: %s holds no checksum of %s, so only its names and sizes were compared\n",
		entry.folder, source);
}

static bool differ_beyond_comments(struct versions text)
{
	return strcmp(matrix_fixed_lines(shown(text.then)), matrix_fixed_lines(shown(text.now))) !=
	       0;
}

/* The value of the last KEY=VALUE in the list that has the key of `setting`. */
static const char *value_in(struct json_object *list, const char *setting)
{
	const size_t length = strcspn(setting, "=") + 1;
	const char *value = "the matrix's own value";

	for (size_t i = 0; i < json_length(list); i++)
		if (strchr(setting, '=') && !strncmp(shown(item_at(list, i)), setting, length))
			value = shown(item_at(list, i)) + length;
	return value;
}

static void compare_overrides(struct versions lists)
{
	const size_t stored = json_length(lists.then);

	for (size_t i = 0; i < stored + json_length(lists.now); i++) {
		const char *setting =
			shown(i < stored ? item_at(lists.then, i) : item_at(lists.now, i - stored));
		const char *then = value_in(lists.then, setting);
		const char *now = value_in(lists.now, setting);

		if (strcmp(then, now) != 0)
			refuse(lists, pool_printf("%.*s changed from %s to %s",
						  (int)strcspn(setting, "="), setting, then, now));
	}
	compare(lists, "the matrix keys on the command line");
}

static void compare_run(struct versions root)
{
	static const char *const fixed[][2] = {
		{ "machine.kernel", "the kernel" },
		{ "machine.kernel_build", "the kernel's build" },
		{ "machine.hostname", "the machine" },
		{ "fio", "fio" },
	};
	const struct versions cells = below(root, "cells"), jobs = below(root, "matrix.jobs");
	const double format = number_at(root.then, "format");

	if (!(format >= 1 && format <= MANIFEST_FORMAT))
		refuse(root, "its manifest has a format that this release does not know");
	for (size_t i = 0; i < json_length(cells.now); i++)
		compare_programs(item_of(cells, i));
	if (differ_beyond_comments(below(root, "matrix.text")))
		refuse(root, "the matrix changed");
	compare_overrides(below(root, "matrix.overrides"));
	for (size_t i = 0; i < COUNT_OF(fixed); i++)
		compare(below(root, fixed[i][0]), fixed[i][1]);
	for (size_t i = 0; i < json_length(jobs.now); i++)
		if (differ_beyond_comments(item_of(jobs, i)))
			refuse(root, "a job file of the matrix changed");
}

/* Sparse images are slower than written ones, and the first release had no others. */
static void keep_kind_of_images(struct versions cells, struct plan *plan)
{
	bool were_sparse = false;

	for (size_t i = 0; i < plan->cell_count; i++) {
		const struct planned_cell *cell = &plan->cells[i];
		struct json_object *entry = item_at(cells.then, i);

		if (cell->target.kind != &target_image || cell->guest.kernel || *cell->skipped ||
		    !member(entry, "mount_effective"))
			continue;
		if (strcmp(string_copy_at(entry, "images"), "written") != 0)
			were_sparse = true;
		else if (cell->target.has_sparse_images)
			refuse(cells,
			       pool_printf(
				       "its images were written in full, and %s no longer has room for that",
				       cell->target.place));
	}
	for (size_t i = 0; i < plan->cell_count; i++)
		plan->cells[i].target.has_sparse_images |= were_sparse;
}

/* A run can grow. One that `until` or `budget` steers has no fixed length to contradict. */
static unsigned int rounds_of(struct versions root, const struct plan *plan)
{
	const int64_t stored = integer_at(root.then, "repeats");
	const int64_t asked = member(root.then, "repeats_asked")
				      ? integer_at(root.then, "repeats_asked")
				      : stored;

	if (stored < 1 || stored > MAX_ROUNDS)
		refuse(root, "its manifest has no number of repeats");
	if (plan->repeats < asked && plan->repeats < stored && plan->until <= 0)
		refuse(root, pool_printf("the number of repeats changed from %" PRId64
					 " to %u, and can only grow",
					 asked, plan->repeats));
	return root.fault->code || plan->repeats > stored ? plan->repeats : (unsigned int)stored;
}

/* Once a run has been looked at between rounds, its statistics must allow for that. */
static void take_changes(struct versions root)
{
	static const char *const keys[] = { "matrix", "repeats_asked", "report", "until", "best" };

	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (member(root.now, keys[i]))
			json_put(root.then, keys[i], json_object_get(member(root.now, keys[i])));
	if (!text_is(root.then, "fiotree", FIOTREE_VERSION))
		json_put_text(root.then, "resumed_with", FIOTREE_VERSION);
}

int resume_manifest(struct run *run, struct fault *fault)
{
	struct versions root = { file_read_json(results_manifest_path(run), fault), NULL,
				 run->results, fault };
	struct words warned = { 0 };
	unsigned int rounds;

	if (!root.then || manifest_start(run, fault)) {
		json_object_put(root.then);
		return -1;
	}
	root.now = run->manifest;
	secrets_hide_in_json(root.then);
	compare_run(root);
	rounds = rounds_of(root, &run->plan);
	for (size_t i = 0; i < run->plan.cell_count && !fault->code; i++) {
		const struct versions entry = item_of(below(root, "cells"), i);
		struct planned_cell *cell = &run->plan.cells[i];

		compare_cell(entry, cell);
		if (!fault->code)
			warn_of_unchecked_archive(entry, &warned);
		snprintf(cell->skipped, sizeof(cell->skipped), "%s",
			 string_copy_at(entry.then, "skipped"));
	}
	keep_kind_of_images(below(root, "cells"), &run->plan);
	run->manifest = root.then;
	run->seed = (uint64_t)integer_at(root.then, "seed");
	run->id = (uint64_t)integer_at(root.then, "run_id");
	if (!fault->code) {
		take_changes(root);
		manifest_set_rounds(run, rounds);
	}
	json_object_put(root.now);
	return fault->code ? -1 : 0;
}

/* The name of an abstract socket is a lock that needs no file, and that ends with its process. */
static int hold_name(int holder, uint64_t id)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };

	snprintf(address.sun_path + 1, sizeof(address.sun_path) - 1, RUN_FOLDER_FORMAT, id);
	return bind(holder, (struct sockaddr *)&address, sizeof(address));
}

int run_claim_id(struct run *run, struct fault *fault)
{
	const int holder = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);

	if (holder < 0)
		return fault_errno(fault, "cannot reserve a name for the run's folder");
	while (!run->id || hold_name(holder, run->id)) {
		if ((run->id && errno != EADDRINUSE) ||
		    getrandom(&run->id, sizeof(run->id), 0) != sizeof(run->id)) {
			fault_errno(fault, "cannot reserve a name for the run's folder");
			close(holder);
			return -1;
		}
		/* Small enough for readers that keep numbers as doubles. */
		run->id >>= 16;
	}
	json_put_number(run->manifest, "run_id", run->id);
	return 0;
}
