#include "core/side/settle.h"

#include <errno.h>
#include <unistd.h>

#include "core/os/os.h"

int settle_sync(struct settling *settling, int directory)
{
	settling->note = os_sync_doubt(directory);
	settling->syncs_all = settling->note.reason;
	if (os_sync_filesystem(directory))
		return -1;
	if (!settling->syncs_all)
		return 0;
	/* A FUSE server hears of fsync but not of syncfs, and may write to any other filesystem. */
	if (fsync(directory) && errno != EINVAL && errno != ENOTSUP)
		return -1;
	sync();
	return 0;
}

int settle_unmount(struct settling *settling, const char *path)
{
	settling->watch = os_watch_filesystem(path);
	settling->watches = settling->watch >= 0;
	if (os_unmount(path))
		return -1;
	if (settling->syncs_all)
		sync();
	if (os_unmount_is_final)
		settling->note = (struct side_note){ 0 };
	else if (!settling->watches)
		settling->note = (struct side_note){
			"other_mount_unknown",
			"cannot tell whether another mount keeps the filesystem up"
		};
	else if (!os_filesystem_is_gone(settling->watch))
		settling->note = (struct side_note){
			"other_mount",
			"another mount keeps the filesystem up, so it was only synced: "
			"its caches stay warm, and the work of an unmount was not timed"
		};
	return 0;
}

void settle_end(struct settling *settling)
{
	if (settling->watches)
		close(settling->watch);
	settling->watches = false;
}
