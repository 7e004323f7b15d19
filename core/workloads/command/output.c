#include "core/workloads/command/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/utf8.h"
#include "core/os/os.h"

#define PART OUTPUT_PART_BYTES
#define LINES_SHOWN 5
#define SEPARATOR " | "

ssize_t output_read(struct command_output *output, int fd)
{
	const size_t at = output->size % PART;
	const ssize_t got =
		read(fd, (output->size < PART ? output->head : output->tail) + at, PART - at);

	output->size += (uint64_t)MAX(got, 0);
	return got;
}

/* Works backwards from the end of `text`. A progress meter's \r ends a line too. */
void output_last_lines(const struct command_output *output, uint64_t from, char *text, size_t size)
{
	const size_t gap = strlen(SEPARATOR);
	char *const end = text + size - 1, *start = end;
	unsigned lines = 1;
	int after = '\n';

	*end = '\0';
	for (uint64_t at = output->size;
	     at > from && output->size - at < PART && start > text + gap; at--) {
		const char byte = (at <= PART ? output->head : output->tail)[(at - 1) % PART];

		if (byte == '\n' || byte == '\r' || !byte) {
			after = '\n';
			continue;
		}
		if (after == '\n' && start < end) {
			if (lines++ == LINES_SHOWN)
				break;
			for (size_t i = gap; i--;)
				*--start = SEPARATOR[i];
		}
		*--start = byte;
		if ((unsigned char)byte < ' ' || byte == 0x7f)
			*start = byte == '\t' ? ' ' : '?';
		after = 0;
	}
	memmove(text, start, (size_t)(end - start) + 1);
	utf8_repair(text);
}

int output_save(const struct command_output *output, int fd)
{
	const size_t head = (size_t)MIN(output->size, PART), at = output->size % PART;
	const uint64_t rest = output->size - head;

	if (os_write_all(fd, output->head, head))
		return -1;
	if (rest > PART && dprintf(fd, "\n[%" PRIu64 " bytes left out]\n", rest - PART) < 0)
		return -1;
	if (rest >= PART && os_write_all(fd, output->tail + at, PART - at))
		return -1;
	return rest ? os_write_all(fd, output->tail, at) : 0;
}
