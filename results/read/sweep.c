#include "results/read/sweep.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EACH_JOB SIZE_MAX

/* An option that is, or may become, an axis. */
struct option_axis {
	const char *option;
	size_t position; /* of the job in its file whose value counts for all; or EACH_JOB */
	const char *title;
	bool found;
	int axis;
	struct index keys; /* of its values, in the axis's order */
	uint32_t *places;  /* for each key */
};

struct sweep {
	struct reader *reader;
	struct arena arena;
	struct setup **setups;
	size_t count;
	bool one_label;	      /* the labels are only the names of a sweep's files */
	struct index varying; /* "POSITION OPTION" */
	struct sentences varying_options;
	struct option_axis *axes;
	size_t axis_count;
};

static bool is_word(const struct work_option *setting)
{
	return !setting->is_number;
}

/* Do the jobs of all setups differ in numbers at most? */
static bool is_one_family(const struct sweep *sweep)
{
	for (size_t i = 0; i < sweep->count; i++)
		if (!sweep->setups[i]->job_count || !sweep->setups[i]->jobs[0].identity ||
		    setup_hash(sweep->setups[i], is_word) != setup_hash(sweep->setups[0], is_word))
			return false;
	return true;
}

/* As with `fiotree-report qd*.json`. Two files are rather a before and an after. */
static bool labels_are_a_sweep(struct sweep *sweep)
{
	const struct dataset *data = sweep->reader->data;
	struct index seen = { 0 };

	if (sweep->reader->labels_in_use || data->has_folders || data->input_count < 3 ||
	    sweep->count != data->input_count || !is_one_family(sweep))
		return false;
	for (size_t i = 0; i < sweep->count; i++) {
		uint64_t hash = setup_hash(sweep->setups[i], NULL);

		if (data->inputs[i]->given_label || sweep->setups[i]->label != i + 1 ||
		    !index_is_new(&sweep->arena, &seen, &hash, sizeof(hash)))
			return false;
	}
	return true;
}

static const char *varying_key(struct sweep *sweep, size_t position, const char *option)
{
	return arena_printf(&sweep->arena, "%zu %s", position, option);
}

static bool varies(struct sweep *sweep, size_t position, const char *option)
{
	const char *key = varying_key(sweep, position, option);

	return index_find(&sweep->varying, key, strlen(key)) != INDEX_NONE;
}

static bool mark_varying(struct sweep *sweep, size_t position, const char *option)
{
	const char *key = varying_key(sweep, position, option);

	return index_is_new(&sweep->arena, &sweep->varying, key, strlen(key));
}

static bool is_undeclared(const struct work_option *setting)
{
	return setting->kind != SETTING_DECLARED;
}

/* The first job that was met under each key. */
struct first_jobs {
	struct index keys;
	struct first_job {
		const struct identity *identity;
		size_t position;
	} * jobs;
	size_t count;
};

static void compare_with_first(struct sweep *sweep, struct first_jobs *firsts, const char *key,
			       struct first_job job)
{
	size_t place = index_add(&sweep->arena, &firsts->keys, key, strlen(key));
	struct sentences names = { 0 };

	if (place == firsts->count)
		ARENA_PUSH(&sweep->arena, firsts->jobs, firsts->count, job);
	list_differences(&sweep->arena, &names, firsts->jobs[place].identity, job.identity,
			 is_undeclared);
	for (size_t i = 0; i < names.count; i++) {
		mark_varying(sweep, job.position, names.items[i]);
		mark_varying(sweep, firsts->jobs[place].position, names.items[i]);
		if (mark_varying(sweep, EACH_JOB, names.items[i]))
			say(&sweep->arena, &sweep->varying_options, "%s", names.items[i]);
	}
}

/*
 * Within a label, two jobs are points of one sweep if they have one name, or if they have the same
 * place in files that differ only in numbers.
 */
static void find_varying(struct sweep *sweep)
{
	struct first_jobs firsts = { 0 };

	for (size_t i = 0; i < sweep->count; i++) {
		const struct setup *setup = sweep->setups[i];
		uint32_t label = sweep->one_label ? 0 : setup->label;
		uint64_t family = setup_hash(setup, is_word);

		for (size_t j = 0; j < setup->job_count; j++) {
			struct first_job job = { setup->jobs[j].identity, j };

			if (!job.identity)
				continue;
			compare_with_first(sweep, &firsts,
					   arena_printf(&sweep->arena, "%" PRIu32 " name %s", label,
							setup->jobs[j].name),
					   job);
			compare_with_first(sweep, &firsts,
					   arena_printf(&sweep->arena,
							"%" PRIu32 " %" PRIx64 " %zu", label,
							family, j),
					   job);
		}
	}
}

/* Its value is NULL where the axis does not apply. */
static struct work_option setting_on(struct sweep *sweep, const struct option_axis *axis,
				     const struct setup *setup, size_t position)
{
	const struct identity *identity = NULL;
	const struct work_option *set;
	struct work_option setting;

	position = axis->position == EACH_JOB ? position : axis->position;
	if (position < setup->job_count)
		identity = setup->jobs[position].identity;
	if (!identity)
		return (struct work_option){ .key = "" };
	set = identity_find(identity, axis->option);
	setting = set ? *set : default_setting(&sweep->arena, axis->option);
	if (!setting.value && axis->found)
		setting.value = "default";
	return setting;
}

static bool have_same_value(struct sweep *sweep, const struct setup *setup, const char *option,
			    size_t one, size_t other)
{
	struct option_axis axis = { option, .position = EACH_JOB };

	return !strcmp(setting_on(sweep, &axis, setup, one).key,
		       setting_on(sweep, &axis, setup, other).key);
}

/* Not if a job keeps its own value while a neighbour's varies: its runs would then be pooled. */
static bool serves_each_job(struct sweep *sweep, const char *option)
{
	for (size_t i = 0; i < sweep->count; i++)
		for (size_t j = 1; j < sweep->setups[i]->job_count; j++)
			if (varies(sweep, j, option) != varies(sweep, 0, option))
				return false;
	return true;
}

static bool repeats_earlier_job(struct sweep *sweep, const char *option, size_t position)
{
	for (size_t earlier = 0; earlier < position; earlier++) {
		bool same = varies(sweep, earlier, option);

		for (size_t i = 0; same && i < sweep->count; i++)
			same = have_same_value(sweep, sweep->setups[i], option, earlier, position);
		if (same)
			return true;
	}
	return false;
}

static void add_found_option(struct sweep *sweep, const char *option)
{
	struct option_axis axis = { option, EACH_JOB, option, .found = true };

	if (serves_each_job(sweep, option)) {
		ARENA_PUSH(&sweep->arena, sweep->axes, sweep->axis_count, axis);
		return;
	}
	axis.position = 0;
	for (size_t i = 0; i < sweep->count; i++)
		for (; axis.position < sweep->setups[i]->job_count; axis.position++) {
			if (sweep->axis_count >= MAX_AXES ||
			    !varies(sweep, axis.position, option) ||
			    repeats_earlier_job(sweep, option, axis.position))
				continue;
			axis.title =
				arena_printf(&sweep->arena, "%s.%s",
					     sweep->setups[i]->jobs[axis.position].name, option);
			ARENA_PUSH(&sweep->arena, sweep->axes, sweep->axis_count, axis);
		}
}

static bool is_set_anywhere(const struct sweep *sweep, const char *option)
{
	for (size_t i = 0; i < sweep->count; i++)
		for (size_t j = 0; j < sweep->setups[i]->job_count; j++)
			if (identity_find(sweep->setups[i]->jobs[j].identity, option))
				return true;
	return false;
}

/* Numbers by size, and then words. */
static int by_value(const void *left, const void *right)
{
	const struct work_option *a = left, *b = right;

	if (isnan(a->number) != isnan(b->number))
		return isnan(a->number) ? 1 : -1;
	if (a->number < b->number || a->number > b->number)
		return a->number < b->number ? -1 : 1;
	if (!*a->key != !*b->key)
		return *a->key ? 1 : -1;
	return strverscmp(a->value, b->value);
}

static void add_values(struct sweep *sweep, struct option_axis *axis)
{
	struct work_option *values = NULL;
	struct index seen = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < sweep->count; i++)
		for (size_t j = 0; j < sweep->setups[i]->job_count; j++) {
			struct work_option setting = setting_on(sweep, axis, sweep->setups[i], j);

			if (setting.value &&
			    index_is_new(&sweep->arena, &seen, setting.key, strlen(setting.key)))
				ARENA_PUSH(&sweep->arena, values, count, setting);
		}
	if (count)
		qsort(values, count, sizeof(*values), by_value);
	axis->places = arena_alloc(&sweep->arena, count, sizeof(*axis->places));
	for (size_t i = 0; i < count; i++) {
		index_add(&sweep->arena, &axis->keys, values[i].key, strlen(values[i].key));
		axis->places[i] = dataset_value(sweep->reader->data, axis->axis, values[i].value);
	}
}

/* Returns its place, or -1 if the dataset has no room. */
static int add_axis(struct dataset *data, const char *title, bool found)
{
	size_t known = data->axis_count;
	int axis = dataset_add_axis(data, title);

	if (axis >= (int)known)
		data->axes[axis].found = found;
	return axis;
}

static void add_option_axes(struct sweep *sweep)
{
	const struct sentences *declared = &sweep->reader->option_axes;

	for (size_t i = 0; i < declared->count; i++) {
		struct option_axis axis = { option_name(declared->items[i]), EACH_JOB,
					    .title = declared->items[i] };

		if (is_set_anywhere(sweep, axis.option))
			ARENA_PUSH(&sweep->arena, sweep->axes, sweep->axis_count, axis);
	}
	find_varying(sweep);
	for (size_t i = 0; i < sweep->varying_options.count; i++)
		add_found_option(sweep, sweep->varying_options.items[i]);
	for (size_t i = 0; i < sweep->axis_count; i++) {
		struct option_axis *axis = &sweep->axes[i];

		axis->axis = add_axis(sweep->reader->data, axis->title, axis->found);
		if (axis->axis >= 0)
			add_values(sweep, axis);
	}
}

static const char *subfolder_at(const struct setup *setup, size_t depth)
{
	return depth < setup->path.count ? setup->path.items[depth] : "";
}

static bool subfolders_differ(struct sweep *sweep, size_t depth)
{
	const char **first = arena_alloc(&sweep->arena, sweep->count, sizeof(*first));
	struct index alike = { 0 };

	for (size_t i = 0; i < sweep->count; i++) {
		const struct setup *setup = sweep->setups[i];
		const char *name = setup->job_count ? setup->jobs[0].name : "";
		uint64_t key[] = { setup->label, setup_hash(setup, NULL),
				   hash_bytes(name, strlen(name)) };
		size_t place = index_add(&sweep->arena, &alike, key, sizeof(key));

		if (!first[place])
			first[place] = subfolder_at(setup, depth);
		if (strcmp(first[place], subfolder_at(setup, depth)) != 0)
			return true;
	}
	return false;
}

static int by_name(const void *left, const void *right)
{
	return strverscmp(*(const char *const *)left, *(const char *const *)right);
}

/* Subfolders such as ext4/ and xfs/ differ in something that fio's output does not show. */
static void add_path_axis(struct sweep *sweep)
{
	const char **paths = arena_alloc(&sweep->arena, 2 * sweep->count, sizeof(*paths));
	const char **sorted = paths + sweep->count;
	struct dataset *data = sweep->reader->data;
	size_t deepest = 0;
	int axis;

	for (size_t i = 0; i < sweep->count; i++)
		if (sweep->setups[i]->path.count > deepest)
			deepest = sweep->setups[i]->path.count;
	for (size_t depth = 0; depth < deepest; depth++) {
		if (!subfolders_differ(sweep, depth))
			continue;
		for (size_t i = 0; i < sweep->count; i++)
			sorted[i] = paths[i] = join(&sweep->arena, paths[i] ? paths[i] : "", "/",
						    subfolder_at(sweep->setups[i], depth));
	}
	axis = paths[0] ? add_axis(data, "path", true) : -1;
	if (axis < 0)
		return;
	qsort(sorted, sweep->count, sizeof(*sorted), by_name);
	for (size_t i = 0; i < sweep->count; i++)
		dataset_value(data, axis, sorted[i]);
	for (size_t i = 0; i < sweep->count; i++)
		sweep->setups[i]->point.at[axis] = dataset_value(data, axis, paths[i]);
}

static struct point point_of(struct sweep *sweep, const struct setup *setup, size_t position)
{
	struct point point = setup->point;

	point.at[AXIS_LABEL] = setup->label;
	for (size_t i = 0; i < sweep->axis_count; i++) {
		struct option_axis *axis = &sweep->axes[i];
		struct work_option setting = setting_on(sweep, axis, setup, position);

		if (axis->axis >= 0 && setting.value)
			point.at[axis->axis] = axis->places[index_find(&axis->keys, setting.key,
								       strlen(setting.key))];
	}
	return point;
}

/* The first is the baseline unless another is named. */
static int by_point(const void *left, const void *right)
{
	const struct setup *a = *(struct setup *const *)left, *b = *(struct setup *const *)right;

	for (size_t axis = 0; axis < MAX_AXES; axis++)
		if (a->point.at[axis] != b->point.at[axis])
			return a->point.at[axis] < b->point.at[axis] ? -1 : 1;
	return (a->order > b->order) - (a->order < b->order);
}

static void sort_setups(struct sweep *sweep)
{
	for (size_t i = 0; i < sweep->count; i++) {
		struct setup *setup = sweep->setups[i];

		setup->point = point_of(sweep, setup, 0);
		if (sweep->one_label)
			setup->point.at[AXIS_LABEL] = 0;
	}
	qsort(sweep->setups, sweep->count, sizeof(void *), by_point);
}

void place_setups(struct reader *reader)
{
	struct sweep sweep = { reader, .setups = reader->setups, .count = reader->setup_count };
	struct dataset *data = reader->data;

	if (!sweep.count || reader->keep_samples)
		return;
	sweep.one_label = labels_are_a_sweep(&sweep);
	match_job_names(reader);
	add_path_axis(&sweep);
	add_option_axes(&sweep);
	data->axes[AXIS_LABEL].redundant = sweep.one_label;
	data->axes[AXIS_PHASE].redundant = sweep.varying_options.count &&
					   sweep.setups[0]->job_count == 1 && is_one_family(&sweep);
	sort_setups(&sweep);
	for (size_t i = 0; i < sweep.count; i++)
		for (size_t j = 0; j < sweep.setups[i]->job_count; j++)
			place_job(data, &sweep.setups[i]->jobs[j],
				  point_of(&sweep, sweep.setups[i], j));
	for (size_t i = 0; i < sweep.count; i++)
		for (size_t j = 0; j < sweep.setups[i]->job_count; j++)
			place_idle_job(data, &sweep.setups[i]->jobs[j]);
	arena_free(&sweep.arena);
}
