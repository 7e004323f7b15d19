#include "results/read/logs.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "results/normalize/combine.h"
#include "results/normalize/options.h"
#include "results/read/log_file.h"

/* A log's sum may be off by this share, since fio rounds each rate and drops the last window. */
#define TOLERANCE 0.1

static const struct log_kind {
	enum metric_id metric;
	const char *option, *infix, *other_infix;
} kinds[] = {
	{ METRIC_IOPS, "write_iops_log", .infix = "iops" },
	{ METRIC_BANDWIDTH, "write_bw_log", .infix = "bw" },
	{ METRIC_LATENCY, "write_lat_log", "clat", "lat" },
};

/* fio writes these too, beside the one that is drawn. */
static const char *const latency_infixes[] = { "clat", "lat", "slat" };

/* Runs that write to one name overwrite each other, so the log is that of the last. */
struct log_owner {
	double timestamp_ms;
	struct series *series[LOG_DIRECTIONS + 1];
	size_t count;
};

bool is_fio_log(const char *path)
{
	const char *slash = strrchr(path, '/');

	return strstr(path, ".log") && !fnmatch("*_@(iops|bw|lat|clat|slat)?(.+([0-9])).log?(.gz)",
						slash ? slash + 1 : path, FNM_EXTMATCH);
}

const char *find_companion(const struct companions *files, const char *name)
{
	const char *slash = strrchr(files->json_path, '/'), *last = strrchr(name, '/');
	const char *folder =
		slash ? arena_copy(files->scratch, files->json_path, slash + 1 - files->json_path)
		      : "";
	const char *base = last ? last + 1 : name;
	const char *candidates[] = {
		arena_printf(files->scratch, "%s%s%s", folder, files->stem, base),
		arena_printf(files->scratch, "%s%s%s.gz", folder, files->stem, base),
		arena_printf(files->scratch, "%s%s", folder, strstr(name, "..") ? base : name),
	};

	for (size_t i = 0; i < COUNT_OF(candidates); i++)
		if (has_type(candidates[i], S_IFREG))
			return candidates[i];
	return NULL;
}

static struct log_owner *owner_of(struct reader *reader, const char *path)
{
	struct arena *arena = &reader->data->arena;
	struct stat status = { 0 };
	size_t known = reader->log_index.count, place;
	uint64_t key[2] = { 0 };

	if (!stat(path, &status)) {
		key[0] = status.st_dev;
		key[1] = status.st_ino;
	}
	place = index_add(arena, &reader->log_index, key, sizeof(key));
	if (place == known)
		ARENA_PUSH(arena, reader->log_owners, known,
			   (struct log_owner){ .timestamp_ms = -INFINITY });
	return &reader->log_owners[place];
}

void claim_file(struct reader *reader, const char *path)
{
	owner_of(reader, path);
}

bool is_claimed(const struct reader *reader, const char *path)
{
	struct stat status;

	return !stat(path, &status) &&
	       index_find(&reader->log_index, (uint64_t[]){ status.st_dev, status.st_ino },
			  2 * sizeof(uint64_t)) != INDEX_NONE;
}

/* Returns whether the log can be this run's. */
static bool take_ownership(const struct companions *files, struct series *series, const char *path)
{
	struct log_owner *owner = owner_of(files->reader, path);
	double timestamp_ms = fmax(0, files->run->timestamp_ms);

	if (timestamp_ms < owner->timestamp_ms)
		return false;
	if (timestamp_ms > owner->timestamp_ms) {
		while (owner->count)
			owner->series[--owner->count]->timeline_count = 0;
		owner->timestamp_ms = timestamp_ms;
	}
	if (owner->count < COUNT_OF(owner->series))
		owner->series[owner->count++] = series;
	return true;
}

/* Number 0 stands for per_job_logs=0. */
static const char *find_log(const struct companions *files, const char *prefix, const char *infix,
			    size_t number)
{
	const char *suffix = number ? arena_printf(files->scratch, ".%zu", number) : "";

	return find_companion(files,
			      arena_printf(files->scratch, "%s_%s%s.log", prefix, infix, suffix));
}

static const char *claim_log(const struct companions *files, const struct log_kind *kind,
			     const char *prefix, size_t number)
{
	const char *path = find_log(files, prefix, kind->infix, number);

	for (size_t i = 0; kind->other_infix && i < COUNT_OF(latency_infixes); i++) {
		const char *fellow = find_log(files, prefix, latency_infixes[i], number);

		if (fellow)
			claim_file(files->reader, fellow);
	}
	if (path)
		claim_file(files->reader, path);
	return path || !kind->other_infix ? path
					  : find_log(files, prefix, kind->other_infix, number);
}

static size_t members_of(const struct job_record *record)
{
	return record->grouped ? (size_t)record_clones(record) : 1;
}

/* fio numbers its logs by job, from 1, with each clone of numjobs counted. */
static void list_logs(const struct companions *files, const struct log_kind *kind,
		      const struct job_record *record, struct index *seen, struct sentences *paths)
{
	const struct job_record *first = files->run->records, *last = first + files->run->count - 1;
	const char *prefix = record_option(record, kind->option), *shared;
	/* Only there can further members of a group, which fio does not list, be counted. */
	bool is_last_group = record->entry == last->entry && record->grouped;
	size_t number = 1, end;

	if (!prefix || record->host)
		return;
	prefix = *prefix ? prefix : record->job;
	for (const struct job_record *earlier = first; earlier->entry < record->entry; earlier++)
		if (earlier == first || earlier->entry != earlier[-1].entry)
			number += members_of(earlier);
	end = number + members_of(record);
	shared = record_option(record, "per_job_logs");
	if (shared && !record_has(record, "per_job_logs"))
		end = (number = 0) + 1;
	for (; number < end; number++) {
		const char *path = claim_log(files, kind, prefix, number);

		if (path && index_is_new(files->scratch, seen, path, strlen(path)))
			say(files->scratch, paths, "%s", path);
		if (path && number && number + 1 == end && is_last_group && end <= MAX_JOBS)
			end++;
	}
}

static unsigned int directions_of(const struct job_record *const *records, size_t count)
{
	unsigned int directions = 0;

	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j < LOG_DIRECTIONS; j++)
			if (!strcmp(records[i]->direction, log_directions[j]) ||
			    !strcmp(records[i]->direction, "mixed"))
				directions |= 1U << j;
	return directions;
}

/* Each job's log counts from its own start, so only jobs that started together make one curve. */
static bool started_together(const struct job_record *const *records, size_t count, double total_ns)
{
	double longest_ms = 0;

	for (size_t i = 0; i < count; i++)
		longest_ms = fmax(longest_ms, records[i]->runtime_ms);
	return total_ns <= longest_ms * 1e6 * (1 + TOLERANCE);
}

static bool fits_run(const struct curve *curve, const struct log_facts *facts, const double *values)
{
	double total_ns = values[METRIC_TOTAL];
	double slack = TOLERANCE + 2 * facts->window_ns / total_ns;
	double whole = values[curve->metric == METRIC_IOPS ? METRIC_IOS : METRIC_BYTES];

	if (facts->damaged || curve->end_ns > total_ns * (1 + slack))
		return false;
	if (curve->metric == METRIC_LATENCY)
		return facts->averaged ||
		       !(fabs(curve->count / values[METRIC_IOS] - 1) > TOLERANCE);
	return !(fabs(curve->sum / whole - 1) > slack);
}

void read_logs(const struct companions *files, struct series *series,
	       const struct job_record *const *records, size_t count)
{
	struct dataset *data = files->reader->data;
	struct sentences paths[COUNT_OF(kinds)] = { 0 };
	struct index seen = { 0 };
	struct observation repeat;
	bool owned = true;

	for (size_t k = 0; k < COUNT_OF(kinds); k++)
		for (size_t i = 0; i < count; i++)
			list_logs(files, &kinds[k], records[i], &seen, &paths[k]);
	if (!seen.count || series->timeline_count)
		return;
	for (size_t k = 0; k < COUNT_OF(kinds); k++)
		for (size_t i = 0; i < paths[k].count; i++)
			owned &= take_ownership(files, series, paths[k].items[i]);
	repeat = combine_records(records, count);
	if (!owned || !started_together(records, count, repeat.values[METRIC_TOTAL]))
		return;
	for (size_t k = 0; k < COUNT_OF(kinds); k++) {
		struct curve curve = { .metric = kinds[k].metric };
		struct log_facts facts = { 0 };

		for (size_t i = 0; i < paths[k].count; i++)
			read_log_file(paths[k].items[i], directions_of(records, count), &curve,
				      &facts);
		if (kinds[k].metric == METRIC_BANDWIDTH && records[0]->made_up_bytes)
			continue;
		if (fits_run(&curve, &facts, repeat.values))
			curve_keep(&data->arena, series, &curve);
		else if (paths[k].count)
			dataset_warn(data,
				     "%s is not drawn: it is damaged, or does not add up to the "
				     "figures in %s.",
				     paths[k].items[0], files->json_path);
	}
	mark_settle_step(series, repeat.values[METRIC_WORK], repeat.values[METRIC_SETTLE]);
}
