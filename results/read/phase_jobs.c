/* The jobs of one phase: their order, their identity, and their own series where they are unlike.
 */
#include <string.h>

#include "results/normalize/combine.h"
#include "results/normalize/jobs.h"
#include "results/read/file.h"
#include "results/read/folder.h"
#include "results/read/ini.h"

struct phase_part {
	const struct series *part, *whole;
};

/* One group of a job file. */
struct group {
	enum group_start start;
	size_t sections;
	bool grouped;
	bool waits; /* one of them has its own wait_for or startdelay */
};

struct section_flags {
	bool stonewall, new_group, grouped, waits;
};

static void apply_line(struct section_flags *section, const struct ini_line *line)
{
	bool on = strcmp(line->value, "0") != 0;

	if (!strcmp(line->key, "stonewall") || !strcmp(line->key, "wait_for_previous"))
		section->stonewall = on;
	else if (!strcmp(line->key, "new_group"))
		section->new_group = on;
	else if (!strcmp(line->key, "group_reporting"))
		section->grouped = on;
	else if (!strcmp(line->key, "wait_for") || !strcmp(line->key, "startdelay"))
		section->waits |= on && strcmp(line->section, "global") != 0;
}

static size_t find_groups(const struct ini *ini, struct group *groups)
{
	struct section_flags global = { 0 };
	size_t count = 0;

	for (size_t i = 0; i < ini->count;) {
		bool is_global = !strcmp(ini->lines[i].section, "global");
		struct section_flags section = global;

		while (++i < ini->count && ini->lines[i].key)
			apply_line(&section, &ini->lines[i]);
		if (is_global) {
			global = section;
			continue;
		}
		if (!count || section.stonewall || section.new_group)
			groups[count++].start = section.stonewall ? GROUP_STONEWALL : GROUP_AT_ONCE;
		groups[count - 1].sections++;
		groups[count - 1].grouped |= section.grouped;
		groups[count - 1].waits |= section.waits;
	}
	return count;
}

void apply_job_file(const struct phase_source *source, const struct fio_run *run)
{
	const char *name = string_at(source->phase, "job_file");
	struct arena *arena = source->scratch;
	struct group *groups;
	struct ini ini;
	size_t count;

	if ((run->count == 1 && run->records[0].tree) || !name || strchr(name, '/'))
		return;
	ini = ini_parse(arena,
			load_file(arena, arena_printf(arena, "%s/%s", source->folder, name)).text);
	groups = arena_alloc(arena, ini.count, sizeof(*groups));
	count = find_groups(&ini, groups);
	for (struct job_record *record = run->records; record < run->records + run->count;
	     record++) {
		const struct group *group;

		if (!(record->group < (double)count))
			continue;
		group = &groups[(size_t)record->group];
		record->group_start = group->start;
		record->grouped = group->grouped;
		record->staggered |= group->grouped && group->waits && group->sections > 1;
	}
}

/* The runner hands the engines a path of its own; the fingerprint says what the tree was. */
static bool is_runners(const struct work_option *setting, const struct identity *identity)
{
	return identity->tree_fingerprint &&
	       (!strcmp(setting->name, "tree_source") || !strcmp(setting->name, "tree_prepare"));
}

static struct identity *new_identity(const struct phase_source *source, struct json_object *side)
{
	struct arena *arena = &source->reader->data->arena;
	struct identity *identity = arena_alloc(arena, 1, sizeof(*identity));
	struct json_object *lost = member(side, "not_kept");
	struct json_object *own = member(member(source->cell, "fingerprints"),
					 text_at(source->scratch, source->phase, "name", ""));
	struct work_option not_kept = { "not_kept", "", .kind = SETTING_WORK };

	identity->in_matrix = true;
	identity->tree_fingerprint =
		as_string(own) ? clean_text(arena, as_string(own))
			       : text_at(arena, source->cell, "tree.fingerprint", NULL);
	identity->tree_source = text_at(arena, source->cell, "tree.source", "");
	for (size_t i = 0; i < json_length(lost); i++)
		if (as_string(item_at(lost, i)))
			not_kept.value = join(arena, not_kept.value, ",",
					      clean_text(arena, as_string(item_at(lost, i))));
	not_kept.key = not_kept.value;
	if (!*not_kept.value)
		return identity;
	identity_set(arena, identity, &not_kept);
	dataset_warn(source->reader->data,
		     "%s was spared some work, since its filesystem cannot keep these: %s.",
		     join(source->scratch,
			  cell_words(source->scratch, source->reader->data, &source->series->point),
			  " in ", source->reader->input->label),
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

		if (is_runners(&setting, identity))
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

static struct series *part_series(const struct phase_source *source, const struct fio_job *job)
{
	struct reader *reader = source->reader;
	struct dataset *data = reader->data;
	struct point point = source->series->point;
	size_t known = data->axes[AXIS_PHASE].value_count;
	struct series *series;

	point.at[AXIS_PHASE] =
		dataset_value(data, AXIS_PHASE,
			      arena_printf(source->scratch, "%s: %s",
					   point_value(data, &point, AXIS_PHASE), job->name));
	series = dataset_series(data, &point);
	series->job_in_phase = true;
	if (point.at[AXIS_PHASE] == known)
		ARENA_PUSH(&data->arena, reader->parts, reader->part_count,
			   ((struct phase_part){ series, source->series }));
	return series;
}

static void add_part(const struct phase_source *source, const struct fio_run *run,
		     const struct fio_job *job)
{
	const struct job_record **records =
		arena_alloc(source->scratch, job->count, sizeof(void *));
	struct companions files = phase_companions(source, run);
	struct arena *arena = &source->reader->data->arena;
	struct series *series = part_series(source, job);
	struct observation repeat;
	size_t count = 0;

	for (size_t i = 0; i < job->count; i++)
		if (!job->records[i]->is_sum)
			records[count++] = job->records[i];
	repeat = combine_records(records, count);
	add_to_round(source, series, &repeat);
	describe_series(arena, series, records, count);
	read_logs(&files, series, records, count);
	if (!series->identity) {
		struct identity *identity = new_identity(source, NULL);

		add_settings(arena, identity, job, 0);
		series->identity = identity;
	}
}

void add_phase_jobs(const struct phase_source *source, const struct fio_run *run,
		    struct json_object *side, bool apart)
{
	struct fio_jobs jobs = group_jobs(source->scratch, run, NULL);

	if (!source->series->identity) {
		struct identity *identity = new_identity(source, side);

		for (size_t i = 0; i < jobs.count; i++)
			add_settings(&source->reader->data->arena, identity, &jobs.items[i], i);
		source->series->identity = identity;
	}
	if (jobs.count < 2 || (!apart && are_alike(&jobs)))
		return;
	for (size_t i = 0; i < jobs.count; i++)
		if (jobs.items[i].count)
			add_part(source, run, &jobs.items[i]);
}

void order_phase_parts(struct reader *reader)
{
	for (size_t i = reader->part_count; i--;)
		dataset_move_value(reader->data, AXIS_PHASE,
				   reader->parts[i].part->point.at[AXIS_PHASE],
				   reader->parts[i].whole->point.at[AXIS_PHASE] + 1);
}
