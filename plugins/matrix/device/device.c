/* Which device a name means. */
#include "plugins/matrix/device/device.h"

#include <blkid.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "core/probe/sysfs.h"

struct device_search {
	struct block_device *found;
	size_t count;
	size_t capacity;
	struct fault *fault;
};

static bool is_tag(const char *name)
{
	if (starts_with(name, "PART"))
		name += strlen("PART");
	return starts_with(name, "UUID=") || starts_with(name, "LABEL=");
}

static int device_from_number(dev_t number, struct block_device *device, struct fault *fault)
{
	struct stat status;

	*device = (struct block_device){ .number = number };
	if (!sysfs_name(number, device->name, sizeof(device->name)) ||
	    !sysfs_disk(number, &device->disk))
		return fault_errno(fault, "cannot find block device %u:%u in /sys/dev/block",
				   major(number), minor(number));
	snprintf(device->path, sizeof(device->path), "/dev/%s", device->name);
	if (stat(device->path, &status) || !S_ISBLK(status.st_mode) || status.st_rdev != number)
		return fault_set(fault, ENODEV, "%s is not the node of block device %u:%u",
				 device->path, major(number), minor(number));
	return 0;
}

static int resolve_path(const char *path, struct block_device *device, struct fault *fault)
{
	struct stat status;

	if (stat(path, &status))
		return fault_errno(fault, "cannot find device %s", path);
	if (!S_ISBLK(status.st_mode))
		return fault_set(fault, ENOTBLK, "%s is not a block device", path);
	return device_from_number(status.st_rdev, device, fault);
}

/* A cloned disk shares its tags, and a guess between the two could erase the wrong one. */
static int resolve_tag(blkid_cache cache, const char *tag, struct block_device *device,
		       struct fault *fault)
{
	char *type = NULL, *value = NULL;
	blkid_dev_iterate walk = blkid_dev_iterate_begin(cache);
	const char *paths[2];
	size_t count = 0;
	blkid_dev next;

	if (walk && !blkid_parse_tag_string(tag, &type, &value) &&
	    !blkid_dev_set_search(walk, type, value))
		while (count < 2 && !blkid_dev_next(walk, &next))
			paths[count++] = blkid_dev_devname(next);
	blkid_dev_iterate_end(walk);
	free(type);
	free(value);
	if (!count)
		return fault_set(fault, ENODEV, "no device has %s", tag);
	if (count > 1)
		return fault_set(fault, ENOTUNIQ, "both %s and %s have %s: give a path", paths[0],
				 paths[1], tag);
	return resolve_path(paths[0], device, fault);
}

int device_resolve(const char *name, struct block_device *device, struct fault *fault)
{
	blkid_cache cache;
	int result;

	if (!is_tag(name))
		return resolve_path(name, device, fault);
	/* With no cache file, the answer is never a stale one. */
	if (blkid_get_cache(&cache, "/dev/null"))
		return fault_set(fault, ENOMEM, "out of memory");
	result = blkid_probe_all(cache) ? fault_set(fault, EIO, "cannot search for %s", name)
					: resolve_tag(cache, name, device, fault);
	blkid_put_cache(cache);
	return result;
}

bool device_contains(const struct block_device *outer, const struct block_device *inner)
{
	return outer->number == inner->number || outer->number == inner->disk;
}

bool device_overlaps(const struct block_device *one, const struct block_device *other)
{
	return device_contains(one, other) || device_contains(other, one);
}

static int add_found(struct device_search *search, const struct block_device *device)
{
	for (size_t i = 0; i < search->count; i++)
		if (search->found[i].number == device->number)
			return 0;
	if (search->count == search->capacity)
		return fault_set(search->fault, E2BIG, "the arguments name more than %zu devices",
				 search->capacity);
	search->found[search->count++] = *device;
	return 0;
}

static int try_name(struct device_search *search, const char *name)
{
	static const char by_number[] = "journal_dev=";
	struct block_device device;
	struct stat status;
	int result;

	if (starts_with(name, by_number))
		result = device_from_number(strtoul(name + strlen(by_number), NULL, 0), &device,
					    search->fault);
	else if (is_tag(name) || (!stat(name, &status) && S_ISBLK(status.st_mode)))
		result = device_resolve(name, &device, search->fault);
	else
		return 0;
	return result ? -1 : add_found(search, &device);
}

/* Every mkfs has its own syntax, so try each place where a name could start. */
static int search_item(struct device_search *search, const char *item)
{
	const char *equals = strchr(item, '=');

	if (try_name(search, item))
		return -1;
	if (item[0] == '-')
		for (const char *at = item + 1; *at && *at != '='; at++) {
			if (try_name(search, at))
				return -1;
			if (*at == '/' || is_tag(at))
				break;
		}
	return equals && !is_tag(item) ? search_item(search, equals + 1) : 0;
}

static int search_argument(struct device_search *search, const char *argument)
{
	char *copy = strdup(argument), *rest = copy, *end = copy;
	int result = 0;

	if (!copy)
		return fault_set(search->fault, ENOMEM, "out of memory");
	for (const char *at = argument; *at; at++)
		if (*at != '"')
			*end++ = *at;
	*end = '\0';
	/* A path may itself hold a comma. */
	if (!strchr(copy, '='))
		result = search_item(search, copy);
	while (!result && rest)
		result = search_item(search, strsep(&rest, ","));
	free(copy);
	return result;
}

int devices_in_arguments(const char *const *arguments, struct block_device *found, size_t capacity,
			 struct fault *fault)
{
	struct device_search search = { .found = found, .capacity = capacity, .fault = fault };

	for (; *arguments; arguments++)
		if (search_argument(&search, *arguments))
			return -1;
	return (int)search.count;
}
