/* Inputs are joined to compare one change. This names whatever else changed with it. */
#include <string.h>

#include "results/model/identity.h"
#include "results/read/read.h"

/* Two inputs or labels that are being compared. */
struct pair {
	struct dataset *data; /* NULL if the differences are only counted */
	struct arena *scratch;
	struct sides names;
	uint32_t one, other;
	size_t of_setup;
};

static void report(struct pair *pair, const char *what, const char *words, bool of_setup)
{
	struct dataset *data = pair->data;
	struct run_difference difference = { pair->one, pair->other, what, .of_setup = of_setup };

	if (!data || !words)
		return;
	difference.sentence = dataset_warn(data, "%s and %s differ in %s: %s.", pair->names.one,
					   pair->names.other, what, words);
	if (!difference.sentence)
		return;
	difference.words = clean_text(&data->arena, words);
	ARENA_PUSH(&data->arena, data->differences, data->difference_count, difference);
}

static void compare_facts(struct pair *pair, const struct fact_list *one,
			  const struct fact_list *other)
{
	struct fact_change *changes;
	size_t count = fact_changes(pair->scratch, pair->names, one, other, &changes);

	for (size_t i = 0; i < count; i++) {
		const struct run_fact *fact = changes[i].fact;

		pair->of_setup += !!(fact->flags & FACT_OF_SETUP);
		if (fact->flags & FACT_NAMED)
			report(pair, fact->name, changes[i].words, fact->flags & FACT_OF_SETUP);
	}
}

static void compare_folders(struct pair *pair, const struct input *one, const struct input *other)
{
	compare_facts(pair, &one->facts, &other->facts);
	for (size_t i = 0; i < one->configuration_count; i++) {
		const struct configuration *cell = &one->configurations[i];

		/* The search starts at the same place, where the cell is unless the matrix changed.
		 */
		for (size_t j = 0; j < other->configuration_count; j++) {
			const struct configuration *twin =
				&other->configurations[(i + j) % other->configuration_count];

			if (!memcmp(&cell->point, &twin->point, sizeof(cell->point))) {
				compare_facts(pair, &cell->facts, &twin->facts);
				break;
			}
		}
	}
}

bool folders_agree(const struct input *one, const struct input *other)
{
	struct arena scratch = { 0 };
	struct pair pair = { .scratch = &scratch, .names = { one->path, other->path } };

	compare_folders(&pair, one, other);
	arena_free(&scratch);
	return !pair.of_setup;
}

static struct pair pair_of(struct dataset *data, struct arena *scratch, const struct input *a,
			   const struct input *b)
{
	bool by_label = strcmp(a->label, b->label) != 0;

	return (struct pair){ data,
			      scratch,
			      { by_label ? a->label : a->path, by_label ? b->label : b->path },
			      a->label_place,
			      .other = b->label_place };
}

static void compare_inputs(struct dataset *data, struct arena *scratch)
{
	const struct input *first_folder = NULL, *first_fio = NULL;
	struct index versions = { 0 };

	for (size_t i = 0; i < data->input_count; i++) {
		const struct input *input = data->inputs[i];
		const char *fio = input->fio_version;
		struct pair pair;

		if (fio && starts_with(fio, "fio-"))
			fio += strlen("fio-");
		if (fio && index_is_new(scratch, &versions, fio, strlen(fio)) && first_fio) {
			pair = pair_of(data, scratch, first_fio, input);
			report(&pair, "fio",
			       sides_in_words(scratch, pair.names, first_fio->fio_version,
					      input->fio_version),
			       false);
		}
		if (input->is_folder && first_folder) {
			pair = pair_of(data, scratch, first_folder, input);
			compare_folders(&pair, first_folder, input);
		}
		first_fio = first_fio || !fio ? first_fio : input;
		first_folder = first_folder || !input->is_folder ? first_folder : input;
	}
}

/* Each series against the one at its place in the first label that has it. */
static void compare_options(struct dataset *data, struct arena *scratch)
{
	const struct series **firsts = arena_alloc(scratch, data->series_count, sizeof(void *));
	const char *const *labels = data->axes[AXIS_LABEL].values;
	struct index places = { 0 };

	for (size_t i = 0; i < data->series_count; i++) {
		const struct series *series = data->series[i], **first;
		const struct identity *a, *b = series->identity;
		struct point place = series->point;
		struct pair pair = { data, scratch, .other = place.at[AXIS_LABEL] };

		if (!b || series->job_in_phase)
			continue;
		place.at[AXIS_LABEL] = 0;
		first = &firsts[index_add(scratch, &places, &place, sizeof(place))];
		*first = *first ? *first : series;
		a = (*first)->identity;
		pair.one = (*first)->point.at[AXIS_LABEL];
		pair.names = (struct sides){ labels[pair.one], labels[pair.other] };
		report(&pair, "fio options", settings_difference(scratch, pair.names, a, b, NULL),
		       true);
		if (a->device && b->device && strcmp(a->device, b->device) != 0)
			report(&pair, "device",
			       sides_in_words(scratch, pair.names, a->device, b->device), true);
	}
}

void warn_of_differences(struct dataset *data)
{
	struct arena scratch = { 0 };

	compare_inputs(data, &scratch);
	compare_options(data, &scratch);
	arena_free(&scratch);
}
