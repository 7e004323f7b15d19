#include "results/render/samples.h"

#include "results/render/escape.h"

static void set_record(struct json_object *object, const struct job_record *record)
{
	const struct {
		const char *key;
		double value;
	} figures[] = {
		{ "total_ios", record->total_ios },
		{ "io_bytes", record->io_bytes },
		{ "runtime_ms", record->runtime_ms },
		{ "iops", record->iops },
		{ "bytes_per_second", record->bytes_per_second },
		{ "lat_mean_ns", record->lat_mean_ns },
		{ "clat_mean_ns", record->clat_mean_ns },
		{ "clat_p50_ns", record->clat_p50_ns },
		{ "clat_p99_ns", record->clat_p99_ns },
		{ "clat_p999_ns", record->clat_p999_ns },
		{ "error", record->error },
	};

	json_put(object, "job", json_from_text(record->job));
	json_put(object, "direction", json_from_text(record->direction));
	for (size_t i = 0; i < COUNT_OF(figures); i++)
		json_put(object, figures[i].key, json_from_number(figures[i].value));
	json_put(object, "status", json_from_text(record->failure ? "failed" : "ok"));
	json_put(object, "reason", json_from_text(record->failure));
	json_put(object, "bytes_made_up", must(json_object_new_boolean(record->made_up_bytes)));
	json_put(object, "host", json_from_text(record->host));
}

/* CSV has no nesting, so there each axis is a column, cell.AXIS. */
static void set_cell(struct json_object *object, const struct dataset *data,
		     const struct stored_sample *sample, bool csv)
{
	struct json_object *cell =
		!csv && sample->from_folder ? must(json_object_new_object()) : NULL;
	struct arena scratch = { 0 };

	for (size_t axis = FIRST_USER_AXIS; axis < data->axis_count; axis++) {
		const char *name = data->axes[axis].name,
			   *value = point_value(data, &sample->point, axis);

		if (csv)
			json_put(object, arena_printf(&scratch, "cell.%s", name),
				 json_from_text(value));
		else if (cell && *value)
			json_put(cell, name, json_from_text(value));
	}
	if (!csv)
		json_put(object, "cell", cell);
	json_put(object, "phase",
		 sample->from_folder ? json_from_text(point_value(data, &sample->point, AXIS_PHASE))
				     : NULL);
	json_put(object, "repeat", json_from_number(sample->repeat));
	arena_free(&scratch);
}

static struct json_object *new_sample(const struct dataset *data,
				      const struct stored_sample *sample, bool csv)
{
	struct json_object *object = must(json_object_new_object());

	json_put(object, "file", json_from_text(sample->file));
	set_record(object, &sample->record);
	json_put(object, "label", json_from_text(point_value(data, &sample->point, AXIS_LABEL)));
	if (data->has_folders)
		set_cell(object, data, sample, csv);
	if (data->has_folders || data->has_tree_jobs) {
		json_put(object, "work_ns", json_from_number(sample->work_ns));
		json_put(object, "settle_ns", json_from_number(sample->settle_ns));
		json_put(object, "device_writes", json_from_number(sample->device_writes));
	}
	return object;
}

void render_samples(FILE *out, const struct reader *reader, bool csv)
{
	fputs(csv ? "" : "[", out);
	for (size_t i = 0; i < reader->sample_count; i++) {
		struct json_object *object = new_sample(reader->data, reader->samples[i], csv);

		if (csv && !i)
			put_csv_line(out, object, true);
		if (csv) {
			put_csv_line(out, object, false);
		} else {
			fputs(i ? ",\n" : "\n", out);
			put_json(out, object, false);
		}
		json_object_put(object);
	}
	fputs(csv ? "" : "\n]\n", out);
}
