#include "results/read/logs.h"

#include <math.h>
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/curve.h"
#include "results/read/file.h"
#include "results/read/folder.h"

enum {
	MAX_SEEK_POINTS = 2000,
	MAX_OPERATIONS = 32
};

static void keep_seek_points(struct arena *arena, struct series *series, struct json_object *points)
{
	size_t count =
		json_length(points) < MAX_SEEK_POINTS ? json_length(points) : MAX_SEEK_POINTS;

	if (series->seek_point_count || !count)
		return;
	series->seek_points = arena_alloc(arena, count, sizeof(*series->seek_points));
	for (size_t i = 0; i < count; i++) {
		struct json_object *item = item_at(points, i);
		struct seek_point point = { as_number(item_at(item, 0)),
					    as_number(item_at(item, 1)),
					    as_number(item_at(item, 2)) == 1 };

		if (point.microseconds >= 0 && point.sector >= 0)
			series->seek_points[series->seek_point_count++] = point;
	}
}

static void keep_notes(struct dataset *data, struct series *series, struct json_object *side)
{
	const char *reclaim = string_at(side, "space.reclaim_reason");
	const char *settle = string_at(side, "settle"), *stopped_by = string_at(side, "stopped_by");

	for (enum metric_id id = 0; id < METRIC_SLOTS; id++)
		if (!data->unmeasured[id] && side_note(side, id))
			data->unmeasured[id] = clean_text(&data->arena, side_note(side, id));
	if (reclaim && !series->reclaim_at_unmount && !strcmp(reclaim, "only_in_settle")) {
		series->reclaim_at_unmount = true;
		data->unmeasured[METRIC_RECLAIM] =
			text_at(&data->arena, side, "space.reclaim_note", NULL);
	}
	if (settle && strcmp(settle, "none") != 0)
		series->settle = strcmp(settle, "umount") != 0 ? "syncfs" : "umount";
	series->fixed_time |= stopped_by && !strcmp(stopped_by, "runtime");
	if (number_at(side, "requests.lost") > 0 || number_at(side, "seeks.lost") > 0)
		dataset_warn(data, "The block trace lost events, so some of the counts of sync, "
				   "async and metadata writes and of seeks are too low.");
}

static void add_intervals(struct curve *curve, struct json_object *side)
{
	struct json_object *table = member(side, "series"), *counts = member(table, "count");
	double interval = number_at(table, "interval_ns");

	for (size_t i = 0; i < json_length(counts); i++) {
		double from = (double)i * interval, count = as_number(item_at(counts, i));
		double to = fmin(from + interval, number_at(side, "work_ns"));

		if (curve->metric == METRIC_LATENCY)
			curve_add_latency(curve, from,
					  as_number(item_at(member(table, "total_ns"), i)), count,
					  as_number(item_at(member(table, "max_ns"), i)));
		else if (curve->metric == METRIC_IOPS)
			curve_add_amount(curve, from, to, count);
		else
			curve_add_amount(curve, from, to,
					 as_number(item_at(member(table, "bytes"), i)));
	}
}

static void keep_timelines(struct arena *arena, struct series *series,
			   struct json_object *const *sides, size_t count)
{
	static const enum metric_id drawn[] = { METRIC_IOPS, METRIC_BANDWIDTH, METRIC_LATENCY };
	double work_ns = NAN, settle_ns = NAN, interval_ns = NAN;

	for (size_t i = 0; i < count; i++) {
		work_ns = fmax(work_ns, number_at(sides[i], "work_ns"));
		settle_ns = fmax(settle_ns, number_at(sides[i], "settle_ns"));
		interval_ns = fmax(interval_ns, number_at(sides[i], "series.interval_ns"));
	}
	if (!(interval_ns > 0))
		return;
	for (size_t m = 0; m < COUNT_OF(drawn); m++) {
		struct curve curve = { .metric = drawn[m] };

		curve_expect(&curve, interval_ns);
		for (size_t i = 0; i < count; i++)
			add_intervals(&curve, sides[i]);
		curve_keep(arena, series, &curve);
	}
	mark_settle_step(series, work_ns, settle_ns);
}

static struct operation sum_operation(const char *name, struct json_object *const *sides,
				      size_t count)
{
	struct arena scratch = { 0 };
	struct distribution latencies = { .arena = &scratch };
	struct operation sum = { .max_ns = NAN };
	double total_ns = 0;

	for (size_t i = 0; i < count; i++) {
		struct json_object *kind = member(member(sides[i], "operations"), name);

		if (!kind)
			continue;
		sum.count += number_at(kind, "count");
		total_ns += number_at(kind, "total_ns");
		sum.max_ns = fmax(sum.max_ns, number_at(kind, "max_ns"));
		distribution_add_pairs(&latencies, member(kind, "bins"));
	}
	sum.mean_ns = sum.count > 0 ? total_ns / sum.count : NAN;
	/* A bin stands for its middle, which may lie above all that is in it. */
	sum.p50_ns = distribution_percentile(&latencies, 50);
	sum.p99_ns = distribution_percentile(&latencies, 99);
	sum.p50_ns = sum.p50_ns > sum.max_ns ? sum.max_ns : sum.p50_ns;
	sum.p99_ns = sum.p99_ns > sum.max_ns ? sum.max_ns : sum.p99_ns;
	arena_free(&scratch);
	return sum;
}

static void keep_operations(struct arena *arena, struct series *series,
			    struct json_object *const *sides, size_t count)
{
	struct index names = { 0 };

	for (size_t i = 0; i < count; i++) {
		struct json_object *operations = member(sides[i], "operations");

		if (!json_object_is_type(operations, json_type_object))
			continue;
		json_object_object_foreach(operations, name, kind) {
			struct operation sum;

			if (!kind || names.count == MAX_OPERATIONS ||
			    !index_is_new(arena, &names, name, strlen(name)))
				continue;
			sum = sum_operation(name, sides, count);
			sum.name = clean_text(arena, name);
			ARENA_PUSH(arena, series->operations, series->operation_count, sum);
		}
	}
}

void keep_side_details(struct dataset *data, struct series *series,
		       struct json_object *const *sides, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		keep_notes(data, series, sides[i]);
		keep_seek_points(&data->arena, series, member_at(sides[i], "seeks.points"));
	}
	keep_timelines(&data->arena, series, sides, count);
	if (!series->operation_count)
		keep_operations(&data->arena, series, sides, count);
}

/* A later run that named the same file has overwritten it. */
static bool is_of_run(struct json_object *side, const struct fio_run *run,
		      const struct job_record *record)
{
	double age_ms = run->timestamp_ms - number_at(side, "start_ns") / 1e6;
	const char *job = string_at(side, "job");

	return job && !strcmp(job, record->job) && age_ms >= 0 && age_ms <= run->elapsed_s * 1000;
}

/* PATH for one job, and PATH.HOST.N for each of several. */
static void list_side_files(const struct companions *files, const char *name,
			    struct sentences *paths)
{
	const char *single = find_companion(files, name), *slash = strrchr(name, '/');
	const char *json_name = strrchr(files->json_path, '/');
	const char *start = arena_printf(files->scratch, "%s.", slash ? slash + 1 : name);
	struct sentences names = { 0 };

	if (single) {
		say(files->scratch, paths, "%s", single);
		return;
	}
	list_folder(files->scratch,
		    json_name ? arena_copy(files->scratch, files->json_path,
					   json_name + 1 - files->json_path)
			      : ".",
		    &names);
	for (size_t i = 0; i < names.count; i++)
		if (starts_with(names.items[i], start) && find_companion(files, names.items[i]))
			say(files->scratch, paths, "%s", find_companion(files, names.items[i]));
}

/* fio knows nothing of the moment when an operation was due. */
static void add_due_latency(struct observation *repeat, struct json_object *const *sides,
			    size_t count)
{
	static const enum metric_id due[] = { METRIC_DUE_LATENCY, METRIC_DUE_P99, METRIC_DUE_MAX };
	const struct observation sum =
		combine_jobs(&(struct job_set){ .sides = sides, .side_count = count });

	for (size_t i = 0; i < COUNT_OF(due); i++)
		repeat->values[due[i]] = sum.values[due[i]];
}

void read_side_shapes(const struct companions *files, struct series *series,
		      const struct job_record *record)
{
	const char *name = record->tree ? record_option(record, "tree_stats") : NULL, *error;
	struct sentences paths = { 0 };
	struct json_object **sides = NULL;
	size_t count = 0;

	if (name && !record->host)
		list_side_files(files, name, &paths);
	for (size_t i = 0; i < paths.count; i++) {
		struct json_object *side =
			load_side_file(NULL, files->scratch, paths.items[i], &error);

		if (!is_of_run(side, files->run, record)) {
			json_object_put(side);
			continue;
		}
		claim_file(files->reader, paths.items[i]);
		ARENA_PUSH(files->scratch, sides, count, side);
	}
	keep_side_details(files->reader->data, series, sides, count);
	add_due_latency(series->observations[series->count - 1], sides, count);
	while (count)
		json_object_put(sides[--count]);
}
