/* A recording in a sample's folder, so that a cut can be made again. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/crash/recording.h"
#include "plugins/matrix/target/mounts.h"

#define FORMAT 1
#define TIMEOUT_SECONDS 3600

static const char *path_of(const char *folder, const char *name)
{
	return pool_printf("%s/" RECORDING_FOLDER "/%s", folder, name);
}

static const char *log_path(const char *folder, size_t index)
{
	return path_of(folder, pool_printf("drive-%zu.log", index + 1));
}

static int write_bytes(const char *path, const void *bytes, size_t size, struct fault *fault)
{
	FILE *file = fopen(path, "we");
	const bool is_written = file && fwrite(bytes, 1, size, file) == size;

	if (!file || fclose(file) || !is_written)
		return fault_errno(fault, "cannot write %s", path);
	return 0;
}

static struct json_object *describe(const struct recording *recording, const char *source)
{
	const struct target *target = &recording->target;
	const struct crash_claim *claim = &recording->claim;
	struct json_object *root = json_new_object();

	json_put_number(root, "format", FORMAT);
	json_put_text(root, "drive", target->drive);
	json_put_number(root, "images", target->image_count);
	json_put_number(root, "image_bytes", target->image_bytes);
	json_put_text(root, "type", target->type);
	json_put_text(root, "mount", target->mount_options);
	json_put_text(root, "tree", claim->tree);
	json_put_text(root, "source", source);
	json_put_text(root, "origin", claim->expected.origin);
	json_put_number(root, "data", claim->expected.data);
	json_put_number(root, "altered", claim->expected.altered);
	json_put_number(root, "fsync", claim->fsync);
	json_put_number(root, "whole_tree", recording->counts_whole_tree);
	return root;
}

int recording_save(const struct recording *recording, const char *source, const char *folder,
		   struct fault *fault)
{
	struct json_object *root;
	int status;

	if (mkdir(path_of(folder, ""), 0755))
		return fault_errno(fault, "cannot make %s", path_of(folder, ""));
	for (size_t i = 0; i < recording->target.image_count; i++)
		if (write_bytes(log_path(folder, i), recording->logs[i].bytes,
				recording->logs[i].size, fault))
			return -1;
	if (write_bytes(path_of(folder, "times"), recording->times,
			recording->time_count * sizeof(*recording->times), fault))
		return -1;
	root = describe(recording, source);
	status = file_write_json(path_of(folder, "recording.json"), root, fault);
	json_object_put(root);
	return status;
}

static void take_description(struct recording *recording, struct json_object *root)
{
	recording->target = (struct target){
		.kind = &target_modelled,
		.drive = string_copy_at(root, "drive"),
		.image_count = (size_t)integer_at(root, "images"),
		.image_bytes = (uint64_t)integer_at(root, "image_bytes"),
		.type = string_copy_at(root, "type"),
		.mount_options = string_copy_at(root, "mount"),
		.timeout = TIMEOUT_SECONDS,
	};
	recording->claim = (struct crash_claim){
		.tree = string_copy_at(root, "tree"),
		.expected = { .source = member_at(root, "source") ? string_copy_at(root, "source")
								  : NULL,
			      .origin = string_copy_at(root, "origin"),
			      .data = (enum tree_data)integer_at(root, "data"),
			      .altered = integer_at(root, "altered") },
		.fsync = (unsigned int)integer_at(root, "fsync"),
	};
	recording->counts_whole_tree = integer_at(root, "whole_tree");
}

static int open_log(struct recording *recording, size_t index, const char *path,
		    struct fault *fault)
{
	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	int status;

	if (fd < 0)
		return fault_errno(fault, "cannot open %s", path);
	status = log_open(&recording->logs[index], fd, recording->target.image_bytes, fault);
	close(fd);
	return status;
}

int recording_load(struct recording *recording, const char *folder, struct fault *fault)
{
	const struct target *target = &recording->target;
	const char *path = path_of(folder, "recording.json");
	struct json_object *root;
	bool is_known;

	*recording = (struct recording){ 0 };
	if (access(path, F_OK))
		return fault_errno(fault, "only a sample with a failed cut can be replayed: %s",
				   path);
	root = file_read_json(path, fault);
	if (!root)
		return -1;
	is_known = integer_at(root, "format") == FORMAT;
	take_description(recording, root);
	json_object_put(root);
	if (!is_known || !target->image_count || target->image_count > VOLUME_MAX_IMAGES ||
	    crash_unsupported(target->type) || crash_options_name_a_device(target->mount_options) ||
	    !starts_with(recording->claim.tree, TARGET_POINT "/"))
		return fault_set(fault, EINVAL, "%s is no recording that this release can replay",
				 path);
	for (size_t i = 0; i < target->image_count; i++)
		if (open_log(recording, i, log_path(folder, i), fault))
			return -1;
	return recording_index(recording, path_of(folder, "times"), fault);
}
