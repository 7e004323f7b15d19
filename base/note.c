#include "base/note.h"

#include <errno.h>
#include <stdio.h>

#include "base/json.h"

void note_put(struct json_object *object, const char *name, struct side_note note)
{
	char key[64];

	snprintf(key, sizeof(key), "%s_note", name);
	json_put_text(object, key, note.text);
	snprintf(key, sizeof(key), "%s_reason", name);
	json_put_text(object, key, note.reason);
}

struct side_note note_of_fault(const struct fault *fault)
{
	switch (fault->code) {
	case 0:
		return (struct side_note){ 0 };
	case ECANCELED:
		return (struct side_note){ "not_requested", fault->text };
	case ENOTBLK:
		return (struct side_note){ "no_block_device", fault->text };
	case EACCES:
	case EPERM:
		return (struct side_note){ "no_permission", fault->text };
	case ENOTSUP:
	case ENOSYS:
		return (struct side_note){ "unsupported", fault->text };
	default:
		return (struct side_note){ "failed", fault->text };
	}
}
