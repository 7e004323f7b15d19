#include <inttypes.h>
#include <string.h>

#include "base/regex.h"
#include "results/read/sweep.h"

/* "3", "run3", "repeat-03" */
static bool numbers_a_repeat(const char *name)
{
	return matches_regex(
		"^(r|run|rep|repeat|round|iter|iteration|sample|trial|try|pass)?[-_. ]?[0-9]+$",
		name, REG_ICASE);
}

static struct sentences split_path(struct arena *arena, const char *path)
{
	char *rest = arena_printf(arena, "%s", path), *name;
	struct sentences names = { 0 };

	while (*path && (name = strsep(&rest, "/")))
		say(arena, &names, "%s", numbers_a_repeat(name) ? "" : name);
	return names;
}

static struct setup *new_setup(struct reader *reader, const struct fio_jobs *jobs, const char *path)
{
	struct arena *arena = &reader->data->arena;
	struct setup *setup = arena_alloc(arena, 1, sizeof(*setup));

	*setup = (struct setup){ reader->label, split_path(arena, path),
				 arena_alloc(arena, jobs->count, sizeof(*setup->jobs)), jobs->count,
				 .order = reader->setup_count };
	for (size_t i = 0; i < jobs->count; i++) {
		setup->jobs[i].name = arena_printf(arena, "%s", jobs->items[i].name);
		setup->jobs[i].identity = identity_copy(arena, jobs->items[i].identity);
	}
	return setup;
}

struct setup *find_setup(struct reader *reader, const struct fio_jobs *jobs, const char *path)
{
	struct arena scratch = { 0 }, *arena = &reader->data->arena;
	uint64_t *key = arena_alloc(&scratch, 2 + 3 * jobs->count, sizeof(*key)), *end = key;
	size_t place;

	*end++ = reader->label;
	*end++ = hash_bytes(path, strlen(path));
	for (const struct fio_job *job = jobs->items; job < jobs->items + jobs->count; job++) {
		const char *device = job->identity ? job->identity->device : NULL;

		*end++ = hash_bytes(job->name, strlen(job->name));
		*end++ = identity_hash(job->identity, NULL);
		*end++ = device ? hash_bytes(device, strlen(device)) : 0;
	}
	place = index_add(arena, &reader->setup_index, key, (end - key) * sizeof(*key));
	if (place == reader->setup_count) {
		struct setup *setup = new_setup(reader, jobs, path);

		ARENA_PUSH(arena, reader->setups, reader->setup_count, setup);
	}
	arena_free(&scratch);
	return reader->setups[place];
}

struct series *setup_series(struct dataset *data, struct setup_job *job, uint32_t direction,
			    uint32_t host)
{
	struct series *series;

	for (size_t i = 0; i < job->series_count; i++)
		if (job->series[i]->point.at[AXIS_DIRECTION] == direction &&
		    job->series[i]->point.at[AXIS_HOST] == host)
			return job->series[i];
	series = arena_alloc(&data->arena, 1, sizeof(*series));
	series->point.at[AXIS_DIRECTION] = direction;
	series->point.at[AXIS_HOST] = host;
	ARENA_PUSH(&data->arena, job->series, job->series_count, series);
	return series;
}

uint64_t setup_hash(const struct setup *setup, setting_test *counts)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < setup->job_count; i++) {
		uint64_t parts[] = { hash, identity_hash(setup->jobs[i].identity, counts) };

		hash = hash_bytes(parts, sizeof(parts));
	}
	return hash;
}

/* NULL if the point is free. */
static const struct identity *identity_at(const struct dataset *data, const struct setup_job *job,
					  struct point point)
{
	for (size_t i = 0; i < job->series_count; i++) {
		const struct series *series;

		point.at[AXIS_DIRECTION] = job->series[i]->point.at[AXIS_DIRECTION];
		series = dataset_find_series(data, &point);
		if (series && series->identity)
			return series->identity;
	}
	return NULL;
}

void place_job(struct dataset *data, struct setup_job *job, struct point point)
{
	const struct identity *known, *own = job->identity;
	const char *name = job->name;

	/* Where more options vary than there are axes, a number keeps the jobs apart. */
	for (size_t number = 2;; number++) {
		point.at[AXIS_PHASE] = dataset_value(data, AXIS_PHASE, name);
		known = identity_at(data, job, point);
		if (!known || !own || identity_hash(known, NULL) == identity_hash(own, NULL))
			break;
		name = arena_printf(&data->arena, "%s (%zu)", job->name, number);
	}
	if (known && own && known->device && own->device && strcmp(known->device, own->device) != 0)
		dataset_warn(data,
			     "The repeats of %s in %s ran on different devices: %s and %s. "
			     "--rows filename keeps them apart.",
			     name, point_value(data, &point, AXIS_LABEL), known->device,
			     own->device);
	job->point = point;
	for (size_t i = 0; i < job->series_count; i++) {
		struct series *series;

		point.at[AXIS_DIRECTION] = job->series[i]->point.at[AXIS_DIRECTION];
		point.at[AXIS_HOST] = job->series[i]->point.at[AXIS_HOST];
		if (!point.at[AXIS_DIRECTION])
			continue;
		series = dataset_series(data, &point);
		series_merge(data, series, job->series[i]);
		if (own && !series->identity) {
			series->identity = own;
			series->options = identity_in_words(&data->arena, own);
		}
	}
}

void place_idle_job(struct dataset *data, const struct setup_job *job)
{
	for (size_t i = 0; i < job->series_count; i++) {
		struct point point = job->point;
		bool found = job->series[i]->point.at[AXIS_DIRECTION];

		while (!job->series[i]->point.at[AXIS_DIRECTION] &&
		       ++point.at[AXIS_DIRECTION] < data->axes[AXIS_DIRECTION].value_count) {
			struct series *series = dataset_find_series(data, &point);

			if (series)
				series_merge(data, series, job->series[i]);
			found |= series != NULL;
		}
		if (!found)
			series_merge(data, dataset_series(data, &job->point), job->series[i]);
	}
}

/* For each label: its job names, and its setups by their options. */
struct matching {
	struct arena arena;
	struct index names, options;
	const struct setup *
		*only; /* by place in `options`; NULL if several differ in their names */
};

static bool has_same_names(const struct setup *one, const struct setup *other)
{
	for (size_t i = 0; i < one->job_count; i++)
		if (i >= other->job_count || strcmp(one->jobs[i].name, other->jobs[i].name) != 0)
			return false;
	return true;
}

static const char *name_key(struct matching *matching, uint32_t label, const char *name)
{
	return arena_printf(&matching->arena, "%" PRIu32 " %s", label, name);
}

static bool label_has_job(struct matching *matching, uint32_t label, const char *name)
{
	const char *key = name_key(matching, label, name);

	return index_find(&matching->names, key, strlen(key)) != INDEX_NONE;
}

static void learn_setup(struct matching *matching, const struct setup *setup)
{
	uint64_t key[] = { setup->label, setup_hash(setup, NULL) };
	size_t known = matching->options.count;
	size_t place = index_add(&matching->arena, &matching->options, key, sizeof(key));

	if (place == known)
		matching->only[place] = setup;
	else if (matching->only[place] && !has_same_names(matching->only[place], setup))
		matching->only[place] = NULL;
	for (size_t i = 0; i < setup->job_count; i++) {
		const char *name = name_key(matching, setup->label, setup->jobs[i].name);

		index_add(&matching->arena, &matching->names, name, strlen(name));
	}
}

static const struct setup *only_setup_like(const struct matching *matching, uint32_t label,
					   const struct setup *setup)
{
	uint64_t key[] = { label, setup_hash(setup, NULL) };
	size_t place = index_find(&matching->options, key, sizeof(key));

	return place == INDEX_NONE ? NULL : matching->only[place];
}

void match_job_names(struct reader *reader)
{
	struct dataset *data = reader->data;
	const char *const *labels = data->axes[AXIS_LABEL].values;
	uint32_t first = reader->setups[0]->label;
	struct matching matching = { 0 };
	size_t renamed = 0;

	matching.only = arena_alloc(&matching.arena, reader->setup_count, sizeof(void *));
	for (size_t i = 0; i < reader->setup_count; i++)
		learn_setup(&matching, reader->setups[i]);
	for (size_t i = 0; i < reader->setup_count; i++) {
		struct setup *setup = reader->setups[i];
		const struct setup *model = only_setup_like(&matching, first, setup);

		if (!model || model->job_count != setup->job_count ||
		    !only_setup_like(&matching, setup->label, setup))
			continue;
		for (size_t j = 0; j < setup->job_count; j++) {
			struct setup_job *job = &setup->jobs[j];

			if (!job->identity || label_has_job(&matching, first, job->name) ||
			    label_has_job(&matching, setup->label, model->jobs[j].name))
				continue;
			if (!renamed++)
				dataset_warn(data,
					     "Jobs that differ only in their names are compared, "
					     "under the names of %s: %s stands for %s in %s.",
					     labels[first], model->jobs[j].name, job->name,
					     labels[setup->label]);
			job->name = model->jobs[j].name;
		}
	}
	arena_free(&matching.arena);
}
