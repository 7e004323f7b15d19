/* The way from power-on to a root shell, on the serial console of an image that knows nothing of
 * us.
 */
#include <errno.h>
#include <string.h>

#include "plugins/matrix/guest/console.h"
#include "plugins/matrix/guest/machine.h"

#define PAUSE_MS 150
#define ECHO_MS 1000
#define BOOT_SECONDS 900
/* Any shell takes this, csh too. */
#define START_AGENT                                \
	"sh -c 'for X in /dev/vtbd1 /dev/vdb; do " \
	"[ -e $X ] && eval \"$(dd if=$X bs=64k count=1)\"; done'\r"

/*
 * Each is answered once. FreeBSD's loader draws only on the screen, so the boot block before it is
 * stopped at its spinner, and told to use the serial line. In single-user mode no daemon disturbs
 * the work.
 */
static const struct {
	const char *prompt;
	bool ends_text; /* or else it may stand anywhere */
	const char *answer;
} dialogue[] = {
	{ "Hard Disk...\n-\\|", false, " " },
	{ "FreeBSD/x86 boot\nDefault", false, "-hs\r" },
	{ "Autoboot in", false, "\r\r\r" }, /* The firmware may take one for itself. */
	{ "RETURN for /bin/sh:", true, "\r" },
	{ "login:", true, "root\r" },
	{ "assword:", true, NULL },
	{ "# ", true, START_AGENT },
};

static bool shows(const struct qemu *qemu, size_t row)
{
	const char *prompt = dialogue[row].prompt;
	size_t end = qemu->size;

	if (!dialogue[row].ends_text)
		return strstr(qemu->text, prompt);
	while (end && qemu->text[end - 1] == ' ' && prompt[strlen(prompt) - 1] != ' ')
		end--;
	return end >= strlen(prompt) && starts_with(qemu->text + end - strlen(prompt), prompt);
}

/* Firmware drops keys that come faster than it reads them, so each waits for its echo. */
static int type(struct qemu *qemu, const char *keys, struct fault *fault)
{
	for (; *keys; keys++) {
		int next = qemu_write(qemu, keys, 1, fault);

		while (keys[1] && next >= 0 && next < QEMU_IDLE && next != *keys)
			next = qemu_read(qemu, ECHO_MS, fault);
		if (next < 0)
			return -1;
	}
	return 0;
}

int machine_reach_shell(struct qemu *qemu, struct fault *fault)
{
	bool is_answered[COUNT_OF(dialogue)] = { 0 };
	size_t answered_at = 0;

	while (!is_answered[COUNT_OF(dialogue) - 1]) {
		const int next = qemu_read(qemu, PAUSE_MS, fault);

		if (next < 0)
			return -1;
		if (next == QEMU_ENDED || (next == QEMU_IDLE && console_crash(qemu->text)))
			return fault_set(fault, EIO, "the guest stopped before it offered a shell");
		if (next != QEMU_IDLE && qemu->elapsed < BOOT_SECONDS)
			qemu->silent = 0;
		if (next == QEMU_IDLE && strstr(qemu->text, "No bootable device"))
			return fault_set(fault, ENOEXEC, "the image has no boot loader for a BIOS");
		for (size_t row = 0;
		     row < COUNT_OF(dialogue) && next == QEMU_IDLE && qemu->size != answered_at;
		     row++) {
			if (is_answered[row] || !shows(qemu, row))
				continue;
			if (!dialogue[row].answer)
				return fault_set(
					fault, EACCES,
					"the guest asks for root's password; it must have none");
			if (type(qemu, dialogue[row].answer, fault))
				return -1;
			is_answered[row] = true;
			answered_at = qemu->size;
		}
	}
	return 0;
}
