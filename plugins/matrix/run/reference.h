/* Fixed work, timed beside each sample. Between two runs it shows how the machine drifted. */
#ifndef PLUGINS_MATRIX_RUN_REFERENCE_H
#define PLUGINS_MATRIX_RUN_REFERENCE_H

struct json_object;

/*
 * The `reference` of sample.json; a part that could not be measured is null. `image_dir` is NULL
 * where the storage is under test, and so cannot be a reference.
 */
struct json_object *reference_measure(const char *image_dir);

#endif
