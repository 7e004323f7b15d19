/* What tests share: a fresh folder, a shell, loop mounts and JSON look-ups. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <criterion/criterion.h>
#include <json.h>
#include <stdint.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))

/* For find: passes over the file that marks a root where nothing else can. */
#define NO_TOKEN "! -name '.fiotree-*'"
/* Shell text that waits until the command passes, and fails after a minute or more. */
#define AWAIT(command) "for _ in $(seq 6000); do " command " && break; sleep 0.01; done; " command

/*
 * A suite whose tests each start in an empty folder of their own. Commands find the built
 * programs and engines by name, the checkout as $TOP, the build folder as $BUILD and fio as $FIO.
 * As root, each test also has a private mount namespace, so its mounts die with it.
 */
#define SCRATCH_SUITE(name) TestSuite(name, .init = scratch_enter, .fini = scratch_leave)
void scratch_enter(void);
void scratch_leave(void);

/* The texts below live until the test's process ends. */
struct outcome {
	int status; /* 128 + N after signal N */
	char *out;
	char *err;
};

struct outcome sh(const char *format, ...) PRINTF_LIKE(1);
/* Asserts status 0; returns stdout without its last newline. */
char *sh_ok(const char *format, ...) PRINTF_LIKE(1);
int64_t sh_number(const char *format, ...) PRINTF_LIKE(1);
void write_file(const char *path, const char *text);
void assert_contains(const char *text, const char *part);

/* Skips the test with the reason; with CI=true it fails instead. */
void skip_unless(bool condition, const char *reason);
void need_root(void);
/*
 * Waits until no other test of the suite runs, and keeps it so. For a test that syncs all of the
 * machine's filesystems, as settling on FUSE does: others count on data that is not yet written.
 */
void run_alone(void);
/* Makes a filesystem in a new image and mounts it on a new folder; skips without root. */
void mount_image(const char *folder, const char *mkfs, const char *size, const char *options);

/* Parses from the first brace or bracket that starts a line. */
struct json_object *parse_json(const char *text);
struct json_object *read_json(const char *path);
/* The value at a JSON pointer such as "/jobs/0/error": asserts that it exists; null is NULL. */
struct json_object *json_at(struct json_object *root, const char *pointer);
int64_t json_int(struct json_object *root, const char *pointer);

#endif
