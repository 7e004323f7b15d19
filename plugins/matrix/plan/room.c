#include "plugins/matrix/plan/room.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/statvfs.h>

#include "base/files.h"
#include "base/values.h"

/* Images are sparse, and mkfs and the journal write about this much. */
#define IMAGE_OVERHEAD_BYTES (64 << 20)
#define CACHE_BYTES_PER_INODE 2048

int room_check(struct need need, const struct target *target, const char *folder, const char *name,
	       struct fault *fault)
{
	const uint64_t available = free_bytes(folder);
	struct statvfs space;

	if (statvfs(folder, &space))
		return fault_errno(fault, "cannot find the free space of %s", name);
	if (need.bytes > available && !strstr(target->mount_options, "compress"))
		return fault_set(fault, ENOSPC,
				 "not enough space on %s: the trees need %s, and %s is free", name,
				 format_size(need.bytes_in_4k_blocks), format_size(available));
	/* Stores without inodes, such as rclone, report that none are free. */
	if (space.f_favail && need.inodes > space.f_favail)
		return fault_set(fault, ENOSPC,
				 "not enough inodes on %s: the trees need %" PRIu64 ", and %" PRIu64
				 " are free",
				 name, need.inodes, (uint64_t)space.f_favail);
	return 0;
}

int room_check_images(const struct plan *plan, const struct planned_cell *cell, struct fault *fault)
{
	const uint64_t whole = cell->target.image_bytes * cell->target.image_count;
	const uint64_t available = free_bytes(cell->target.place);
	uint64_t bytes = cell_need(plan, cell).bytes_in_4k_blocks + whole / 100 * cell->age +
			 IMAGE_OVERHEAD_BYTES;

	bytes = bytes < whole ? bytes : whole;
	if (bytes <= available)
		return 0;
	return fault_set(
		fault, ENOSPC,
		"not enough space in %s: the images of %s need %s, and %s is free (image_dir names another folder)",
		cell->target.place, cell->label, format_size(bytes), format_size(available));
}

static struct space_need need_of(const struct step *step)
{
	return effects_need(&step->config, step->tree ? &step->tree->summary : NULL);
}

uint64_t room_in_memory(const struct step *step, struct need of_cell)
{
	const uint64_t most = of_cell.bytes_in_4k_blocks + of_cell.inodes * CACHE_BYTES_PER_INODE;
	const struct workload *workload = step->config.workload;
	const struct step *origin = step->origin;
	struct space_need own, input = { 0 };

	if (!workload || workload->opaque || step->effects.folder || step->follows_opaque ||
	    (origin ? !origin->config.workload || !origin->tree
		    : step->effects.needs_tree && !step->prepares))
		return most;
	own = need_of(step);
	if (origin)
		input = need_of(origin);
	/* A delete and the metadata operations read no file's content. */
	if (step->effects.fate == TREE_REMOVED || workload == &workload_meta)
		input.bytes_in_4k_blocks = 0;
	/* Inodes that are cached already need room only for their changed blocks. */
	if (!step->phase->remount)
		input.inodes /= 4;
	return MIN(most, own.bytes_in_4k_blocks + input.bytes_in_4k_blocks +
				 (own.inodes + input.inodes) * CACHE_BYTES_PER_INODE);
}
