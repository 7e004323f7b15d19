#include "plugins/matrix/guest/console.h"

#include <errno.h>
#include <string.h>

#include "base/words.h"

#define LAST_LINES 12
#define LAST_BYTES 560
#define LINE_BYTES 160

/* Without its time. */
static const char *message_of(const char *line)
{
	const size_t stamp = *line == '[' ? 1 + strspn(line + 1, " 0123456789.") : 0;

	if (stamp && line[stamp] == ']')
		line += stamp + 1;
	return pool_printf("%.*s", LINE_BYTES, line + strspn(line, " "));
}

/* `marks` are separated by bars. */
static const char *first_line_with(const char *console, const char *marks)
{
	const struct words each = words_split(marks, "|");
	const char *first = NULL;

	for (size_t i = 0; i < each.count; i++) {
		const char *found = strstr(console, each.item[i]);

		if (found && (!first || found < first))
			first = found;
	}
	if (!first)
		return NULL;
	while (first > console && first[-1] != '\n')
		first--;
	return message_of(pool_printf("%.*s", (int)strcspn(first, "\n"), first));
}

const char *console_crash(const char *console)
{
	return first_line_with(console, "Kernel panic - |Oops: |kernel BUG at |"
					"BUG: kernel NULL pointer|BUG: unable to handle|"
					"general protection fault|panic: ");
}

const char *console_warning(const char *console)
{
	return first_line_with(console, "WARNING: CPU|] WARNING: |BUG: |blocked for more than|"
					"detected stall|Out of memory: ");
}

const char *console_last_lines(const char *console)
{
	const struct words lines = words_split(console, "\n");
	const char *text = "";

	for (size_t i = lines.count; i-- && lines.count - i <= LAST_LINES;) {
		const char *more =
			pool_printf("%s%s%s", message_of(lines.item[i]), *text ? " | " : "", text);

		if (strlen(more) > LAST_BYTES)
			break;
		text = more;
	}
	return text;
}

int console_blame(const char *console, const struct fault *cause, struct fault *fault)
{
	const char *crash = console_crash(console), *lines = console_last_lines(console);

	lines = *lines ? pool_printf("the console's last lines: %s", lines)
		       : "its console is empty";
	if (cause->code == EINTR)
		return fault_set(fault, EINTR, "interrupted");
	if (crash)
		return fault_set(fault, EIO, "the guest's kernel crashed: %s; %s", crash, lines);
	return cause->code ? fault_set(fault, cause->code, "%s; %s", cause->text, lines) : 0;
}
