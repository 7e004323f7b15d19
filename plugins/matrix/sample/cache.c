/* Gives a phase a cold cache where that is possible, and says whether it has one. */
#include <unistd.h>

#include "core/os/os.h"
#include "core/workloads/setup.h"
#include "plugins/matrix/sample/steps.h"

struct setup_order {
	const struct config *config;
	const char *folder, *path;
};

static int set_up_in_child(void *context, struct fault *fault)
{
	const struct setup_order *order = context;

	return setup_run(order->config, order->folder, order->path, fault);
}

/* Clears `is_cold` if another mount keeps the filesystem, and so its caches, alive. */
static int unmount_watched(struct volume *volume, bool *is_cold, struct fault *fault)
{
	/* The runner waits for a daemon's end, which proves more than a watch. */
	const bool has_daemon = volume_settles_by_keeper(volume);
	const int watch = has_daemon ? -1 : os_watch_filesystem(volume->folder);
	const int status = volume_unmount(volume, fault);

	*is_cold &= has_daemon || (watch >= 0 && os_filesystem_is_gone(watch));
	if (watch >= 0)
		close(watch);
	return status;
}

static int set_up_apart(struct sample *sample, struct attempt *attempt, bool *is_cold,
			struct fault *fault)
{
	const struct step *step = attempt->step;
	const char *name = pool_printf("%s.setup", attempt->stem);
	struct setup_order order = { &step->config, sample->volume.folder,
				     path_from(sample->files, name) };
	const struct call call = { .function = set_up_in_child,
				   .context = &order,
				   .label = "the set-up",
				   .timeout = step->timeout };

	attempt->setup_file = name;
	if (volume_mount(&sample->volume, sample->spec->target.mount_options, fault) ||
	    call_in_child(&call, fault))
		return -1;
	return unmount_watched(&sample->volume, is_cold, fault);
}

int phase_cool(struct sample *sample, struct attempt *attempt, bool *is_cold, struct fault *fault)
{
	const struct step *step = attempt->step;
	const struct config *config = &step->config;
	const bool has_new_mount = volume_can_remount(&sample->volume) &&
				   (step == sample->spec->steps || step->phase->remount);

	/* ramp_time does the phase's work once before the clock. */
	*is_cold = has_new_mount && volume_mounts_cold(&sample->volume) && !sample->may_stay_warm &&
		   !config->ramp_ns;
	sample->may_stay_warm = false;
	/* On a stacked filesystem this still empties the caches of the top layer. */
	if (step->effects.has_setup && has_new_mount && step->phase->timed &&
	    !sample->spec->hosts.count && !sample->spec->target.guest && !config->tree.setup_to &&
	    !config->tree.setup_from)
		return set_up_apart(sample, attempt, is_cold, fault);
	*is_cold &= !step->prepares && !step->effects.has_setup;
	return 0;
}
