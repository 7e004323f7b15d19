/* Without fio's JSON, the logs' prefix names the job, and their means are its figures. */
#include <string.h>

#include "results/read/log_file.h"
#include "results/read/logs.h"

enum log_infix {
	LOG_IOPS,
	LOG_BANDWIDTH,
	LOG_COMPLETION,
	LOG_TOTAL,
	LOG_INFIXES
};

static const char *const infixes[] = { "_iops.", "_bw.", "_clat.", "_lat." };

struct lone_run {
	const char *label, *job;
	uint32_t run;
	struct sentences paths[LOG_INFIXES];
};

static bool add_curve(struct reader *reader, struct series *series, struct observation *repeat,
		      const struct sentences *paths, enum metric_id metric, size_t direction)
{
	struct curve curve = { .metric = metric };
	struct log_facts facts = { 0 };

	for (size_t i = 0; i < paths->count; i++) {
		read_log_file(paths->items[i], 1U << direction, &curve, &facts);
		if (facts.damaged) {
			read_error(reader, paths->items[i], "not a log of fio's, or damaged");
			return false;
		}
	}
	curve_keep(&reader->data->arena, series, &curve);
	/* The mean of the windows' means is not the mean latency. */
	if (curve.sum > 0 && metric != METRIC_LATENCY)
		repeat->values[metric] = curve.sum * 1e9 / curve.end_ns;
	else if (curve.sum > 0 && !facts.averaged)
		repeat->values[metric] = curve.sum / curve.count;
	return true;
}

static void add_run(struct reader *reader, const struct lone_run *run)
{
	const struct sentences *paths = run->paths;
	const struct sentences *latency =
		&paths[paths[LOG_COMPLETION].count ? LOG_COMPLETION : LOG_TOTAL];
	struct dataset *data = reader->data;

	for (size_t i = 0; i < LOG_DIRECTIONS; i++) {
		struct observation repeat = observation_empty();
		struct series found = { 0 };
		struct point point = { 0 };

		if (!add_curve(reader, &found, &repeat, &paths[LOG_IOPS], METRIC_IOPS, i) ||
		    !add_curve(reader, &found, &repeat, &paths[LOG_BANDWIDTH], METRIC_BANDWIDTH,
			       i) ||
		    !add_curve(reader, &found, &repeat, latency, METRIC_LATENCY, i))
			return;
		if (!found.timeline_count)
			continue;
		repeat.run = run->run;
		series_add(data, &found, &repeat);
		point.at[AXIS_LABEL] = dataset_value(data, AXIS_LABEL, run->label);
		point.at[AXIS_PHASE] = dataset_value(data, AXIS_PHASE, run->job);
		point.at[AXIS_DIRECTION] = dataset_value(data, AXIS_DIRECTION, log_directions[i]);
		series_merge(data, dataset_series(data, &point), &found);
		data->has_other_jobs = true;
	}
}

void read_lone_logs(struct reader *reader, const struct lone_log *logs, size_t count)
{
	struct arena scratch = { 0 };
	struct lone_run *runs = arena_alloc(&scratch, count, sizeof(*runs));
	struct index keys = { 0 };

	for (const struct lone_log *log = logs; log < logs + count; log++) {
		struct input *input = reader->data->inputs[log->run];
		const char *infix = strrchr(log->path, '_'), *slash = strrchr(log->path, '/');
		const char *name = slash ? slash + 1 : log->path;
		/* Each log that is named by itself would otherwise be a label of its own. */
		const char *label =
			input->given_label || !is_fio_log(input->path) ? input->label : "logs";
		const char *key = arena_printf(&scratch, "%s %.*s", label, (int)(infix - log->path),
					       log->path);
		struct lone_run *run = &runs[index_add(&scratch, &keys, key, strlen(key))];

		run->label = label;
		run->job = arena_copy(&scratch, name, infix - name);
		run->run = log->run;
		input->file_count++;
		for (size_t i = 0; i < LOG_INFIXES; i++)
			if (starts_with(infix, infixes[i]))
				say(&scratch, &run->paths[i], "%s", log->path);
	}
	for (size_t i = 0; i < keys.count; i++)
		add_run(reader, &runs[i]);
	arena_free(&scratch);
}
