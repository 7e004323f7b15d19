/* A generated C project that `make` builds at any size. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/random.h"
#include "core/sources/profile.h"

#define FILES_PER_MODULE 20
#define FUNCTIONS_PER_FILE 4

static const struct {
	const char *name, *text;
} top_files[] = {
	{ "Makefile", "OBJECTS := $(patsubst %.c,%.o,$(wildcard *.c */*.c))\n"
		      "program: libproject.a\n"
		      "\t$(CC) -o $@ -Wl,--whole-archive $< -Wl,--no-whole-archive\n"
		      "libproject.a: $(OBJECTS)\n"
		      "\t$(AR) rcs $@ $^\n"
		      "%.o: %.c project.h\n"
		      "\t$(CC) -O1 -I. -MMD -save-temps=obj -c -o $@ $<\n" },
	{ "project.h", "#include <stdint.h>\n#include <stdio.h>\n#include <string.h>\n" },
	{ "main.c",
	  "#include \"project.h\"\n\nint main(void)\n{\n\treturn puts(\"built\") < 0;\n}\n" },
};

static int write_unit(const struct slot *slot, struct buffer *text)
{
	int result = buffer_printf(text, "#include \"project.h\"\n");

	for (int i = 0; !result && i < FUNCTIONS_PER_FILE; i++)
		result = buffer_printf(text,
				       "\nuint64_t hash_%" PRIu64 "_%d(const char *text)\n{\n"
				       "\tuint64_t hash = strlen(text);\n\n"
				       "\twhile (*text)\n"
				       "\t\thash = (hash ^ (uint8_t)*text++) * %" PRIu64 "u;\n"
				       "\treturn hash;\n}\n",
				       slot->serial, i, random_next(slot->random) | 1);
	return result;
}

int choose_cproject(const struct slot *slot, struct profile_entry *choice)
{
	choice->mode = S_IFREG | 0644;
	if (slot->depth > 1) {
		snprintf(choice->name, sizeof(choice->name), "unit%" PRIu64 ".c", slot->serial);
		return write_unit(slot, &choice->text);
	}
	if (slot->index < sizeof(top_files) / sizeof(*top_files)) {
		snprintf(choice->name, sizeof(choice->name), "%s", top_files[slot->index].name);
		return buffer_printf(&choice->text, "%s", top_files[slot->index].text);
	}
	snprintf(choice->name, sizeof(choice->name), "module%" PRIu64, slot->index);
	choice->mode = S_IFDIR | 0755;
	choice->children = FILES_PER_MODULE;
	return 0;
}
