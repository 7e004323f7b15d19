/* The queue. */
#include "plugins/matrix/drive/model.h"

#include <math.h>
#include <string.h>

/* A request that so many have overtaken goes next, wherever it lies. */
#define MOST_PASSES 256

void model_init(struct model *model, const struct drive_parameters *drive, uint64_t image_bytes)
{
	memset(model, 0, sizeof(*model));
	model->drive = *drive;
	if (!drive->is_flash)
		disk_init(model, image_bytes);
}

void model_submit(struct model *model, const struct drive_request *request)
{
	model->waiting[model->waiting_count++] = *request;
}

uint64_t model_next_start(const struct model *model)
{
	if (!model->waiting_count)
		return NEVER;
	return model->waiting->arrived_ns > model->free_ns ? model->waiting->arrived_ns
							   : model->free_ns;
}

/* Of the oldest `queue` requests, the one that the head reaches first. Nothing passes a flush. */
static size_t choose(const struct model *model, uint64_t start_ns)
{
	double least = INFINITY;
	size_t best = 0;

	if (model->drive.is_flash || model->waiting->passed >= MOST_PASSES)
		return 0;
	for (size_t i = 0; i < model->waiting_count && i < model->drive.queue; i++) {
		const struct drive_request *request = &model->waiting[i];
		double delay;

		if (request->kind == REQUEST_FLUSH || request->arrived_ns > start_ns)
			break;
		delay = disk_delay(model, request);
		if (delay < least) {
			least = delay;
			best = i;
		}
	}
	return best;
}

struct drive_request model_start(struct model *model)
{
	const uint64_t start_ns = model_next_start(model);
	const size_t chosen = choose(model, start_ns);
	struct drive_request request = model->waiting[chosen];

	for (size_t i = 0; i < chosen; i++)
		model->waiting[i].passed++;
	memmove(&model->waiting[chosen], &model->waiting[chosen + 1],
		(--model->waiting_count - chosen) * sizeof(request));
	request.done_ns = model->drive.is_flash ? flash_serve(model, &request)
						: disk_serve(model, &request, start_ns);
	return request;
}
