/* When each label was measured. */
#include <math.h>
#include <string.h>

#include "results/compare/comparison.h"

const double *label_dates(const struct comparison *table)
{
	const struct dataset *data = table->data;
	const struct axis *labels = &data->axes[AXIS_LABEL];
	double *dates = arena_alloc(table->arena, labels->value_count, sizeof(*dates));
	double *firsts = arena_alloc(table->arena, data->input_count, sizeof(*firsts));
	struct index names = { 0 };

	for (size_t i = 0; i < data->input_count; i++) {
		const struct input *input = data->inputs[i];
		size_t known = names.count;
		size_t place = index_add(table->arena, &names, input->label, strlen(input->label));

		firsts[place] = place < known ? fmin(firsts[place], input->date) : input->date;
	}
	for (size_t i = 0; i < labels->value_count; i++) {
		size_t place = index_find(&names, labels->values[i], strlen(labels->values[i]));

		dates[i] = place == INDEX_NONE ? NAN : firsts[place];
	}
	return dates;
}
