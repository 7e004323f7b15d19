/* Turns one cell's keys into its target and its surroundings. */
#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/secrets.h"
#include "base/values.h"
#include "plugins/matrix/plan/plan.h"
#include "plugins/matrix/target/filesystems.h"

#define DEFAULT_IMAGE "4G"
#define DEFAULT_TIMEOUT "1h"
#define MAX_HOSTS 256

static bool asks_for_nothing(const struct setting *setting)
{
	return setting_is_off(setting) || is_one_of(setting->value, "defaults 0%");
}

static int refuse_keys(const struct planned_cell *cell, unsigned int flags, const char *target,
		       struct fault *fault)
{
	for (size_t i = 0; i < cell->settings.count; i++) {
		const struct setting *setting = &cell->settings.item[i];

		if (setting->key->flags & flags && !asks_for_nothing(setting))
			return fault_set(fault, EINVAL, "%s: %s is used as it is, and refuses %s",
					 setting->where, target, setting->key->name);
	}
	return 0;
}

static void resolve_image(const struct plan *plan, struct planned_cell *cell)
{
	const struct setting *folder = settings_find(&cell->settings, "image_dir");
	const char *temporary = getenv("TMPDIR");
	uint64_t asked = 0, least = filesystem_find(target_lowest_type(&cell->target))->least_bytes;

	parse_size(settings_text(&cell->settings, "image", DEFAULT_IMAGE), &asked);
	cell->target.image_bytes = (uint64_t)((double)asked * plan->scale) >> 20 << 20;
	if (cell->target.image_bytes < least)
		cell->target.image_bytes = asked < least ? asked : least;
	cell->target.image_count = settings_whole(&cell->settings, "devices", 1);
	if (folder)
		cell->target.place = path_from(folder->folder, folder->value);
	else
		cell->target.place = temporary && *temporary ? temporary : "/var/tmp";
}

static int resolve_devices(struct planned_cell *cell, const struct setting *target,
			   struct fault *fault)
{
	const struct setting *count = settings_find(&cell->settings, "devices");
	struct words names = setting_words(target);

	if (count)
		return fault_set(fault, EINVAL,
				 "%s: devices counts images; list them all in device",
				 count->where);
	if (!names.count)
		return fault_set(fault, EINVAL, "%s: device has no value", target->where);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = names.item[i];

		words_add(&cell->target.devices,
			  strchr(name, '=') ? name : path_from(target->folder, name));
	}
	return 0;
}

static int resolve_target(const struct plan *plan, struct planned_cell *cell, struct fault *fault)
{
	const struct setting *target = settings_target(&cell->settings);
	const char *kind = target ? target->key->name : "image";

	if (target && !strcmp(kind, "directory")) {
		cell->target.kind = &target_directory;
		cell->target.place = path_from(target->folder, target->value);
		return refuse_keys(cell, NEEDS_MKFS | NEEDS_MOUNT, "a directory", fault);
	}
	if (!cell->target.type)
		return fault_set(
			fault, EINVAL, "%s: %s has no type; give it one, such as type = ext4",
			plan->matrix->axis_count ? cell->values[0]->where : plan->matrix->path,
			cell->label);
	if (target && !strcmp(kind, "export")) {
		cell->target.kind = &target_export;
		cell->target.place = target->value;
		return refuse_keys(cell, NEEDS_MKFS, "an export", fault);
	}
	if (target && !strcmp(kind, "device")) {
		cell->target.kind = &target_device;
		return resolve_devices(cell, target, fault);
	}
	cell->target.kind = &target_image;
	resolve_image(plan, cell);
	return 0;
}

/* Takes HOST:PORT too, which fio would read as a protocol and a host. */
static const char *as_fio_client(const char *host)
{
	const char *colon = strchr(host, ':');
	uint64_t port;

	if (!colon || !parse_whole(colon + 1, &port))
		return host;
	return pool_printf("%.*s,%s", (int)(colon - host), host, colon + 1);
}

/* A comma separates two hosts, unless a port follows it. */
static struct words split_hosts(const struct setting *setting)
{
	struct words words = setting_words(setting), hosts = { 0 };
	uint64_t port;

	words = words_split(words_join(&words, ","), ",");
	for (size_t i = 0; i < words.count; i++) {
		if (hosts.count && parse_whole(words.item[i], &port))
			hosts.item[hosts.count - 1] =
				pool_printf("%s,%s", hosts.item[hosts.count - 1], words.item[i]);
		else
			words_add(&hosts, as_fio_client(words.item[i]));
	}
	return hosts;
}

static int resolve_hosts(struct planned_cell *cell, struct fault *fault)
{
	const struct setting *setting = settings_find(&cell->settings, "hosts");
	struct words hosts = setting ? split_hosts(setting) : (struct words){ 0 };

	if (!setting)
		return 0;
	if (cell->target.kind->mounts || !job_can_hold_path(cell->target.place))
		return fault_set(
			fault, EINVAL,
			"%s: hosts needs a directory that all of them share, with no space or : ; # $ in its path",
			setting->where);
	if (cell->tunables.count || cell->wrap.count)
		return fault_set(fault, EINVAL,
				 "%s: sysctl, sysfs and wrap cannot reach other hosts",
				 setting->where);
	if (!hosts.count || hosts.count > MAX_HOSTS)
		return fault_set(fault, EINVAL, "%s: hosts takes 1 to %d names", setting->where,
				 MAX_HOSTS);
	for (size_t i = 0; i < hosts.count; i++) {
		if (words_have(&cell->hosts, hosts.item[i]))
			return fault_set(fault, EINVAL, "%s: host %s is named twice",
					 setting->where, hosts.item[i]);
		words_add(&cell->hosts, hosts.item[i]);
	}
	cell->target.is_open_to_hosts = true;
	return 0;
}

static const char *tunable_path(const struct setting *setting, char *name)
{
	if (setting->key == key_find("sysfs"))
		return path_from("/sys/class/block/{dev}", name);
	if (!strchr(name, '/'))
		for (char *dot = name; (dot = strchr(dot, '.'));)
			*dot = '/';
	return path_from("/proc/sys", name);
}

static int add_tunables(struct planned_cell *cell, const struct setting *setting,
			struct fault *fault)
{
	const char *root = setting->key == key_find("sysfs") ? "/sys/" : "/proc/sys/";
	struct words words = setting_words(setting);

	words = words_rejoin(&words, "=");
	for (size_t i = 0; i < words.count; i++) {
		char *value = pool_printf("%s", words.item[i]), *name = strsep(&value, "=");
		const char *path = tunable_path(setting, name);

		if (!*name || !value || !*value || !starts_with(path, root) || strstr(path, ".."))
			return fault_set(fault, EINVAL,
					 "%s: %s takes NAME=VALUE below %s, not \"%s\"",
					 setting->where, setting->key->name, root, words.item[i]);
		if (strstr(path, "{dev}") && !cell->target.kind->formats)
			return fault_set(
				fault, EINVAL,
				"%s: %s has no device of its own; give the whole path of %s",
				setting->where, cell->label, name);
		words_add(&cell->tunables,
			  cell->target.guest ? words.item[i] : pool_printf("%s=%s", path, value));
	}
	return 0;
}

static const char *join_mount_options(const struct settings *settings)
{
	struct words words = settings_words(settings, "mount"), options = { 0 };

	words = words_rejoin(&words, "=");
	for (size_t i = 0; i < words.count; i++) {
		const struct words parts = words_split(words.item[i], ",");

		/* CIFS writes a comma in a password as two. */
		if (strstr(words.item[i], ",,") &&
		    strcmp(secrets_hidden_in_options(words.item[i]), words.item[i]) != 0)
			words_add(&options, words.item[i]);
		else
			words_add_all(&options, &parts);
	}
	return options.count ? words_join(&options, ",") : "defaults";
}

static struct words wrap_of(const struct planned_cell *cell)
{
	struct words wrap = { 0 };

	for (size_t i = 0; i < cell->settings.count; i++) {
		const struct setting *setting = &cell->settings.item[i];
		struct words words = setting_words(setting);

		if (setting->key != key_find("wrap") || !words.count)
			continue;
		if (strchr(words.item[0], '/'))
			words.item[0] = path_from(setting->folder, words.item[0]);
		words_add_all(&wrap, &words);
	}
	return wrap;
}

static const char *variable_of_axis(const char *axis)
{
	char *name = pool_printf("FIOTREE_AXIS_%s", axis);

	for (char *at = name; *at; at++)
		*at = isalnum((unsigned char)*at) ? (char)toupper((unsigned char)*at) : '_';
	return name;
}

static void resolve_hooks(const struct plan *plan, struct planned_cell *cell)
{
	const struct matrix *matrix = plan->matrix;
	struct target *target = &cell->target;

	target->setup = hook_of(cell, "setup");
	target->teardown = hook_of(cell, "teardown");
	words_add(&target->environment, pool_printf(HOME_VARIABLE "=%s", cell_home(plan, cell)));
	words_add(&target->environment, pool_printf("FIOTREE_CELL=%s", cell->id));
	words_add(&target->environment,
		  pool_printf("FIOTREE_TYPE=%s", target->type ? target->type : ""));
	for (size_t a = 0; a < matrix->axis_count; a++)
		words_add(&target->environment,
			  pool_printf("%s=%s", variable_of_axis(matrix->axes[a].name),
				      cell->values[a]->name));
}

static void resolve_age(struct planned_cell *cell)
{
	const char *age = settings_text(&cell->settings, "age", "0");
	uint64_t percent;

	cell->age = parse_percent(age, &percent) ? (unsigned int)percent : 0;
	cell->age_command = is_age_command(age) ? age : NULL;
	/* A hole in the aged image may stand for zeros in a file, so a copy needs a blank image. */
	cell->target.has_sparse_images = cell->age_command;
}

int cell_resolve(const struct plan *plan, struct planned_cell *cell, struct fault *fault)
{
	const struct settings *settings = &cell->settings;
	const char *type = settings_text(settings, "type", NULL);
	const char *trace = lower_case(settings_text(settings, "trace", "none"));

	cell->target.type = type ? lower_case(type) : NULL;
	cell->target.mount_options = join_mount_options(settings);
	/* A discard would undo the preconditioning. */
	cell->target.discard = settings_switch(settings, "discard", !plan->precondition_passes);
	resolve_age(cell);
	if (strcmp(trace, "none") != 0)
		cell->trace = !strcmp(trace, "seeks") ? TRACE_SEEKS : TRACE_WRITES;
	parse_seconds(settings_text(settings, "timeout", DEFAULT_TIMEOUT), &cell->target.timeout);
	cell->target.label = cell->label;
	cell->target.mkfs = settings_words(settings, "mkfs");
	cell->wrap = wrap_of(cell);
	guest_resolve(plan, cell);
	if (environment_add(cell_home(plan, cell), settings, &cell->target.user_environment,
			    fault) ||
	    description_resolve(cell, fault) || resolve_target(plan, cell, fault) ||
	    drive_resolve(plan, cell, fault))
		return -1;
	resolve_hooks(plan, cell);
	for (size_t i = 0; i < settings->count; i++)
		if (is_one_of(settings->item[i].key->name, "sysctl sysfs") &&
		    add_tunables(cell, &settings->item[i], fault))
			return -1;
	return resolve_hosts(cell, fault);
}
