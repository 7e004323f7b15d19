/* What fio looks up in an engine's library. Compiled once for each WORKLOAD. */
#include "engines/adapter/adapter.h"

#define JOIN(a, b) a##b
#define WORKLOAD_NAMED(name) JOIN(workload_, name)
#define TEXT(name) #name
#define ENGINE_NAMED(name) "fiotree-" TEXT(name)

const struct workload *const this_workload = &WORKLOAD_NAMED(WORKLOAD);

__attribute__((visibility("default"))) void get_ioengine(struct ioengine_ops **ops);

/* fio's structures change between releases that share an interface version. */
void get_ioengine(struct ioengine_ops **ops)
{
	if (strcmp(fio_version_string, BUILT_FOR_FIO) != 0) {
		log_err("%s: built for %s, but this is %s. Rebuild it with: make FIO=/path/to/fio "
			"FIO_SRC=/path/to/its/source\n",
			ENGINE_NAMED(WORKLOAD), BUILT_FOR_FIO, fio_version_string);
		*ops = NULL;
		return;
	}
	skip_cpu_clock();
	declare_options();
	engine_ops.name = ENGINE_NAMED(WORKLOAD);
	*ops = &engine_ops;
}

#ifdef BUILT_INTO_FIO
/* fio looks among its own engines first, so the library's name keeps job files as they are. */
static void fio_init join_fio(void)
{
	declare_options();
	engine_ops.name = "lib" ENGINE_NAMED(WORKLOAD) ".so";
	register_ioengine(&engine_ops);
}
#endif
