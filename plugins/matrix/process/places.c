#include "plugins/matrix/process/places.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

/* A build folder can lie a few levels down in its checkout. */
static const char *find_jobs(const char *prefix)
{
	const char *installed = pool_printf("%s/share/fiotree/jobs", prefix), *top = prefix;

	if (!access(installed, X_OK))
		return installed;
	for (int level = 0; level < 3; level++) {
		top = path_folder(top);
		if (!access(pool_printf("%s/plugins/matrix", top), X_OK))
			return pool_printf("%s/jobs", top);
	}
	return installed;
}

int places_find(struct program_paths *places, struct fault *fault)
{
	char path[PATH_MAX];
	const char *prefix;

	if (!getcwd(path, sizeof(path)))
		return fault_errno(fault, "cannot find the current folder");
	places->current = pool_printf("%s", path);
	if (!realpath("/proc/self/exe", path))
		return fault_errno(fault, "cannot find this program's own path");
	places->programs = path_folder(path);
	prefix = path_folder(places->programs);
	places->engines = pool_printf("%s/lib", prefix);
	places->jobs = find_jobs(prefix);
	return 0;
}
