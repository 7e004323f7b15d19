#include "results/normalize/combine.h"

#include <inttypes.h>
#include <string.h>

static const char *unique_name(struct arena *arena, struct index *names,
			       const struct job_record *record, bool group_has_name)
{
	const char *base = *record->job ? record->job : "(unnamed)", *name = base;

	for (size_t numbered = 0; !index_is_new(arena, names, name, strlen(name));)
		if (name == base && !group_has_name)
			name = arena_printf(arena, "%s (group %.0f)", base, record->group);
		else
			name = arena_printf(arena, "%s (job %zu)", base,
					    record->entry + ++numbered);
	return name;
}

/* A job that ran alone is no repeat of the same job beside another. */
static void count_other_jobs(struct arena *arena, const struct fio_jobs *jobs)
{
	struct index groups = { 0 };
	size_t *sizes = arena_alloc(arena, jobs->count, sizeof(*sizes));

	for (size_t i = 0; i < jobs->count; i++)
		sizes[index_add(arena, &groups, &jobs->items[i].group, sizeof(double))]++;
	for (const struct fio_job *job = jobs->items; job < jobs->items + jobs->count; job++) {
		size_t others = sizes[index_find(&groups, &job->group, sizeof(double))] - 1;
		struct work_option setting;

		if (!others || !job->identity)
			continue;
		setting = make_setting(arena, "other_jobs", arena_printf(arena, "%zu", others));
		identity_set(arena, job->identity, &setting);
	}
}

struct fio_jobs group_jobs(struct arena *arena, const struct fio_run *run,
			   const struct sentences *declared)
{
	struct index keys = { 0 }, names = { 0 }, names_in_groups = { 0 };
	struct identity *identity = NULL;
	struct fio_jobs jobs = { .items = arena_alloc(arena, run->count, sizeof(*jobs.items)) };

	for (size_t i = 0; i < run->count; i++) {
		const struct job_record *record = &run->records[i];
		const char *in_group = arena_printf(arena, "%.0f %s", record->group, record->job);
		const char *key;
		struct fio_job *job;
		size_t place;

		if (!i || record->entry != record[-1].entry)
			identity = record_identity(arena, record, declared);
		key = arena_printf(arena, "%" PRIx64 " %s", identity_hash(identity, NULL),
				   in_group);
		place = index_add(arena, &keys, key, strlen(key));
		if (place == jobs.count) {
			bool again =
				!index_is_new(arena, &names_in_groups, in_group, strlen(in_group));
			struct fio_job new_job = { unique_name(arena, &names, record, again),
						   .identity = identity, .group = record->group };

			jobs.items[jobs.count++] = new_job;
		}
		job = &jobs.items[place];
		job->failure = job->failure ? job->failure : record->failure;
		if (record->direction)
			ARENA_PUSH(arena, job->records, job->count, record);
	}
	if (jobs.count > 1)
		count_other_jobs(arena, &jobs);
	return jobs;
}
