/* Runs one sample from its written specification, as a guest does. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "plugins/matrix/process/process.h"
#include "plugins/matrix/sample/sample.h"
#include "plugins/matrix/target/namespace.h"

int sample_run_alone(char *const *arguments, struct fault *fault)
{
	struct guard *guard = pool_alloc(sizeof(*guard));
	struct sample_spec spec;
	char folders[2][PATH_MAX];

	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		if (!arguments[i])
			return fault_set(fault, EINVAL,
					 "--sample takes SPEC_FOLDER OUTPUT_FOLDER [DEVICE]...");
		if (!realpath(arguments[i], folders[i]))
			return fault_errno(fault, "cannot open %s", arguments[i]);
	}
	for (char *const *device = arguments + COUNT_OF(folders); *device; device++)
		words_add(&guard->erase, *device);
	guard->is_patient = true;
	if (spec_read(folders[0], &spec, fault) || catch_interrupts(fault) ||
	    (spec.target.kind->mounts && namespace_enter(fault)))
		return -1;
	return sample_run(&spec, guard, folders[1], fault);
}
