#include "results/model/dataset.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct observation observation_empty(void)
{
	struct observation empty = { 0 };

	for (size_t i = 0; i < METRIC_SLOTS; i++)
		empty.values[i] = NAN;
	for (size_t i = 0; i < REFERENCE_COUNT; i++)
		empty.reference[i] = NAN;
	return empty;
}

static int append_axis(struct dataset *data, const char *name)
{
	if (data->axis_count == MAX_AXES)
		return -1;
	data->axes[data->axis_count].name = clean_text(&data->arena, name);
	dataset_value(data, data->axis_count, "");
	return (int)data->axis_count++;
}

struct dataset *dataset_new(void)
{
	static const char *const names[FIRST_USER_AXIS] = { "label", "job", "direction", "host" };
	struct dataset *data = must(calloc(1, sizeof(*data)));

	for (size_t i = 0; i < FIRST_USER_AXIS; i++)
		append_axis(data, names[i]);
	data->axes[AXIS_HOST].values[0] = "all";
	return data;
}

void dataset_free(struct dataset *data)
{
	if (!data)
		return;
	arena_free(&data->arena);
	free(data);
}

int dataset_find_axis(const struct dataset *data, const char *name)
{
	for (size_t i = 0; i < data->axis_count; i++)
		if (!strcmp(data->axes[i].name, name))
			return (int)i;
	return !strcmp(name, "phase") || !strcmp(name, "job") ? AXIS_PHASE : -1;
}

int dataset_add_axis(struct dataset *data, const char *name)
{
	struct arena scratch = { 0 };
	int axis = dataset_find_axis(data, clean_text(&scratch, name));

	arena_free(&scratch);
	if (axis >= FIRST_USER_AXIS)
		return axis;
	/* A matrix may call an axis "host" or "label": ours then gives way. */
	if (axis >= 0 && !strcmp(data->axes[axis].name, name))
		data->axes[axis].name = arena_printf(&data->arena, "_%s", name);
	return append_axis(data, name);
}

uint32_t dataset_value(struct dataset *data, size_t axis, const char *value)
{
	struct axis *on = &data->axes[axis];
	size_t place = index_add(&data->arena, &on->index, value, strlen(value));

	if (place == on->value_count)
		ARENA_PUSH(&data->arena, on->values, on->value_count,
			   clean_text(&data->arena, value));
	return place;
}

void dataset_move_value(struct dataset *data, size_t axis, uint32_t from, uint32_t to)
{
	struct axis *on = &data->axes[axis];
	const char *moved = on->values[from];

	memmove(&on->values[to + 1], &on->values[to], (from - to) * sizeof(*on->values));
	on->values[to] = moved;
	on->index = data->series_index = (struct index){ 0 };
	for (size_t i = 0; i < on->value_count; i++)
		index_add(&data->arena, &on->index, on->values[i], strlen(on->values[i]));
	for (size_t i = 0; i < data->series_count; i++) {
		struct point *point = &data->series[i]->point;

		if (point->at[axis] == from)
			point->at[axis] = to;
		else if (point->at[axis] >= to && point->at[axis] < from)
			point->at[axis]++;
		index_add(&data->arena, &data->series_index, point, sizeof(*point));
	}
}

struct series *dataset_series(struct dataset *data, const struct point *point)
{
	size_t place = index_add(&data->arena, &data->series_index, point, sizeof(*point));

	if (place == data->series_count) {
		struct series *series = arena_alloc(&data->arena, 1, sizeof(*series));

		series->point = *point;
		ARENA_PUSH(&data->arena, data->series, data->series_count, series);
	}
	return data->series[place];
}

struct series *dataset_find_series(const struct dataset *data, const struct point *point)
{
	size_t place = index_find(&data->series_index, point, sizeof(*point));

	return place == INDEX_NONE ? NULL : data->series[place];
}

const char *dataset_warn(struct dataset *data, const char *format, ...)
{
	struct arena scratch = { 0 };
	va_list arguments;
	const char *text;
	bool is_new;

	va_start(arguments, format);
	text = clean_text(&scratch, arena_vprintf(&scratch, format, arguments));
	va_end(arguments);
	is_new = index_is_new(&data->arena, &data->warning_index, text, strlen(text));
	if (is_new)
		say(&data->arena, &data->warnings, "%s", text);
	arena_free(&scratch);
	return is_new ? data->warnings.items[data->warnings.count - 1] : NULL;
}

void series_add(struct dataset *data, struct series *series, const struct observation *repeat)
{
	struct observation *copy = arena_alloc(&data->arena, 1, sizeof(*copy));

	*copy = *repeat;
	ARENA_PUSH(&data->arena, series->observations, series->count, copy);
}

static void add_timeline(struct arena *arena, struct series *series, struct timeline line)
{
	const struct timeline_point *points = line.points;
	struct timeline *mildest = NULL;
	size_t count = 0;

	for (size_t i = 0; i < series->timeline_count; i++) {
		struct timeline *kept = &series->timelines[i];

		if (kept->metric != line.metric)
			continue;
		count++;
		if (!mildest || kept->stall < mildest->stall)
			mildest = kept;
	}
	if (count < MAX_DRAWN_REPEATS)
		mildest = NULL;
	else if (line.stall <= mildest->stall)
		return;
	line.points = mildest && mildest->count >= line.count
			      ? mildest->points
			      : arena_alloc(arena, line.count, sizeof(*points));
	memcpy(line.points, points, line.count * sizeof(*points));
	if (mildest)
		*mildest = line;
	else
		ARENA_PUSH(arena, series->timelines, series->timeline_count, line);
}

static const struct observation *last_repeat(const struct series *series)
{
	return series->count ? series->observations[series->count - 1] : NULL;
}

struct timeline *series_last_timeline(const struct series *series, enum metric_id metric)
{
	for (size_t i = 0; i < series->timeline_count; i++)
		if (series->timelines[i].metric == metric &&
		    series->timelines[i].repeat == last_repeat(series))
			return &series->timelines[i];
	return NULL;
}

void series_keep_timeline(struct arena *arena, struct series *series, const struct timeline *line)
{
	struct timeline own = *line;

	own.repeat = last_repeat(series);
	own.stall = timeline_stall(line);
	if (!series_last_timeline(series, line->metric))
		add_timeline(arena, series, own);
}

void series_drop_timelines(struct series *series, const struct observation *repeat)
{
	size_t kept = 0;

	for (size_t i = 0; i < series->timeline_count; i++)
		if (series->timelines[i].repeat != repeat)
			series->timelines[kept++] = series->timelines[i];
	series->timeline_count = kept;
}

void series_merge(struct dataset *data, struct series *series, const struct series *from)
{
	for (size_t i = 0; i < from->count; i++)
		ARENA_PUSH(&data->arena, series->observations, series->count,
			   from->observations[i]);
	if (!series->failed)
		series->failure = from->failure;
	series->failed += from->failed;
	series->is_command |= from->is_command;
	series->sum_of_directions |= from->sum_of_directions;
	series->fixed_time |= from->fixed_time;
	series->total_percentiles |= from->total_percentiles;
	series->worst_percentiles |= from->worst_percentiles;
	series->made_up_bytes |= from->made_up_bytes;
	if (!series->settle)
		series->settle = from->settle;
	series->target_iops = fmax(series->target_iops, from->target_iops);
	for (size_t i = 0; i < from->timeline_count; i++)
		add_timeline(&data->arena, series, from->timelines[i]);
	if (!series->operation_count) {
		series->operations = from->operations;
		series->operation_count = from->operation_count;
	}
	if (!series->histogram)
		series->histogram = from->histogram;
	else if (from->histogram)
		for (size_t i = 0; i < HISTOGRAM_BUCKETS; i++)
			series->histogram->counts[i] += from->histogram->counts[i];
}

void series_fail(struct dataset *data, struct series *series, const char *reason)
{
	if (!series->failed++)
		series->failure = clean_text(&data->arena, reason);
}

const char *point_word(struct arena *arena, const struct dataset *data, const struct point *point,
		       size_t axis)
{
	const char *value = point_value(data, point, axis);
	bool vague = isdigit((unsigned char)*value) || !strcmp(value, "on") ||
		     !strcmp(value, "off") || !strcmp(value, "yes") || !strcmp(value, "no");

	if (axis < FIRST_USER_AXIS || !vague)
		return value;
	return arena_printf(arena, "%s=%s", data->axes[axis].name, value);
}
