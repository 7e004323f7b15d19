/*
 * Judges what a crash left on a volume, however it came about: shutdown.h stops a mounted
 * filesystem, and cut.h rebuilds modelled drives at a power cut.
 */
#ifndef PLUGINS_MATRIX_CRASH_CRASH_H
#define PLUGINS_MATRIX_CRASH_CRASH_H

#include <stdbool.h>
#include <stdint.h>

#include "base/words.h"
#include "core/verify/verify.h"
#include "core/writer/writer.h"

/* Beside 0 and -1: the filesystem is too damaged to mount or to count; `fault` says how. */
#define UNUSABLE 1

struct command;
struct target;
struct volume;

/* The filesystem that lies directly on a volume's devices. */
struct crash_volume {
	const char *type;	   /* ext2, ext3, ext4, xfs or btrfs */
	const char *device;	   /* the block device; of several, any one */
	const char *mount_options; /* with the other devices; may be NULL */
	const char *image;  /* a path to the file behind a loop device, such as /proc/self/fd/N */
	double timeout;	    /* of each step of the recovery; 0 for none */
	bool skips_checker; /* fsck_command takes its place */
	struct volume *in_guest; /* the volume, if a guest has to recover it; or NULL */
};

/* An entry that a job finished, or a line that a program appended to $FIOTREE_DONE. */
struct finished_operation {
	uint64_t at_ns;
	const char *line; /* NULL for an entry */
	size_t line_size; /* with its newline */
};

/* What the jobs had done in one tree when they were cut off. */
struct crash_claim {
	const char *tree; /* its path once the volume is mounted */
	/* With `is_counted`, the finished entries are compared with `expected`. */
	bool is_counted;
	bool is_whole_tree; /* the job changes a tree that was there, so every entry counts */
	struct expected_tree expected;
	/* FSYNC_FILE promises each regular file whole, and FSYNC_DIR the name of every entry. */
	unsigned int fsync;
	struct finished_operation *operations; /* in order of time */
	size_t finished;		       /* how many of them */
};

/* The user's test of a recovered tree. */
struct crash_check {
	const char *command; /* NULL for none */
	struct words environment;
	double timeout;
};

struct entry_counts {
	uint64_t finished; /* = whole + empty + partial + missing */
	uint64_t whole, empty, partial, missing;
};

enum checker_verdict {
	CHECKER_MISSING,
	CHECKER_KILLED,
	CHECKER_FAILED, /* it ran, but could not check */
	CHECKER_NONE,	/* the filesystem's description has none, so only the others judge */
	CHECKER_CONSISTENT,
	CHECKER_INCONSISTENT
};

/* Why a crash is unsafe, from the most telling cause to the least. */
enum crash_cause {
	CAUSE_TORN_SUPERBLOCK,
	CAUSE_UNMOUNTABLE,
	CAUSE_CHECK_HUNG,
	CAUSE_CHECK_FAILED,
	CAUSE_FSYNCED_LOST,
	CAUSE_INCONSISTENT,
	CAUSE_NEEDS_REPAIR,
	CAUSE_NONE
};

/* Start from all zeros. Texts are in the pool. */
struct crash_result {
	enum checker_verdict verdict;
	const char *checker;	    /* its command, or why it gave no verdict */
	const char *checker_output; /* where it found damage */
	bool unordered; /* the filesystem has no journal, so it writes metadata in any order */
	bool has_torn_superblock;
	struct fault unusable; /* why it could not be mounted or counted */

	bool counted;
	struct entry_counts entries, files, folders;
	uint64_t fsynced; /* entries that were promised to survive */
	uint64_t fsynced_lost;
	char first_lost[512]; /* the first of those: its path and what became of it */

	uint64_t lines_checked; /* of $FIOTREE_DONE, over all trees */
	struct fault check;	/* how the user's check failed; ETIMEDOUT when it hung */
	const char *check_output;
	size_t failed_claim; /* the index of the tree in which it did */
};

/* NULL when filesystems of this type can be cut off, or else why not. */
const char *crash_unsupported(const char *type);
/* The same for a target, whose filesystem may be stacked or described by commands. */
const char *crash_obstacle(const struct target *target);
/* Whether these mount options bring in a device, such as an external log. */
bool crash_options_name_a_device(const char *mount_options);
struct crash_volume crash_volume_of(struct volume *volume);

/*
 * Has the kernel replay the log of an unmounted filesystem, and runs the checker. An inconsistent
 * ext filesystem is then repaired, as at boot. Returns 0 whatever the verdict, UNUSABLE, or -1.
 */
int crash_recover(const struct crash_volume *volume, struct crash_result *result,
		  struct fault *fault);
/* Returns 0, UNUSABLE or -1. The second unmounts again. */
int crash_mount(struct volume *volume, struct fault *fault);
int crash_mount_once(struct volume *volume, struct fault *fault);
/* Sets the verdict by a checker that has ended. `damage` has the status bits that mean damage. */
void crash_take_verdict(const struct command *checker, const struct fault *failure, int damage,
			struct crash_result *result);
/* Sorts the finished entries of a mounted tree by what is left of them. Returns 0 or -1. */
int crash_count(const struct crash_claim *claim, struct crash_result *result, struct fault *fault);
/* Runs the check in each tree, until it fails in one. Returns 0 whatever it finds, or -1. */
int crash_check(struct volume *volume, const struct crash_check *check,
		const struct crash_claim *claims, size_t count, struct crash_result *result,
		struct fault *fault);
/* What the check finds in $FIOTREE_DONE. */
const char *crash_lines(const struct crash_claim *claim, size_t *size);

static inline bool crash_has_verdict(const struct crash_result *result)
{
	return result->verdict >= CHECKER_NONE;
}

enum crash_cause crash_cause(const struct crash_result *result);
/* One sentence on an unsafe crash. */
const char *crash_explain(const struct crash_result *result);

#endif
