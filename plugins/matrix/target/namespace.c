#include "plugins/matrix/target/namespace.h"

#include <errno.h>
#include <fcntl.h>
#include <libmount.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "plugins/matrix/target/mounts.h"

#define POINTS STATE_FOLDER "/mnt"
#define MOUNT_TABLE "/proc/self/mountinfo"

void namespace_hold(const char *path)
{
	static struct words held;

	if (!path || words_have(&held, path))
		return;
	words_add(&held, path);
	/* The descriptor stays open, and with it the machine's own mount stays busy. */
	if (open(path, O_PATH | O_CLOEXEC) < 0 && errno == ENOENT)
		namespace_hold(path_folder(path));
}

static int is_same_mount(struct libmnt_fs *one, void *other)
{
	return mnt_fs_get_devno(one) == mnt_fs_get_devno(other) &&
	       mnt_fs_streq_target(one, mnt_fs_get_target(other));
}

static bool has_mount(struct libmnt_table *table, struct libmnt_fs *wanted)
{
	struct libmnt_iter *place = must(mnt_new_iter(MNT_ITER_FORWARD));
	struct libmnt_fs *found;
	const bool is_there = !mnt_table_find_next_fs(table, place, is_same_mount, wanted, &found);

	mnt_free_iter(place);
	return is_there;
}

/* Latest first, so that a mount goes before the one that it lies on. */
static void drop_unmounted(struct libmnt_table *copies, struct libmnt_table *machine)
{
	struct libmnt_iter *place = must(mnt_new_iter(MNT_ITER_BACKWARD));

	for (struct libmnt_fs *copy; !mnt_table_next_fs(copies, place, &copy);) {
		struct libmnt_table *own;
		struct libmnt_fs *top;

		if (has_mount(machine, copy))
			continue;
		own = mnt_new_table_from_file(MOUNT_TABLE);
		top = mnt_table_find_target(own, mnt_fs_get_target(copy), MNT_ITER_BACKWARD);
		if (!top || !is_same_mount(top, copy) ||
		    !umount2(mnt_fs_get_target(copy), MNT_DETACH | UMOUNT_NOFOLLOW))
			mnt_table_remove_fs(copies, copy);
		mnt_unref_table(own);
	}
	mnt_free_iter(place);
}

/*
 * A new namespace has a copy of every mount, and the kernel passes the machine's unmounts on only
 * where mounts are shared, as under systemd. This process does it for the others.
 */
static _Noreturn void follow_unmounts(struct libmnt_table *copies, int table_fd, pid_t runner)
{
	struct pollfd change = { .fd = STDIN_FILENO, .events = POLLPRI };
	FILE *table;

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != runner || setsid() < 0 ||
	    prctl(PR_SET_NAME, "fiotree-mounts") || chdir("/") || dup2(table_fd, change.fd) < 0)
		_exit(1);
	closefrom(change.fd + 1);
	table = fdopen(change.fd, "r");
	do {
		struct libmnt_table *machine = must(mnt_new_table());

		if (!table || fseek(table, 0, SEEK_SET) ||
		    mnt_table_parse_stream(machine, table, MOUNT_TABLE))
			_exit(1);
		drop_unmounted(copies, machine);
		mnt_unref_table(machine);
	} while (poll(&change, 1, -1) > 0);
	_exit(1);
}

/* `table_fd` was opened outside, and goes on showing the mounts there. */
static int start_follower(int table_fd, struct fault *fault)
{
	struct libmnt_table *copies = mnt_new_table_from_file(MOUNT_TABLE);
	const pid_t runner = getpid(), follower = copies ? fork() : -1;

	if (!follower)
		follow_unmounts(copies, table_fd, runner);
	if (follower < 0)
		fault_errno(fault, "cannot follow the machine's mounts");
	mnt_unref_table(copies);
	return follower < 0 ? -1 : 0;
}

static int make_points(struct fault *fault)
{
	if ((mkdir(STATE_FOLDER, 0755) && errno != EEXIST) ||
	    (mkdir(POINTS, 0755) && errno != EEXIST) ||
	    mount("fiotree", POINTS, "tmpfs", 0, "mode=755") || mkdir(TARGET_POINT, 0755) ||
	    mkdir(EXPORT_POINT, 0755) || mkdir(LOWER_POINT, 0755) ||
	    mount(NULL, POINTS, NULL, MS_REMOUNT | MS_RDONLY, NULL))
		return fault_errno(fault, "cannot make mount points in %s", POINTS);
	return 0;
}

int namespace_enter(struct fault *fault)
{
	const int table_fd = open(MOUNT_TABLE, O_RDONLY | O_CLOEXEC);
	int status;

	if (table_fd < 0)
		return fault_errno(fault, "cannot read " MOUNT_TABLE);
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_SLAVE, NULL))
		status = fault_errno(fault, "mounting needs root: cannot make a mount namespace");
	else
		status = start_follower(table_fd, fault);
	close(table_fd);
	return status ? -1 : make_points(fault);
}
