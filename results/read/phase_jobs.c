/* The jobs of one phase: their identity, and their own series where they are unlike. */
#include <string.h>

#include "results/normalize/combine.h"
#include "results/read/folder.h"

struct phase_part {
	const struct series *part, *whole;
};

/*
 * The runner writes these options, with paths of its own. The fingerprint says what the tree was,
 * and the manifest what the program was.
 */
static bool is_runners(const char *option, const struct identity *identity)
{
	return is_one_of(option, "tree_output tree_done") ||
	       (identity->tree_fingerprint && is_one_of(option, "tree_source tree_prepare")) ||
	       (identity->program.count && is_one_of(option, "tree_script tree_env"));
}

static struct identity *new_identity(const struct stored_phase *phase, struct json_object *side)
{
	struct arena *arena = &phase->reader->data->arena;
	struct identity *identity = arena_alloc(arena, 1, sizeof(*identity));
	struct json_object *lost = member(side, "not_kept");
	struct json_object *own = member(member(phase->cell, "fingerprints"), phase->name);
	struct work_option not_kept = { "not_kept", "", .kind = SETTING_WORK };
	void *mark = pool_mark();

	add_work_facts(arena, &identity->program, phase->cell, phase->name);
	pool_release(mark);
	identity->in_matrix = true;
	identity->tree_fingerprint =
		as_string(own) ? clean_text(arena, as_string(own))
			       : text_at(arena, phase->cell, "tree.fingerprint", NULL);
	identity->tree_source = text_at(arena, phase->cell, "tree.source", "");
	for (size_t i = 0; i < json_length(lost); i++)
		if (as_string(item_at(lost, i)))
			not_kept.value = join(arena, not_kept.value, ",",
					      clean_text(arena, as_string(item_at(lost, i))));
	not_kept.key = not_kept.value;
	if (!*not_kept.value)
		return identity;
	identity_set(arena, identity, &not_kept);
	dataset_warn(phase->reader->data,
		     "%s was spared some work, since its filesystem cannot keep these: %s.",
		     join(phase->scratch,
			  cell_words(phase->scratch, phase->reader->data, &phase->series->point),
			  " in ", phase->reader->input->label),
		     not_kept.value);
	return identity;
}

/* Jobs after the first are told by their number, since their names may change freely. */
static void add_settings(struct arena *arena, struct identity *identity, const struct fio_job *job,
			 size_t position)
{
	const struct identity *own = identity_copy(arena, job->identity);

	for (size_t i = 0; own && i < own->count; i++) {
		struct work_option setting = own->settings[i];

		if (is_runners(setting.name, identity))
			continue;
		if (position)
			setting.name = arena_printf(arena, "job%zu.%s", position + 1, setting.name);
		identity_set(arena, identity, &setting);
	}
}

static bool is_not_order(const struct work_option *setting)
{
	return setting->kind != SETTING_ORDER;
}

static bool are_alike(const struct fio_jobs *jobs)
{
	for (size_t i = 1; i < jobs->count; i++)
		if (identity_hash(jobs->items[i].identity, is_not_order) !=
		    identity_hash(jobs->items[0].identity, is_not_order))
			return false;
	return true;
}

static struct series *part_series(const struct stored_phase *phase, const struct fio_job *job)
{
	struct reader *reader = phase->reader;
	struct dataset *data = reader->data;
	struct point point = phase->series->point;
	size_t known = data->axes[AXIS_PHASE].value_count;
	struct series *series;

	point.at[AXIS_PHASE] =
		dataset_value(data, AXIS_PHASE,
			      arena_printf(phase->scratch, "%s: %s",
					   point_value(data, &point, AXIS_PHASE), job->name));
	series = dataset_series(data, &point);
	series->job_in_phase = true;
	if (point.at[AXIS_PHASE] == known)
		ARENA_PUSH(&data->arena, reader->parts, reader->part_count,
			   ((struct phase_part){ series, phase->series }));
	return series;
}

static void add_part(const struct stored_phase *phase, const struct fio_job *job)
{
	const struct job_record **records = arena_alloc(phase->scratch, job->count, sizeof(void *));
	struct companions files = phase_companions(phase);
	struct arena *arena = &phase->reader->data->arena;
	struct series *series = part_series(phase, job);
	struct observation repeat;
	size_t count = 0;

	for (size_t i = 0; i < job->count; i++)
		if (!job->records[i]->is_sum)
			records[count++] = job->records[i];
	repeat = combine_records(records, count);
	add_to_round(phase, series, &repeat);
	describe_series(arena, series, records, count);
	add_logs(&files, series, records, count);
	if (!series->identity) {
		struct identity *identity = new_identity(phase, NULL);

		add_settings(arena, identity, job, 0);
		series->identity = identity;
	}
}

void add_phase_jobs(const struct stored_phase *phase, bool apart)
{
	struct fio_jobs jobs = group_jobs(phase->scratch, &phase->run, NULL);

	if (!phase->series->identity) {
		struct identity *identity = new_identity(phase, phase->sides[0]);

		for (size_t i = 0; i < jobs.count; i++)
			add_settings(&phase->reader->data->arena, identity, &jobs.items[i], i);
		phase->series->identity = identity;
	}
	if (jobs.count < 2 || (!apart && are_alike(&jobs)))
		return;
	for (size_t i = 0; i < jobs.count; i++)
		if (jobs.items[i].count)
			add_part(phase, &jobs.items[i]);
}

void order_phase_parts(struct reader *reader)
{
	for (size_t i = reader->part_count; i--;)
		dataset_move_value(reader->data, AXIS_PHASE,
				   reader->parts[i].part->point.at[AXIS_PHASE],
				   reader->parts[i].whole->point.at[AXIS_PHASE] + 1);
}
