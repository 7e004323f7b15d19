#include "results/read/formats.h"

#include <math.h>

#include "results/read/file.h"

bool reads_format(struct json_object *object, int newest)
{
	double format = number_at(object, "format");

	return format >= 1 && format <= newest && format == floor(format);
}

struct json_object *load_versioned(struct reader *reader, struct arena *scratch, const char *path,
				   int newest)
{
	const char *error;
	struct json_object *object = load_object(scratch, path, &error);
	double format = number_at(object, "format");

	if (reads_format(object, newest))
		return object;
	if (!object)
		read_error(reader, path, "%s", error);
	else if (format > newest)
		read_error(reader, path,
			   "format %g is newer than format %d, the last that "
			   "fiotree " FIOTREE_VERSION " reads; use a later release",
			   format, newest);
	else
		read_error(reader, path, "not fiotree's: it has no valid \"format\"");
	json_object_put(object);
	return NULL;
}
