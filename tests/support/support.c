#include "tests/support/support.h"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *scratch;
static bool may_mount;
static int suite_lock;

/* Keeps what tests are handed reachable, so that the leak checker sees only the product's. */
static void *keep(void *pointer)
{
	static void **kept;
	static size_t count;
	void **grown = realloc(kept, (count + 1) * sizeof(*kept));

	if (!grown)
		abort();
	kept = grown;
	return kept[count++] = pointer;
}

static void prepend_to_variable(const char *name, const char *folder)
{
	const char *old = getenv(name);
	char *joined;

	cr_assert(asprintf(&joined, "%s%s%s", folder, old ? ":" : "", old ? old : "") > 0);
	cr_assert(setenv(name, joined, 1) == 0);
	free(joined);
}

void scratch_enter(void)
{
	const char *base = getenv("TMPDIR");

	suite_lock = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
	cr_assert(suite_lock >= 0 && flock(suite_lock, LOCK_SH) == 0);
	cr_assert(asprintf(&scratch, "%s/fiotree-test-XXXXXX", base ? base : "/var/tmp") > 0);
	cr_assert(mkdtemp(scratch) && chmod(scratch, 0755) == 0 && chdir(scratch) == 0);
	prepend_to_variable("PATH", TEST_BUILD "/bin:/usr/sbin:/sbin");
	prepend_to_variable("LD_LIBRARY_PATH", TEST_BUILD "/lib");
	cr_assert(!setenv("TOP", TEST_TOP, 1) && !setenv("BUILD", TEST_BUILD, 1) &&
		  !setenv("FIO", "fio", 0));
	may_mount = !unshare(CLONE_NEWNS) && !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL);
}

void scratch_leave(void)
{
	cr_assert(chdir("/") == 0);
	sh("findmnt -rno TARGET | grep -F '%s/' | sort -r | xargs -r umount -l;"
	   "find '%s' -xdev -type d ! -perm -700 -execdir chmod u+rwx {} ';';"
	   "rm -rf --one-file-system '%s'",
	   scratch, scratch, scratch);
}

static char *read_and_close(int fd)
{
	struct stat status;
	char *text;

	cr_assert(fstat(fd, &status) == 0);
	text = keep(calloc(1, (size_t)status.st_size + 1));
	cr_assert(text && pread(fd, text, (size_t)status.st_size, 0) == status.st_size);
	cr_assert(close(fd) == 0);
	return text;
}

static __attribute__((format(printf, 2, 0))) struct outcome run(bool must_pass, const char *format,
								va_list values)
{
	int out = memfd_create("out", MFD_CLOEXEC), err = memfd_create("err", MFD_CLOEXEC), status;
	char *argv[] = { "bash", "-o", "pipefail", "-c", NULL, NULL };
	posix_spawn_file_actions_t actions;
	struct outcome outcome;
	pid_t child;

	cr_assert(out >= 0 && err >= 0 && vasprintf(&argv[4], format, values) >= 0);
	cr_assert(!posix_spawn_file_actions_init(&actions) &&
		  !posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0) &&
		  !posix_spawn_file_actions_adddup2(&actions, out, 1) &&
		  !posix_spawn_file_actions_adddup2(&actions, err, 2));
	cr_assert(posix_spawnp(&child, argv[0], &actions, NULL, argv, environ) == 0);
	cr_assert(waitpid(child, &status, 0) == child);
	posix_spawn_file_actions_destroy(&actions);
	outcome.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	outcome.out = read_and_close(out);
	outcome.err = read_and_close(err);
	cr_assert(!must_pass || !outcome.status, "%s\nstatus %d\n%.2000s\n%.2000s", argv[4],
		  outcome.status, outcome.err, outcome.out);
	free(argv[4]);
	return outcome;
}

struct outcome sh(const char *format, ...)
{
	struct outcome outcome;
	va_list values;

	va_start(values, format);
	outcome = run(false, format, values);
	va_end(values);
	return outcome;
}

char *sh_ok(const char *format, ...)
{
	va_list values;
	size_t length;
	char *out;

	va_start(values, format);
	out = run(true, format, values).out;
	va_end(values);
	length = strlen(out);
	if (length && out[length - 1] == '\n')
		out[length - 1] = '\0';
	return out;
}

int64_t sh_number(const char *format, ...)
{
	va_list values;
	char *out, *end;
	int64_t number;

	va_start(values, format);
	out = run(true, format, values).out;
	va_end(values);
	number = strtoll(out, &end, 10);
	cr_assert(end != out, "not a number: %s", out);
	return number;
}

void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0, "cannot write %s", path);
}

void assert_contains(const char *text, const char *part)
{
	cr_assert(text && strstr(text, part), "no \"%s\" in:\n%.4000s", part, text ? text : "");
}

void skip_unless(bool condition, const char *reason)
{
	const char *ci = getenv("CI");

	if (condition)
		return;
	cr_assert(!ci || strcmp(ci, "true") != 0, "CI may not skip: %s", reason);
	cr_skip_test("%s", reason);
}

void need_root(void)
{
	skip_unless(may_mount, "needs root, to mount");
}

void run_alone(void)
{
	cr_assert(flock(suite_lock, LOCK_EX) == 0);
}

void mount_image(const char *folder, const char *mkfs, const char *size, const char *options)
{
	need_root();
	sh_ok("m='%s'; mkdir $m && truncate -s %s $m.img && %s $m.img && mount -o loop,%s $m.img $m",
	      folder, size, mkfs, options);
}

struct json_object *parse_json(const char *text)
{
	const char *line = text;
	struct json_object *root;

	while (*line && *line != '{' && *line != '[') {
		line = strchrnul(line, '\n');
		line += *line == '\n';
	}
	root = json_tokener_parse(line);
	cr_assert(root, "not JSON:\n%.2000s", text);
	return keep(root);
}

struct json_object *read_json(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	cr_assert(fd >= 0, "cannot open %s", path);
	return parse_json(read_and_close(fd));
}

struct json_object *json_at(struct json_object *root, const char *pointer)
{
	struct json_object *value = NULL;

	cr_assert(json_pointer_get(root, pointer, &value) == 0, "no %s in %.2000s", pointer,
		  json_object_to_json_string(root));
	return value;
}

int64_t json_int(struct json_object *root, const char *pointer)
{
	struct json_object *value = json_at(root, pointer);

	cr_assert(json_object_is_type(value, json_type_int), "%s is not a whole number", pointer);
	return json_object_get_int64(value);
}
