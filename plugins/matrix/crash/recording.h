/* One run of a phase that is to be cut off: what its jobs finished when, and what the drives got.
 */
#ifndef PLUGINS_MATRIX_CRASH_RECORDING_H
#define PLUGINS_MATRIX_CRASH_RECORDING_H

#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/drive/rebuild.h"
#include "plugins/matrix/guest/guest.h"
#include "plugins/matrix/target/volume.h"

/* In a sample's folder. A second phase that is cut has cuts-2, and so on. */
#define RECORDING_FOLDER "cuts"

/* Moments of now_ns(), in order. */
struct moments {
	uint64_t *ns;
	size_t count;
};

struct recording {
	struct target target;
	struct guest guest; /* of a loaded recording: what `target.guest` was */
	struct crash_check check;
	struct crash_claim *claims; /* one for each tree, with all that the phase finished */
	size_t claim_count;
	const char *source_name; /* a name for the claims' source that outlasts the run */
	/* The claims are on entries from before the phase, so they promise nothing of its work. */
	bool tests_only_old_entries;
	bool has_neighbour; /* see neighbour.h; the cuts then end with the work */
	uint64_t start_ns, work_end_ns;
	/* A shutdown has no logs: it leaves the one crash that can be judged on the devices. */
	struct drive_log logs[VOLUME_MAX_IMAGES];
	size_t log_count;
	bool spreads_by_time; /* as format 1 did, whose seeds must keep their meaning */

	/* recording_index() works out the rest. */
	struct drive_parameters drive;
	struct moments progress; /* each operation of any tree */
	struct moments requests; /* each write's arrival, each flush's end, and last the end */
	struct moments gap_ends; /* each flush's end, and last the end */
};

/* Finds the claim on a tree, or adds it. */
struct crash_claim *recording_claim(struct recording *recording, const char *tree);
/*
 * Adds what one job finished. The first file is as the engines write tree_times. The second is
 * their tree_done, or NULL for a job whose operations are entries.
 */
int recording_add_job(struct recording *recording, struct crash_claim *claim,
		      const char *times_path, const char *lines_path, uint64_t work_ns,
		      struct fault *fault);
int recording_index(struct recording *recording, struct fault *fault);
void recording_close(struct recording *recording);

/* How many of the moments are at or before `at_ns`. */
size_t moments_until(const struct moments *moments, uint64_t at_ns);

/* Makes the folder. */
int recording_save(const struct recording *recording, const char *folder, struct fault *fault);
/* Takes that folder, or the sample's. Close the recording in any case. */
int recording_load(struct recording *recording, const char *folder, struct fault *fault);
/* A regular file's bytes, in the pool; or NULL. */
const char *recording_read_file(const char *path, size_t *size, struct fault *fault);
/* Fails if anything is at `path`, a symlink too. */
int recording_write_file(const char *path, const void *bytes, size_t size, struct fault *fault);

#endif
