/* What a device is, and what is on it. */
#include <blkid.h>
#include <errno.h>
#include <glob.h>
#include <json.h>
#include <stdio.h>
#include <string.h>

#include "base/json.h"
#include "core/probe/sysfs.h"
#include "plugins/matrix/device/device.h"

#define VPD_HEADER_BYTES 4
/* The ATA Information page holds the drive's IDENTIFY data, in which these are words. */
#define ATA_IDENTIFY_AT 60
#define ATA_FIRMWARE_WORD 23
#define ATA_FIRMWARE_WORDS 4
#define ATA_MODEL_WORD 27
#define ATA_MODEL_WORDS 20

/* Labels and firmware strings are arbitrary bytes, and go to terminals and into JSON. */
static void make_printable(char *text)
{
	for (; *text; text++)
		if ((unsigned char)*text < ' ' || (unsigned char)*text > '~')
			*text = '?';
}

/* NVMe, SCSI, virtio and MMC each have their own names. `attributes` ends with NULL. */
static void read_first_of(dev_t disk, const char *const *attributes, char *text, size_t size)
{
	while (*attributes && !(sysfs_text(disk, *attributes, text, size) && *text))
		attributes++;
	make_printable(text);
}

/* SCSI and SATA disks give their serial number only as a binary page. */
static void read_serial_page(dev_t disk, char *serial, size_t size)
{
	char page[256] = "";
	const char *text = page + VPD_HEADER_BYTES;

	if (!sysfs_text(disk, "device/vpd_pg80", page, sizeof(page)))
		return;
	snprintf(serial, size, "%s", text + strspn(text, " "));
	make_printable(serial);
}

/* ATA swaps the two characters of each word. `text` stays as it is when the field is blank. */
static void copy_ata_text(const char *identify, size_t first_word, size_t words, char *text)
{
	char field[2 * ATA_MODEL_WORDS + 1] = "";
	const char *trimmed;

	for (size_t i = 0; i < 2 * words; i++)
		field[i] = identify[2 * first_word + (i ^ 1)];
	trimmed = trim(field);
	if (*trimmed)
		memcpy(text, trimmed, strlen(trimmed) + 1);
	make_printable(text);
}

/* As a SCSI disk, a SATA drive shows 4 of its firmware's 8 characters, and 16 of its model's 40. */
static void read_ata_page(dev_t disk, struct device_facts *facts)
{
	char page[1024] = "";

	if (!sysfs_text(disk, "device/vpd_pg89", page, sizeof(page)))
		return;
	copy_ata_text(page + ATA_IDENTIFY_AT, ATA_FIRMWARE_WORD, ATA_FIRMWARE_WORDS,
		      facts->firmware);
	copy_ata_text(page + ATA_IDENTIFY_AT, ATA_MODEL_WORD, ATA_MODEL_WORDS, facts->model);
}

static void read_scheduler(dev_t disk, char *scheduler, size_t size)
{
	char choices[256];
	const char *chosen;
	glob_t paths;

	if (sysfs_nvme_paths(disk, &paths)) {
		read_small_file(path_from(paths.gl_pathv[0], "queue/scheduler"), choices,
				sizeof(choices));
		globfree(&paths);
	} else {
		sysfs_text(disk, "queue/scheduler", choices, sizeof(choices));
	}
	chosen = strchr(choices, '[');
	chosen = chosen ? chosen + 1 : choices;
	snprintf(scheduler, size, "%.*s", (int)strcspn(chosen, "]"), chosen);
}

static void append_signature(struct device_facts *facts, blkid_probe probe, const char *partition)
{
	size_t used = strlen(facts->signatures);
	const char *type = NULL, *label = NULL;

	if (blkid_probe_lookup_value(probe, "TYPE", &type, NULL) &&
	    blkid_probe_lookup_value(probe, "PTTYPE", &type, NULL))
		return;
	blkid_probe_lookup_value(probe, "LABEL", &label, NULL);
	snprintf(facts->signatures + used, sizeof(facts->signatures) - used, "%s%s%s%s%s%s%s",
		 used ? ", " : "", type, label ? " \"" : "", label ? label : "", label ? "\"" : "",
		 partition ? " on " : "", partition ? partition : "");
}

static int add_signatures(struct device_facts *facts, const char *path, bool name_it,
			  struct fault *fault)
{
	blkid_probe probe = blkid_new_probe_from_filename(path);
	int state;

	if (!probe)
		return fault_errno(fault, "cannot read %s", path);
	blkid_probe_set_superblocks_flags(probe, BLKID_SUBLKS_TYPE | BLKID_SUBLKS_LABEL |
							 BLKID_SUBLKS_BADCSUM);
	blkid_probe_enable_partitions(probe, 1);
	while (!(state = blkid_do_probe(probe)))
		append_signature(facts, probe, name_it ? path : NULL);
	blkid_free_probe(probe);
	return state < 0 ? fault_set(fault, EIO, "cannot read the signatures of %s", path) : 0;
}

static int add_partition_signatures(struct device_facts *facts, dev_t disk, struct fault *fault)
{
	char name[64], path[80];
	glob_t found;
	dev_t number;
	int result = 0;

	if (!sysfs_partitions(disk, &found))
		return 0;
	for (size_t i = 0; !result && i < found.gl_pathc; i++) {
		if (!read_device_number(path_from(found.gl_pathv[i], "dev"), &number) ||
		    !sysfs_name(number, name, sizeof(name)))
			continue;
		snprintf(path, sizeof(path), "/dev/%s", name);
		result = add_signatures(facts, path, true, fault);
	}
	globfree(&found);
	return result;
}

int device_describe(const struct block_device *device, struct device_facts *facts,
		    struct fault *fault)
{
	static const char *const model[] = { "device/model", "device/name", NULL };
	static const char *const serial[] = { "device/serial", "serial", NULL };
	static const char *const firmware[] = { "device/firmware_rev", "device/fwrev", "device/rev",
						NULL };

	*facts = (struct device_facts){ 0 };
	if (!sysfs_number(device->number, "size", &facts->size_bytes))
		return fault_errno(fault, "cannot read the size of %s", device->path);
	facts->size_bytes *= 512;
	read_first_of(device->disk, model, facts->model, sizeof(facts->model));
	read_first_of(device->disk, firmware, facts->firmware, sizeof(facts->firmware));
	read_first_of(device->disk, serial, facts->serial, sizeof(facts->serial));
	if (!facts->serial[0])
		read_serial_page(device->disk, facts->serial, sizeof(facts->serial));
	read_ata_page(device->disk, facts);
	read_scheduler(device->disk, facts->scheduler, sizeof(facts->scheduler));
	sysfs_text(device->disk, "queue/write_cache", facts->write_cache,
		   sizeof(facts->write_cache));
	if (add_signatures(facts, device->path, false, fault) ||
	    add_partition_signatures(facts, device->number, fault))
		return -1;
	make_printable(facts->signatures);
	return 0;
}

struct json_object *device_to_json(const struct block_device *device,
				   const struct device_facts *facts)
{
	struct json_object *out = json_new_object();

	json_put_nonempty(out, "name", device->name);
	json_put_nonempty(out, "model", facts->model);
	json_put_nonempty(out, "serial", facts->serial);
	json_put_nonempty(out, "firmware", facts->firmware);
	json_put_number(out, "size_bytes", facts->size_bytes);
	json_put_nonempty(out, "scheduler", facts->scheduler);
	json_put_nonempty(out, "write_cache", facts->write_cache);
	return out;
}
