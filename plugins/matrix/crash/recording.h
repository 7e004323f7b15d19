/* One run of a job on modelled drives, from which any number of power cuts can be made. */
#ifndef PLUGINS_MATRIX_CRASH_RECORDING_H
#define PLUGINS_MATRIX_CRASH_RECORDING_H

#include "plugins/matrix/crash/crash.h"
#include "plugins/matrix/drive/log.h"
#include "plugins/matrix/target/volume.h"

/* In a sample's folder. */
#define RECORDING_FOLDER "cuts"

struct recording {
	struct target target;
	struct crash_claim claim; /* with a `limit`, that is set anew for each cut */
	bool counts_whole_tree;	  /* the job changes a tree that was there, so it has no limit */
	struct drive_log logs[VOLUME_MAX_IMAGES];
	/* The job's start, and then when it finished each entry. */
	const uint64_t *times;
	size_t time_count;
	/* When something was sent or flushed after the start, in order, and last the end. */
	uint64_t *events;
	size_t event_count;
};

/* Once the target, the claim and the logs are set: reads the job's tree_times file. */
int recording_index(struct recording *recording, const char *times_path, struct fault *fault);
void recording_close(struct recording *recording);

/* The seed decides all: the moment, and what is left of the writes that were not flushed. */
uint64_t recording_moment(const struct recording *recording, uint64_t seed);
/* Makes `image` hold what drive number `index` held after that cut. */
int recording_rebuild(const struct recording *recording, uint64_t seed, size_t index, int image,
		      struct fault *fault);
/* Rebuilds the unmounted volume's drives and judges them. Returns as crash_judge() does. */
int recording_judge(const struct recording *recording, uint64_t seed, struct volume *volume,
		    struct crash_result *result, struct fault *fault);

/* These take the sample's folder. `source` is a name for the claim's that outlasts the run. */
int recording_save(const struct recording *recording, const char *source, const char *folder,
		   struct fault *fault);
/* Close it in any case. */
int recording_load(struct recording *recording, const char *folder, struct fault *fault);

#endif
