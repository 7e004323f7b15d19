/* Why a figure is missing or in doubt: a code for programs, and a sentence for people. */
#ifndef BASE_NOTE_H
#define BASE_NOTE_H

#include "base/fault.h"

struct json_object;

/* Both are NULL where there is nothing to say. */
struct side_note {
	const char *reason, *text;
};

/* Adds NAME_note and NAME_reason. */
void note_put(struct json_object *object, const char *name, struct side_note note);
/* The note for a figure that this fault kept from being measured. The fault's code is the reason.
 */
struct side_note note_of_fault(const struct fault *fault);

#endif
