#include "results/defaults.h"

#include <math.h>

#include "results/compare/request.h"
#include "results/read/file.h"

/* The axes and the baseline of one run do not fit a comparison of several. */
static void take_layout(struct dataset *data, struct request *request, struct json_object *layout)
{
	struct arena *arena = &data->arena;

	request->raced_metric = text_at(arena, layout, "metric", NULL);
	if (!request->metric) {
		request->metric = request->raced_metric;
		/* comparison_new() reports a bad name. */
		parse_metrics(arena, request->metric, &(struct metric_list){ 0 });
	}
	if (data->input_count > 1)
		return;
	if (!request->rows && !request->columns) {
		request->rows = text_at(arena, layout, "rows", NULL);
		request->columns = text_at(arena, layout, "columns", NULL);
	}
	if (!request->baseline)
		request->baseline = text_at(arena, layout, "baseline", NULL);
}

void take_defaults(struct dataset *data, struct request *request)
{
	for (size_t i = 0; i < data->input_count; i++) {
		struct arena scratch = { 0 };
		const char *path =
			arena_printf(&scratch, "%s/manifest.json", data->inputs[i]->path);
		const char *error; /* the reader will meet it too, or the input is no folder */
		struct json_object *manifest = load_object(&scratch, path, &error);

		request->until = fmax(request->until, number_at(manifest, "until"));
		request->best = fmax(request->best, number_at(manifest, "best"));
		request->is_last_look =
			data->input_count == 1 &&
			number_at(manifest, "last_look") == number_at(manifest, "repeats");
		if (!i)
			take_layout(data, request, member(manifest, "report"));
		json_object_put(manifest);
		arena_free(&scratch);
	}
}
