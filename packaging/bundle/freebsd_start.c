/* zig's start-up code calls a function that only the C library of FreeBSD 14.0 and later has. */
#include <stdint.h>
#include <stdlib.h>

typedef int main_fn(int, char **, char **);

/* The loader has set `environ` and run the constructors, as it does for any dynamic program.
 * NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
void __libc_start1(int argc, char **argv, char **env, void (*run_destructors)(void), main_fn *run);

void __libc_start1(int argc, char **argv, char **env, void (*run_destructors)(void), main_fn *run)
{
	if (atexit(run_destructors))
		abort();
	exit(run(argc, argv, env));
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

/* zig leaves this note out, and the kernel would then keep the ways of its oldest releases. */
__attribute__((used, section(".note.tag"), aligned(4))) static const struct {
	int32_t name_size, value_size, type;
	char name[8];
	int32_t release;
} built_for = { 8, 4, 1, "FreeBSD", 1301000 };
