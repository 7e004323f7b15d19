/* A recording in a sample's folder, so that a cut can be made again. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/files.h"
#include "base/secrets.h"
#include "plugins/matrix/crash/recording.h"
#include "plugins/matrix/target/mounts.h"

#define FORMAT 2
#define DESCRIPTION "recording.json"
#define CHECKSUMS "checksums.json"
#define TIMEOUT_SECONDS 3600

struct recording_folder {
	const char *path;
	struct json_object *checksums; /* by the file's name; format 1 has none */
};

static const char *log_name(size_t index)
{
	return pool_printf("drive-%zu.log", index + 1);
}

static const char *name_for_tree(const char *name, size_t index)
{
	return index ? pool_printf("%s-%zu", name, index + 1) : name;
}

static const char *checksum(const void *bytes, size_t size)
{
	return pool_printf("%zu bytes, crc32 %08lx", size, crc32_z(0, bytes, size));
}

static int save_file(const struct recording_folder *folder, const char *name, const void *bytes,
		     size_t size, struct fault *fault)
{
	json_put_text(folder->checksums, name, checksum(bytes, size));
	return recording_write_file(path_from(folder->path, name), bytes, size, fault);
}

static int save_operations(const struct recording_folder *folder, const struct recording *recording,
			   size_t index, struct fault *fault)
{
	const struct crash_claim *claim = &recording->claims[index];
	uint64_t *times = pool_alloc((claim->finished + 1) * sizeof(*times));
	size_t size;
	const char *lines = crash_lines(claim, &size);

	*times = recording->start_ns;
	for (size_t i = 0; i < claim->finished; i++)
		times[i + 1] = claim->operations[i].at_ns;
	if (size && save_file(folder, name_for_tree("done", index), lines, size, fault))
		return -1;
	return save_file(folder, name_for_tree("times", index), times,
			 (claim->finished + 1) * sizeof(*times), fault);
}

static struct json_object *describe_claim(const struct crash_claim *claim, const char *source)
{
	struct json_object *out = json_new_object();

	json_put_text(out, "tree", claim->tree);
	json_put_number(out, "counted", claim->is_counted);
	json_put_text(out, "source", claim->expected.source ? source : NULL);
	json_put_text(out, "origin", claim->expected.origin);
	json_put_number(out, "data", claim->expected.data);
	json_put_number(out, "not_kept", claim->expected.not_kept);
	json_put_number(out, "altered", claim->expected.altered);
	json_put_number(out, "fsync", claim->fsync);
	json_put_number(out, "whole_tree", claim->is_whole_tree);
	return out;
}

static struct json_object *describe_hook(const struct hook *hook)
{
	struct json_object *out = json_new_object();

	json_put_text(out, "command", hook->command);
	json_put_text(out, "folder", hook->folder);
	return out;
}

/* What it takes to mount and check a filesystem that commands describe. */
static struct json_object *describe_commands(const struct target *target)
{
	struct json_object *out = json_new_object();

	json_put_text(out, "over", target->over);
	json_put(out, "mkfs", describe_hook(&target->commands.mkfs));
	json_put(out, "mount", describe_hook(&target->commands.mount));
	json_put(out, "unmount", describe_hook(&target->commands.unmount));
	json_put(out, "settle", describe_hook(&target->commands.settle));
	json_put(out, "fsck", describe_hook(&target->commands.fsck));
	json_put(out, "environment", json_from_words(&target->environment));
	json_put(out, "user_environment", json_from_words(&target->user_environment));
	secrets_hide_in_json(out);
	return out;
}

/* The bundle's fio is the last of its files, and lies in a temporary folder. */
static struct json_object *describe_guest(const struct guest *guest)
{
	struct json_object *out = guest_to_json(guest);
	struct words files = guest->settings.files;

	files.count--;
	json_put(out, "files", json_from_words(&files));
	return out;
}

static int save_description(const struct recording_folder *folder,
			    const struct recording *recording, struct fault *fault)
{
	const struct target *target = &recording->target;
	struct json_object *root = json_new_object(), *trees = json_new_array();
	struct json_object *check = json_new_object();
	const char *text;

	json_put_number(root, "format", FORMAT);
	json_put_text(root, "drive", target->drive);
	json_put_number(root, "images", target->image_count);
	json_put_number(root, "image_bytes", target->image_bytes);
	json_put_text(root, "type", target->type);
	json_put_text(root, "mount", target->mount_options);
	json_put(root, "commands", describe_commands(target));
	json_put(root, "guest", target->guest ? describe_guest(target->guest) : NULL);
	json_put_number(root, "neighbour", recording->has_neighbour);
	json_put_number(root, "work_end_ns", recording->work_end_ns);
	for (size_t i = 0; i < recording->claim_count; i++)
		json_append(trees, describe_claim(&recording->claims[i], recording->source_name));
	json_put(root, "trees", trees);
	json_put_text(check, "command", recording->check.command);
	json_put(check, "environment", json_from_words(&recording->check.environment));
	json_put(check, "timeout", json_from_number(recording->check.timeout));
	secrets_hide_in_json(check);
	json_put(root, "check", check);
	text = pool_printf("%s\n", json_object_to_json_string_ext(
					   root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED |
							 JSON_C_TO_STRING_NOSLASHESCAPE));
	json_object_put(root);
	return save_file(folder, DESCRIPTION, text, strlen(text), fault);
}

int recording_save(const struct recording *recording, const char *path, struct fault *fault)
{
	const struct recording_folder folder = { path, json_new_object() };
	int status = mkdir(path, 0755) ? fault_errno(fault, "cannot make %s", path) : 0;

	for (size_t i = 0; !status && i < recording->log_count; i++)
		status = save_file(&folder, log_name(i), recording->logs[i].bytes,
				   recording->logs[i].size, fault);
	for (size_t i = 0; !status && i < recording->claim_count; i++)
		status = save_operations(&folder, recording, i, fault);
	if (!status && !save_description(&folder, recording, fault))
		file_write_json(path_from(path, CHECKSUMS), folder.checksums, fault);
	json_object_put(folder.checksums);
	return fault->code ? -1 : 0;
}

static int verify_bytes(const struct recording_folder *folder, const char *name, const void *bytes,
			size_t size, struct fault *fault)
{
	const char *saved = as_string(member(folder->checksums, name));

	if (!folder->checksums || (saved && !strcmp(saved, checksum(bytes, size))))
		return 0;
	return fault_set(fault, EINVAL, "%s/%s is damaged: it has %s, and " CHECKSUMS " says %s",
			 folder->path, name, checksum(bytes, size), saved ? saved : "nothing");
}

/* Returns the file's path, or NULL. */
static const char *verify_file(const struct recording_folder *folder, const char *name,
			       struct fault *fault)
{
	const char *path = path_from(folder->path, name);
	size_t size;
	const char *bytes = recording_read_file(path, &size, fault);

	return !bytes || verify_bytes(folder, name, bytes, size, fault) ? NULL : path;
}

static int load_log(struct recording *recording, const struct recording_folder *folder,
		    struct fault *fault)
{
	const char *name = log_name(recording->log_count), *path = path_from(folder->path, name);
	struct drive_log *log = &recording->logs[recording->log_count++];
	const int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct fault cause = { 0 };

	if (fd < 0)
		return fault_errno(fault, "cannot open %s", path);
	log_open(log, fd, recording->target.image_bytes, &cause);
	close(fd);
	if (cause.code)
		return fault_set(fault, cause.code, "%s: %s", path, cause.text);
	return verify_bytes(folder, name, log->bytes, log->size, fault);
}

static const char *text_or_null(struct json_object *object, const char *path)
{
	return string_at(object, path) ? string_copy_at(object, path) : NULL;
}

static int load_claim(struct recording *recording, const struct recording_folder *folder,
		      struct json_object *tree, struct fault *fault)
{
	const char *lines = name_for_tree("done", recording->claim_count);
	const char *times =
		verify_file(folder, name_for_tree("times", recording->claim_count), fault);
	struct crash_claim *claim = recording_claim(recording, string_copy_at(tree, "tree"));

	claim->is_counted = integer_at(tree, "counted");
	claim->is_whole_tree = integer_at(tree, "whole_tree");
	claim->fsync = (unsigned int)integer_at(tree, "fsync");
	claim->expected = (struct expected_tree){
		.source = text_or_null(tree, "source"),
		.origin = string_copy_at(tree, "origin"),
		.data = (enum tree_data)integer_at(tree, "data"),
		.not_kept = (unsigned int)integer_at(tree, "not_kept"),
		.altered = integer_at(tree, "altered"),
	};
	if (!starts_with(pool_printf("%s/", claim->tree), TARGET_POINT "/"))
		fault_set(fault, EINVAL, "%s/" DESCRIPTION " is damaged: it names no tree",
			  folder->path);
	lines = member(folder->checksums, lines) ? verify_file(folder, lines, fault) : NULL;
	return fault->code ? -1 : recording_add_job(recording, claim, times, lines, 0, fault);
}

/* Format 1 has one counted tree, described at the top, and its hdd-2001 tore 512-byte sectors. */
static int upgrade_format_1(struct json_object *root, const char *path, struct fault *fault)
{
	const struct words keys = words_split("tree data altered fsync whole_tree", " ");
	struct json_object *trees = json_new_array(), *tree = NULL;
	struct words drive = words_split(string_copy_at(root, "drive"), ",");

	if (json_object_deep_copy(root, &tree, NULL))
		must(NULL);
	json_put_number(tree, "counted", 1);
	json_append(trees, tree);
	json_put(root, "trees", trees);
	if (drive.count && !strcmp(trim(lower_case(drive.item[0])), "hdd-2001"))
		drive.item[0] = "hdd-2001,sector=512";
	json_put_text(root, "drive", words_join(&drive, ","));
	for (size_t i = 0; i < keys.count; i++)
		if (!member(root, keys.item[i]))
			return fault_set(fault, EINVAL, "%s is damaged: it lacks %s", path,
					 keys.item[i]);
	return 0;
}

/* The job's side file, if the sample still has it; or else the size of a tree that it wrote. */
static uint64_t entries_of_format_1(const struct crash_claim *claim, const char *folder)
{
	const char *sample = path_from(folder, "..");
	const size_t phase = folder_list(sample, "crash-*.fio").count;
	struct fault ignored = { 0 };
	struct tree_summary summary;

	if (phase) {
		struct json_object *side = file_read_json(
			pool_printf("%s/crash-%zu.stats.json", sample, phase), &ignored);
		const uint64_t entries = (uint64_t)integer_at(side, "entries.total");

		json_object_put(side);
		return entries;
	}
	if (claim->is_whole_tree || !claim->expected.source ||
	    source_summarize(claim->expected.source, &summary, &ignored))
		return 0;
	return summary.entries;
}

/* Format 1 has no checksums, so its files are held against each other. */
static int verify_format_1(const struct recording *recording, const char *folder,
			   struct fault *fault)
{
	const struct crash_claim *claim = recording->claims;
	const uint64_t entries = entries_of_format_1(claim, folder);

	if (!claim->finished || claim->finished < entries)
		return fault_set(fault, EINVAL,
				 "%s/times is damaged: it has %zu of the job's %" PRIu64 " entries",
				 folder, claim->finished, entries);
	for (size_t i = 0; i < recording->log_count; i++) {
		uint64_t last_ns = 0;

		for (const struct log_record *record = NULL;
		     (record = log_next(&recording->logs[i], record));)
			last_ns = record->arrived_ns;
		if (last_ns <= recording->work_end_ns)
			return fault_set(fault, EINVAL,
					 "%s/%s is damaged: it ends before the unmount", folder,
					 log_name(i));
	}
	return 0;
}

static struct words words_at(struct json_object *object, const char *path)
{
	struct json_object *list = member_at(object, path);
	struct words words = { 0 };

	for (size_t i = 0; as_string(item_at(list, i)); i++)
		words_add(&words, pool_printf("%s", as_string(item_at(list, i))));
	return words;
}

static struct hook hook_at(struct json_object *commands, const char *name)
{
	struct json_object *hook = member(commands, name);

	return (struct hook){ text_or_null(hook, "command"), text_or_null(hook, "folder") };
}

static void take_description(struct recording *recording, struct json_object *root)
{
	struct json_object *commands = member(root, "commands");

	recording->target = (struct target){
		.kind = &target_modelled,
		.drive = string_copy_at(root, "drive"),
		.image_count = (size_t)integer_at(root, "images"),
		.image_bytes = (uint64_t)integer_at(root, "image_bytes"),
		.type = string_copy_at(root, "type"),
		.mount_options = string_copy_at(root, "mount"),
		.commands = { .mkfs = hook_at(commands, "mkfs"),
			      .mount = hook_at(commands, "mount"),
			      .unmount = hook_at(commands, "unmount"),
			      .settle = hook_at(commands, "settle"),
			      .fsck = hook_at(commands, "fsck") },
		.over = text_or_null(commands, "over"),
		.environment = words_at(commands, "environment"),
		.user_environment = words_at(commands, "user_environment"),
		.timeout = TIMEOUT_SECONDS,
	};
	recording->guest.settings = (struct guest_settings){
		.disk_image = text_or_null(root, "guest.image"),
		.files = words_at(root, "guest.files"),
		.memory_bytes = (uint64_t)integer_at(root, "guest.memory_bytes"),
	};
	recording->has_neighbour = integer_at(root, "neighbour");
	recording->work_end_ns = (uint64_t)integer_at(root, "work_end_ns");
	recording->check.command = text_or_null(root, "check.command");
	recording->check.timeout = number_at(root, "check.timeout");
	recording->check.environment = words_at(root, "check.environment");
}

static int load_described(struct recording *recording, const struct recording_folder *folder,
			  struct json_object *root, struct fault *fault)
{
	const char *path = path_from(folder->path, DESCRIPTION);
	const struct target *target = &recording->target;
	const int64_t format = integer_at(root, "format");

	if (format == FORMAT && !folder->checksums)
		return fault_set(fault, ENOENT, "%s is damaged: it lacks " CHECKSUMS, folder->path);
	if (format == 1 && upgrade_format_1(root, path, fault))
		return -1;
	take_description(recording, root);
	recording->spreads_by_time = format == 1;
	if ((format != 1 && format != FORMAT) || !json_length(member(root, "trees")) ||
	    !target->image_count || target->image_count > VOLUME_MAX_IMAGES ||
	    crash_obstacle(target) || crash_options_name_a_device(target->mount_options))
		return fault_set(fault, EINVAL, "%s is no recording that this release can replay",
				 path);
	while (recording->log_count < target->image_count)
		if (load_log(recording, folder, fault))
			return -1;
	for (size_t i = 0; i < json_length(member(root, "trees")); i++)
		if (load_claim(recording, folder, item_at(member(root, "trees"), i), fault))
			return -1;
	if (format == 1 && verify_format_1(recording, folder->path, fault))
		return -1;
	return recording_index(recording, fault);
}

int recording_load(struct recording *recording, const char *path, struct fault *fault)
{
	struct recording_folder folder = { .path = path };
	struct json_object *root = NULL;

	*recording = (struct recording){ 0 };
	if (access(path_from(path, DESCRIPTION), F_OK))
		folder.path = path_from(path, RECORDING_FOLDER);
	if (access(folder.path, F_OK))
		return fault_errno(fault, "only a sample with a failed cut can be replayed: %s",
				   folder.path);
	if (!access(path_from(folder.path, CHECKSUMS), F_OK))
		folder.checksums = file_read_json(path_from(folder.path, CHECKSUMS), fault);
	if (!fault->code && (path = verify_file(&folder, DESCRIPTION, fault)))
		root = file_read_json(path, fault);
	if (root)
		load_described(recording, &folder, root, fault);
	json_object_put(root);
	json_object_put(folder.checksums);
	return fault->code ? -1 : 0;
}
