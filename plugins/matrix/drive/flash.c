/* Units that each take one request at a time, behind one link. */
#include "plugins/matrix/drive/model.h"

/* The data sheet's largest random write. The rest of a longer one counts as sequential. */
#define RANDOM_WRITE_BYTES 8192

static uint64_t later(uint64_t one_ns, uint64_t other_ns)
{
	return one_ns > other_ns ? one_ns : other_ns;
}

/* A flush waits for all earlier requests, and all later ones wait for the flush. */
static uint64_t flush(struct model *model, uint64_t start_ns)
{
	struct flash *flash = &model->flash;

	if (!flash->is_dirty || model->drive.ignore_flushes)
		return start_ns;
	flash->is_dirty = false;
	model->free_ns = later(start_ns, flash->idle_from_ns) + model->drive.flush_time;
	return model->free_ns;
}

static double link_ns(const struct model *model, const struct drive_request *request)
{
	const struct drive_parameters *drive = &model->drive;
	uint64_t random = request->size < RANDOM_WRITE_BYTES ? request->size : RANDOM_WRITE_BYTES;

	if (request->kind == REQUEST_READ)
		return transfer_ns(request->size, drive->rate);
	if (request->offset == model->flash.write_end ||
	    drive->random_write_rate > drive->write_rate)
		random = 0;
	return transfer_ns(random, drive->random_write_rate) +
	       transfer_ns(request->size - random, drive->write_rate);
}

static uint64_t transfer(struct model *model, const struct drive_request *request,
			 uint64_t start_ns)
{
	const struct drive_parameters *drive = &model->drive;
	const bool is_write = request->kind == REQUEST_WRITE;
	struct flash *flash = &model->flash;
	uint64_t *unit = flash->unit_free_ns, latency_ns = drive->read_latency;

	for (size_t i = 1; i < drive->parallel; i++)
		if (flash->unit_free_ns[i] < *unit)
			unit = &flash->unit_free_ns[i];
	if (is_write)
		latency_ns = drive->write_latency + (drive->cache ? 0 : drive->flush_time);
	flash->is_dirty |= is_write && drive->cache;
	flash->link_free_ns = later(later(start_ns, *unit) + latency_ns, flash->link_free_ns) +
			      (uint64_t)link_ns(model, request);
	if (is_write)
		flash->write_end = request->offset + request->size;
	*unit = flash->link_free_ns;
	return *unit;
}

uint64_t flash_serve(struct model *model, const struct drive_request *request)
{
	struct flash *flash = &model->flash;
	const uint64_t start_ns = later(request->arrived_ns, model->free_ns);
	const uint64_t counted_ns = later(start_ns, flash->idle_from_ns);
	const uint64_t done_ns = request->kind == REQUEST_FLUSH
					 ? flush(model, start_ns)
					 : transfer(model, request, start_ns);

	flash->idle_from_ns = later(done_ns, counted_ns);
	model->busy_ns += flash->idle_from_ns - counted_ns;
	return done_ns;
}
