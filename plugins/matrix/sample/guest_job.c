/* Runs a phase's job in a guest that booted from an image, and measures its drives from outside. */
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/sources/backend.h"
#include "plugins/matrix/crash/recording.h"
#include "plugins/matrix/sample/drive_time.h"
#include "plugins/matrix/sample/steps.h"
#include "plugins/matrix/target/in_machine.h"

#define TAR_BLOCK_BYTES (1 << 20)

struct clock_reading {
	uint64_t guest_ns, host_ns;
};

struct guest_job {
	struct sample *sample;
	const struct attempt *attempt;
	struct probe *probe;
	struct clock_reading readings[2]; /* before the job's clock, and after it */
	size_t reading_count;
	uint64_t start_wall_ns;
};

/* Some systems never flush a drive, and what its cache holds is work that the job has caused. */
static int flush_drives(const struct guest_job *job, struct fault *fault)
{
	const struct volume *volume = &job->sample->volume;

	for (size_t i = 0; volume->drives && i < volume->members.count; i++)
		if (file_sync(volume->members.item[i], fault))
			return -1;
	return 0;
}

static int on_clock(void *context, uint64_t guest_ns, uint64_t host_ns, struct fault *fault)
{
	struct guest_job *job = context;

	if (job->reading_count == COUNT_OF(job->readings))
		return fault_set(fault, EIO, "more than one job in the guest started a clock");
	job->readings[job->reading_count++] = (struct clock_reading){ guest_ns, host_ns };
	if (job->reading_count == 1) {
		drives_before_job(job->sample, job->attempt);
		probe_start(job->probe);
		job->start_wall_ns = clock_ns(CLOCK_REALTIME);
		return 0;
	}
	probe_stop(job->probe);
	if (!job->attempt->times_file && flush_drives(job, fault))
		return -1;
	drives_after_job(job->sample);
	return 0;
}

/* Never earlier than the truth, so a cut claims no entry that was still unfinished. */
static uint64_t host_time(const struct guest_job *job, uint64_t guest_ns)
{
	const struct clock_reading *first = job->readings, *last = first + 1;
	const double share = ((double)guest_ns - (double)first->guest_ns) /
			     (double)(last->guest_ns - first->guest_ns);

	return first->host_ns + (uint64_t)(share * (double)(last->host_ns - first->host_ns));
}

/* The first time is the job's start, which no request of the job may precede. */
static int move_times(const struct guest_job *job, const char *path, struct fault *fault)
{
	size_t size;
	uint64_t *times = (void *)recording_read_file(path, &size, fault);

	if (!times)
		return -1;
	for (size_t i = 0; i < size / sizeof(*times); i++)
		times[i] = i ? host_time(job, times[i]) : job->readings->host_ns;
	if (unlink(path))
		return fault_errno(fault, "cannot replace %s", path);
	return recording_write_file(path, times, size, fault);
}

static int complete_side(const struct guest_job *job, const char *path, struct fault *fault)
{
	static const char *const keys[] = { "device", "device_note", "device_reason",
					    "seeks",  "seeks_note",  "seeks_reason" };
	struct json_object *side = file_read_json(path, fault), *seen = json_new_object();
	const int64_t index = integer_at(side, "job_index");
	const char *times = job->attempt->times_file;

	probe_report(job->probe, seen);
	for (size_t i = 0; side && !index && i < COUNT_OF(keys); i++)
		json_put(side, keys[i], json_object_get(member(seen, keys[i])));
	if (side) {
		json_put_number(side, "start_ns", job->start_wall_ns);
		file_write_json(path, side, fault);
	}
	if (side && times)
		move_times(job,
			   pool_printf("%s/%s%s", job->sample->files, times,
				       index ? pool_printf(".%d", (int)index) : ""),
			   fault);
	json_object_put(side);
	json_object_put(seen);
	return fault->code ? -1 : 0;
}

static int complete_sides(const struct guest_job *job, struct fault *fault)
{
	const char *folder = job->sample->files;
	const struct words names =
		folder_list(folder, pool_printf("%s" SIDE_SUFFIX "*", job->attempt->stem));

	if (job->reading_count < COUNT_OF(job->readings))
		return fault_set(fault, EIO, "the guest's fio did not say when its clock ran");
	for (size_t i = 0; i < names.count; i++)
		if (complete_side(job, path_from(folder, names.item[i]), fault))
			return -1;
	return 0;
}

/* A decoded archive is a file that only this machine can open, so the guest gets it as a tar. */
static int bring_source(const char *option, const char *path, struct words *options,
			struct errand *errand, int *tar, struct fault *fault)
{
	const struct source_options reading = { .block_size = TAR_BLOCK_BYTES, .xattrs = true };
	struct stat status;

	if (!path || *path != '/' || starts_with(path, TARGET_POINT) || stat(path, &status))
		return 0;
	if (!status.st_nlink) {
		*tar = source_to_tar(path, &reading, fault);
		if (*tar < 0)
			return -1;
		path = path_of_descriptor(*tar);
	}
	words_add(&errand->files, path);
	words_add(options, pool_printf("%s=" GUEST_HOST_FILES "%s", option, path));
	return 0;
}

static int apply_tunables(struct sample *sample, struct fault *fault)
{
	struct command sysctl = { .argv = words_split("sysctl -w", " "),
				  .timeout = sample->spec->target.timeout };

	words_add_all(&sysctl.argv, &sample->spec->tunables);
	return sample->spec->tunables.count ? volume_run(&sample->volume, &sysctl, fault) : 0;
}

static int run_and_judge(struct guest_job *job, struct attempt *attempt, struct errand *errand,
			 struct fault *fault)
{
	struct sample *sample = job->sample;
	const uint64_t start_ns = now_ns();
	struct fault exit = { 0 };

	words_add(&errand->work_files, attempt->job_file);
	if (attempt->times_file)
		words_add(&errand->work_files, path_folder(attempt->times_file));
	errand->command->folder = NULL;
	volume_run_errand(&sample->volume, *errand, &exit);
	attempt->wall_ns = now_ns() - start_ns;
	attempt->load = LOAD_UNKNOWN;
	if (errand->command->status < 0)
		return fault_set(fault, exit.code, "%s", exit.text);
	if (phase_judge(sample, attempt, errand->command, &exit, fault))
		return -1;
	return complete_sides(job, fault);
}

int guest_job_run(struct sample *sample, struct attempt *attempt, struct command *command,
		  struct words *options, struct fault *fault)
{
	const struct tree_options *tree = &attempt->step->config.tree;
	const bool traces_seeks = !strcmp(options_find(options, "tree_trace", ""), "seeks");
	struct guest_job job = { .sample = sample,
				 .attempt = attempt,
				 .probe = must(probe_of_devices(
					 words_join(&sample->volume.members, " "),
					 traces_seeks ? TRACE_SEEKS : TRACE_NONE)) };
	struct errand errand = { command, .work = sample->files, .on_clock = on_clock,
				 .context = &job };
	int tars[] = { -1, -1 };

	if (!bring_source("tree_source", tree->source, options, &errand, &tars[0], fault) &&
	    !bring_source("tree_prepare", tree->prepare, options, &errand, &tars[1], fault) &&
	    !phase_add_job_file(sample, attempt, pool_printf("%s.fio", attempt->stem), options,
				command, fault) &&
	    !apply_tunables(sample, fault))
		run_and_judge(&job, attempt, &errand, fault);
	for (size_t i = 0; i < COUNT_OF(tars); i++)
		if (tars[i] >= 0)
			close(tars[i]);
	probe_free(job.probe);
	return fault->code ? -1 : 0;
}
