#include "core/side/settle.h"

#include <errno.h>
#include <unistd.h>

#include "core/os/os.h"

static const struct side_note notes[] = {
	[DOUBT_DAEMON] = { "fuse_server",
			   "the filesystem's daemon may still hold data, or have sent it elsewhere; "
			   "a settle_command can wait for that" },
	[DOUBT_OTHER_MOUNT] = { "other_mount",
				"another mount keeps the filesystem up, so it was only synced: "
				"its caches stay warm, and the work of an unmount was not timed" },
};

static int ask_keeper(struct settling *settling, enum keeper_request request, struct fault *fault)
{
	struct keeper_question question = { .request = request };

	if (keeper_ask(&settling->keeper, &question, fault))
		return -1;
	settling->note = notes[question.doubt];
	return 0;
}

int settle_sync(struct settling *settling, int directory, const char *path, struct fault *fault)
{
	settling->note = os_sync_doubt(directory);
	settling->has_keeper = keeper_find(directory, &settling->keeper);
	settling->writes_elsewhere = os_writes_elsewhere(directory);
	settling->syncs_all = settling->writes_elsewhere && !settling->has_keeper;
	/* A FUSE server hears of fsync but not of syncfs, and may write to any other filesystem. */
	if (os_sync_filesystem(directory) ||
	    (settling->writes_elsewhere && fsync(directory) && errno != EINVAL && errno != ENOTSUP))
		return fault_errno(fault, "cannot sync %s", path);
	if (settling->syncs_all)
		sync();
	return settling->has_keeper ? ask_keeper(settling, KEEPER_SYNC, fault) : 0;
}

int settle_unmount(struct settling *settling, const char *path, struct fault *fault)
{
	if (settling->has_keeper)
		return ask_keeper(settling, KEEPER_UNMOUNT, fault);
	settling->watch = os_watch_filesystem(path);
	settling->watches = settling->watch >= 0;
	if (os_unmount(path))
		return fault_errno(fault, "cannot unmount %s", path);
	if (settling->syncs_all)
		sync();
	if (os_unmount_is_final) {
		if (!settling->writes_elsewhere)
			settling->note = (struct side_note){ 0 };
		return 0;
	}
	if (!settling->watches)
		settling->note = (struct side_note){
			"other_mount_unknown",
			"cannot tell whether another mount keeps the filesystem up"
		};
	else if (!os_filesystem_is_gone(settling->watch))
		settling->note = notes[DOUBT_OTHER_MOUNT];
	return 0;
}

void settle_end(struct settling *settling)
{
	if (settling->watches)
		close(settling->watch);
	settling->watches = false;
}
