/* One head over a platter that turns only while the drive works, with a cache in front. */
#include <math.h>

#include "plugins/matrix/drive/model.h"

void disk_init(struct model *model, uint64_t image_bytes)
{
	const struct drive_parameters *drive = &model->drive;
	struct disk *disk = &model->disk;

	disk->stroke_bytes = fmax((double)drive->capacity, (double)image_bytes);
	disk->revolution_ns = 60e9 / (double)drive->rpm;
	disk->track_bytes = (double)drive->rate * disk->revolution_ns / 1e9;
	/*
	 * A seek over the share x of the stroke takes min + (max - min) x^p. Between random places
	 * x^p averages 2 / ((p + 1)(p + 2)), which must give the data sheet's average.
	 */
	if (drive->seek > drive->seek_min) {
		const double mean = (double)(drive->seek - drive->seek_min) /
				    (double)(drive->seek_max - drive->seek_min);

		disk->seek_exponent = (sqrt(1 + 8 / mean) - 3) / 2;
	}
}

static double seek_ns(const struct model *model, double from, double to)
{
	const struct drive_parameters *drive = &model->drive;
	const struct disk *disk = &model->disk;

	if (floor(from / disk->track_bytes) == floor(to / disk->track_bytes))
		return 0;
	return (double)drive->seek_min +
	       (double)(drive->seek_max - drive->seek_min) *
		       pow(fabs(to - from) / disk->stroke_bytes, disk->seek_exponent);
}

/* The platter turns during the overhead and the seek, so the sector may just have gone by. */
static double positioning_ns(const struct model *model, uint64_t offset, double overhead_ns)
{
	const struct disk *disk = &model->disk;
	const double from = (double)disk->head, to = (double)offset;
	const double ahead_ns = (to - from) / disk->track_bytes * disk->revolution_ns;
	const double ready_ns = overhead_ns + seek_ns(model, from, to);

	/* Tracks are skewed, so that going on to the next one misses no revolution. */
	if (ahead_ns >= overhead_ns && ahead_ns < disk->revolution_ns)
		return ahead_ns;
	return ahead_ns + ceil((ready_ns - ahead_ns) / disk->revolution_ns) * disk->revolution_ns;
}

static double access_platter(struct model *model, uint64_t offset, uint64_t size,
			     double overhead_ns)
{
	const double ns =
		positioning_ns(model, offset, overhead_ns) + transfer_ns(size, model->drive.rate);

	model->disk.head = offset + size;
	model->disk.is_reading = false;
	return ns;
}

/* Writes out at most `limit` bytes of the dirty extent that the head reaches first. */
static double write_back(struct model *model, uint64_t limit, double overhead_ns)
{
	struct disk *disk = &model->disk;
	struct byte_range *nearest = disk->dirty;
	double least = INFINITY, ns;
	uint64_t size;

	for (size_t i = 0; i < disk->dirty_count; i++) {
		ns = positioning_ns(model, disk->dirty[i].start, overhead_ns);
		if (ns < least) {
			least = ns;
			nearest = &disk->dirty[i];
		}
	}
	size = nearest->end - nearest->start < limit ? nearest->end - nearest->start : limit;
	ns = access_platter(model, nearest->start, size, overhead_ns);
	nearest->start += size;
	disk->dirty_bytes -= size;
	if (nearest->start == nearest->end)
		*nearest = disk->dirty[--disk->dirty_count];
	return ns;
}

static void add_dirty(struct disk *disk, struct byte_range added)
{
	for (size_t i = disk->dirty_count; i--;) {
		const struct byte_range old = disk->dirty[i];

		if (old.start > added.end || old.end < added.start)
			continue;
		added.start = old.start < added.start ? old.start : added.start;
		added.end = old.end > added.end ? old.end : added.end;
		disk->dirty_bytes -= old.end - old.start;
		disk->dirty[i] = disk->dirty[--disk->dirty_count];
	}
	disk->dirty[disk->dirty_count++] = added;
	disk->dirty_bytes += added.end - added.start;
}

/* Returns the time that making room takes. */
static double cache_write(struct model *model, const struct drive_request *request)
{
	struct disk *disk = &model->disk;
	double ns = 0;

	add_dirty(disk, (struct byte_range){ request->offset, request->offset + request->size });
	if (disk->dirty_count > model->drive.segments)
		ns += write_back(model, UINT64_MAX, 0);
	while (disk->dirty_bytes > model->drive.cache)
		ns += write_back(model, disk->dirty_bytes - model->drive.cache, 0);
	return ns;
}

static double flush(struct model *model)
{
	double ns = 0;

	while (model->disk.dirty_count && !model->drive.ignore_flushes)
		ns += write_back(model, UINT64_MAX, ns > 0 ? 0 : (double)model->drive.overhead);
	return ns;
}

static bool is_dirty(const struct disk *disk, const struct drive_request *request)
{
	for (size_t i = 0; i < disk->dirty_count; i++)
		if (disk->dirty[i].start <= request->offset &&
		    request->offset + request->size <= disk->dirty[i].end)
			return true;
	return false;
}

static bool is_read_ahead(const struct model *model, const struct drive_request *request)
{
	const struct disk *disk = &model->disk;
	const uint64_t window = model->drive.readahead;

	return request->kind == REQUEST_READ && window && disk->is_reading &&
	       request->offset >= disk->reading_from && request->offset + window >= disk->head &&
	       request->offset <= disk->head + window;
}

static bool needs_only_the_cache(const struct model *model, const struct drive_request *request)
{
	if (request->kind == REQUEST_WRITE)
		return model->drive.cache;
	return is_dirty(&model->disk, request) ||
	       (is_read_ahead(model, request) &&
		request->offset + request->size <= model->disk.head);
}

/* A command that waited in the queue was decoded meanwhile. */
static double overhead_of(const struct model *model, const struct drive_request *request)
{
	return request->arrived_ns < model->free_ns ? 0 : (double)model->drive.overhead;
}

double disk_delay(const struct model *model, const struct drive_request *request)
{
	if (needs_only_the_cache(model, request))
		return 0;
	if (is_read_ahead(model, request))
		return fmax(0, transfer_ns(request->offset, model->drive.rate) -
				       transfer_ns(model->disk.head, model->drive.rate));
	return positioning_ns(model, request->offset, overhead_of(model, request));
}

/* The head has read on while the host was thinking, but no further than the buffer allows. */
static uint64_t read_on(struct model *model, const struct drive_request *request, uint64_t start_ns)
{
	const struct drive_parameters *drive = &model->drive;
	struct disk *disk = &model->disk;
	const uint64_t end = request->offset + request->size;
	const uint64_t platter_ns = (uint64_t)transfer_ns(end - disk->head, drive->rate);
	const uint64_t lead_ns = (uint64_t)transfer_ns(drive->readahead, drive->rate);
	const uint64_t sent_ns = start_ns + (uint64_t)transfer_ns(request->size, drive->link_rate);

	if (disk->reading_ns + lead_ns < start_ns)
		disk->reading_ns = start_ns - lead_ns;
	disk->reading_ns += platter_ns;
	disk->head = end;
	model->busy_ns += platter_ns;
	model->free_ns = disk->reading_ns > sent_ns ? disk->reading_ns : sent_ns;
	return model->free_ns;
}

static uint64_t occupy(struct model *model, uint64_t start_ns, double ns)
{
	model->busy_ns += (uint64_t)ns;
	model->free_ns = start_ns + (uint64_t)ns;
	return model->free_ns;
}

uint64_t disk_serve(struct model *model, const struct drive_request *request, uint64_t start_ns)
{
	const double link_ns = transfer_ns(request->size, model->drive.link_rate);
	struct disk *disk = &model->disk;
	double ns;

	if (request->kind == REQUEST_FLUSH)
		return occupy(model, start_ns, flush(model));
	/* A cached write is acknowledged first; the next request waits for the room to be made. */
	if (needs_only_the_cache(model, request)) {
		ns = request->kind == REQUEST_WRITE ? cache_write(model, request) : 0;
		occupy(model, start_ns, fmax(ns, link_ns));
		return start_ns + (uint64_t)link_ns;
	}
	if (is_read_ahead(model, request))
		return read_on(model, request, start_ns);
	ns = access_platter(model, request->offset, request->size, overhead_of(model, request));
	disk->is_reading = request->kind == REQUEST_READ;
	disk->reading_from = request->offset;
	disk->reading_ns = occupy(model, start_ns, fmax(ns, link_ns));
	return disk->reading_ns;
}
