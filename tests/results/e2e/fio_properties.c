/*
 * Random jobs with random log options. fio's JSON is the oracle: the report gives its figures, from
 * the JSON and from the logs alone, or else says why not. $FIOTREE_SEED picks other jobs.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "tests/results/e2e/inputs.h"

SCRATCH_SUITE(fio_properties);

enum {
	JOBS_AT_ONCE = 6,
	BATCHES = 2,
	/* A busy machine can delay fio's own logging. A misreading fails every time. */
	ATTEMPTS = 4
};

#define PICK(trial, ...) \
	pick(trial, (const char *[]){ __VA_ARGS__ }, COUNT_OF(((const char *[]){ __VA_ARGS__ })))

struct trial {
	struct arena *arena;
	unsigned short random[3];
	bool windows;
	const char *folder, *options;
};

static const char *pick(struct trial *trial, const char *const *choices, size_t count)
{
	return choices[(size_t)(erand48(trial->random) * (double)count)];
}

/* An option that this release of fio does not know is left out. */
static void add(struct trial *trial, const char *options)
{
	static const char *const recent[] = { "log_issue_time", "log_prio", "log_window_value",
					      "log_alternate_epoch" };
	static const char *known;

	known = known ? known : sh_ok("$FIO --cmdhelp=all");
	for (size_t i = 0; i < COUNT_OF(recent); i++)
		if (strstr(options, recent[i]) && !strstr(known, recent[i]))
			return;
	trial->options = join(trial->arena, trial->options, " ", options);
}

static void choose_options(struct trial *trial)
{
	const char *rw = PICK(trial, "read", "randwrite", "randrw", "trim");

	trial->windows = erand48(trial->random) < 0.5;
	trial->options = arena_printf(
		trial->arena, "--rw=%s %s %s %s %s %s", rw,
		PICK(trial, "--bs=4k", "--bs=1m", "--bsrange=4k-16k"),
		PICK(trial, "--rate_iops=400", "--rate_iops=1500", "--thinktime=2ms"),
		PICK(trial, "", "", "--numjobs=2", "--numjobs=3 --group_reporting"),
		PICK(trial, "", "", "--ramp_time=200ms"),
		trial->windows ? PICK(trial, "--log_avg_msec=100", "--log_avg_msec=250") : "");
	add(trial, PICK(trial, "", "--log_offset=1", "--log_offset=1 --log_issue_time=1"));
	add(trial, PICK(trial, "", "--log_prio=1"));
	add(trial, PICK(trial, "", "", "--per_job_logs=0"));
	add(trial, PICK(trial, "", "", "--log_max_value=1", "--log_window_value=both"));
	add(trial, PICK(trial, "", "", "--log_unix_epoch=1",
			"--log_alternate_epoch=1 --log_alternate_epoch_clock_id=1"));
	add(trial, PICK(trial, "", "", "", "", "--log_compression=4k", "--log_store_compressed=1"));
	if (!strstr(trial->options, "compress"))
		add(trial, PICK(trial, "", "--write_hist_log=x --log_hist_msec=100",
				"--write_hist_log=x --log_hist_msec=100 --log_hist_coarseness=1"));
}

static const char *fio_command(const struct trial *trial)
{
	return arena_printf(trial->arena,
			    "(rm -rf %s && mkdir -p %s/logs && cd %s/logs && $FIO --name=x"
			    " --ioengine=null --size=1t --norandommap --runtime=1500ms"
			    " --output-format=json --output=../run.json --write_iops_log=x"
			    " --write_bw_log=x --write_lat_log=x %s && cp * ..)",
			    trial->folder, trial->folder, trial->folder, trial->options);
}

/* The sum of a figure over the objects that have this direction; NAN if any lacks it. */
static double sum_of_samples(struct json_object *samples, const char *direction, const char *key)
{
	double sum = 0;

	for (size_t i = 0; i < json_length(samples); i++)
		if (!strcmp(string_at(item_at(samples, i), "direction"), direction))
			sum += number_at(item_at(samples, i), key);
	return sum;
}

static double sum_of_jobs(const struct trial *trial, struct json_object *jobs,
			  const char *direction, const char *key)
{
	double sum = 0;

	for (size_t i = 0; i < json_length(jobs); i++)
		sum += number_at(item_at(jobs, i),
				 arena_printf(trial->arena, "%s.%s", direction, key));
	return sum;
}

static const struct figure_check {
	const char *sample_key, *fio_key;
	double per_io_error, window_error; /* as shares; NAN where logs may give no figure */
	bool adds_up;
} checks[] = {
	{ "iops", "iops", 0.05, 0.15, true },
	{ "bytes_per_second", "bw_bytes", 0.05, 0.15, true },
	{ "total_ios", "total_ios", 0.005, NAN, true },
	{ "clat_mean_ns", "clat_ns.mean", 0.001, NAN, false },
	{ "lat_mean_ns", "lat_ns.mean", 0.001, NAN, false },
};

/* Returns NULL, or how the figure differs from fio's. */
static const char *check_figure(const struct trial *trial, const struct figure_check *check,
				double value, double expected, const char *warnings)
{
	double error = trial->windows ? check->window_error : check->per_io_error;
	bool may_refuse = trial->windows && strstr(trial->options, "compress");

	if (isnan(value) && (isnan(error) || (may_refuse && strstr(warnings, "compressed"))))
		return NULL;
	/* A histogram lacks the last window, which may hold the slowest I/O. */
	if (isnan(error) && strstr(trial->options, "hist") &&
	    !strcmp(check->sample_key, "clat_mean_ns"))
		return NULL;
	if (fabs(value - expected) <= error * expected)
		return NULL;
	return arena_printf(trial->arena, "%s is %g, not %g\n%s", check->sample_key, value,
			    expected, warnings);
}

static const char *check_median(const struct trial *trial, struct json_object *samples,
				struct json_object *jobs, const char *direction)
{
	struct json_object *percentiles = member_at(
		item_at(jobs, 0), arena_printf(trial->arena, "%s.clat_ns.percentile", direction));
	double value = sum_of_samples(samples, direction, "clat_p50_ns");
	/* A histogram lacks a few I/Os. */
	double low = as_number(member(percentiles, trial->windows ? "30.000000" : "50.000000"));
	double high = as_number(member(percentiles, trial->windows ? "70.000000" : "50.000000"));

	if (trial->windows && !strstr(trial->options, "hist"))
		return isnan(value) ? NULL : "windows gave a median";
	if (value >= low * 0.98 - 1 && value <= high * 1.02 + 1)
		return NULL;
	return arena_printf(trial->arena, "the median is %g, not %g to %g", value, low, high);
}

static const char *check_direction(const struct trial *trial, struct json_object *jobs,
				   const char *direction, const struct outcome *alone)
{
	struct json_object *samples = parse_json(alone->out);
	bool one_job = !strstr(trial->options, "numjobs");
	const char *fault = one_job ? check_median(trial, samples, jobs, direction) : NULL;

	for (size_t i = 0; !fault && i < COUNT_OF(checks); i++)
		if (checks[i].adds_up || one_job)
			fault = check_figure(
				trial, &checks[i],
				sum_of_samples(samples, direction, checks[i].sample_key),
				sum_of_jobs(trial, jobs, direction, checks[i].fio_key), alone->err);
	json_object_put(samples);
	return fault;
}

/* Beside the JSON, every log is used and the table has fio's own rate. */
static const char *check_with_json(const struct trial *trial, struct json_object *jobs,
				   const char *direction)
{
	const char *text = sh_ok("fiotree-report --format json %s/run.json", trial->folder);
	struct json_object *report = parse_json(text), *cells = member(report, "cells");
	double expected = sum_of_jobs(trial, jobs, direction, "iops");
	bool found = false;

	for (size_t i = 0; i < json_length(cells); i++)
		found |= fabs(number_at(item_at(cells, i), "median") - expected) <= 0.05 * expected;
	json_object_put(report);
	if (strstr(text, "is not drawn") &&
	    !(trial->windows && strstr(trial->options, "compress") && !strstr(text, "add up")))
		return strstr(text, "is not drawn") - 20;
	return found ? NULL : "the table lacks fio's IOPS";
}

static const char *check_trial(const struct trial *trial)
{
	static const char *const directions[] = { "read", "write", "trim" };
	struct json_object *run =
		read_json(arena_printf(trial->arena, "%s/run.json", trial->folder));
	struct outcome alone = sh("fiotree-report --samples --format json %s/logs", trial->folder);
	struct json_object *jobs = member(run, "jobs");
	const char *fault = alone.status ? alone.err : NULL;

	for (size_t i = 0; !fault && i < COUNT_OF(directions); i++) {
		if (!(sum_of_jobs(trial, jobs, directions[i], "total_ios") > 0))
			continue;
		fault = check_direction(trial, jobs, directions[i], &alone);
		fault = fault ? fault : check_with_json(trial, jobs, directions[i]);
	}
	json_object_put(run);
	return fault;
}

static void run_batch(struct arena *arena, unsigned short seed, int batch)
{
	struct trial trials[JOBS_AT_ONCE];
	const char *commands = "";

	for (int i = 0; i < JOBS_AT_ONCE; i++) {
		trials[i] =
			(struct trial){ arena,
					{ seed, (unsigned short)(batch * JOBS_AT_ONCE + i), seed },
					.folder = arena_printf(arena, "%d", i) };
		erand48(trials[i].random);
		choose_options(&trials[i]);
		commands = arena_printf(arena, "%s%s & ", commands, fio_command(&trials[i]));
	}
	sh_ok("%s wait", commands);
	for (const struct trial *trial = trials; trial < trials + JOBS_AT_ONCE; trial++) {
		const char *fault = check_trial(trial);

		for (int attempt = 1; fault && attempt < ATTEMPTS; attempt++) {
			cr_log_info("again: %s: %.300s", trial->options, fault);
			sh_ok("%s", fio_command(trial));
			fault = check_trial(trial);
		}
		cr_expect(!fault, "seed %d: %s: %.600s", seed, trial->options, fault);
	}
}

Test(fio_properties, logs_give_the_figures_of_fio_or_say_why_not)
{
	const char *seed = getenv("FIOTREE_SEED");
	struct arena arena = { 0 };

	for (int batch = 0; batch < BATCHES; batch++)
		run_batch(&arena, seed ? (unsigned short)strtoul(seed, NULL, 10) : 1, batch);
	arena_free(&arena);
}
