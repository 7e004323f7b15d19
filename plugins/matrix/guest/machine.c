#include "plugins/matrix/guest/machine.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "core/side/host_clock.h"
#include "plugins/matrix/guest/console.h"
#include "plugins/matrix/guest/exchange.h"
#include "plugins/matrix/guest/kernel.h"

/* The agent's answers. */
#define DONE '\002'
#define FAILED '\003'

const char *machine_disk_path(const struct guest *guest, size_t index)
{
	const char *first = guest->kernel->first_disk;
	const int stem = (int)strlen(first) - 1;

	return first[stem] == '1' ? pool_printf("%.*s%zu", stem, first, index + 2)
				  : pool_printf("%.*s%c", stem, first, (char)('c' + index));
}

/* A kernel that has panicked may wait for a key, so a pause after a crash is the end. */
static int next_byte(struct qemu *qemu, struct fault *fault)
{
	const int next = qemu_read(qemu, 1000, fault);

	if (next == QEMU_ENDED || (next == QEMU_IDLE && console_crash(qemu->text)))
		return fault_set(fault, EIO, "the guest stopped early");
	return next;
}

static int serve_clock(struct qemu *qemu, const struct errand *errand, struct fault *fault)
{
	const uint64_t host_ns = now_ns();
	const char *digits;
	int next;

	while ((next = next_byte(qemu, fault)) != '\n')
		if (next < 0)
			return -1;
	if (qemu->size <= HOST_CLOCK_DIGITS)
		return fault_set(fault, EIO, "the guest's clock was not readable");
	digits = qemu->text + qemu->size - 1 - HOST_CLOCK_DIGITS;
	if (strspn(digits, "0123456789") != HOST_CLOCK_DIGITS)
		return fault_set(fault, EIO, "the guest's clock was not readable");
	if (errand->on_clock &&
	    errand->on_clock(errand->context, strtoull(digits, NULL, 10), host_ns, fault))
		return -1;
	qemu->size -= HOST_CLOCK_DIGITS + 1;
	qemu->text[qemu->size] = '\0';
	return qemu_write(qemu, "\n", 1, fault);
}

static int await_answer(struct machine *machine, const struct errand *errand, const char *label,
			double timeout, struct fault *fault)
{
	struct qemu *qemu = &machine->qemu;
	const double deadline = qemu->elapsed + timeout;
	struct fault cause = { 0 };
	int next = 0;

	while (!cause.code && next != DONE && next != FAILED) {
		next = next_byte(qemu, &cause);
		if (next == HOST_CLOCK_MARK)
			serve_clock(qemu, errand, &cause);
		if (timeout > 0 && qemu->elapsed > deadline)
			fault_set(&cause, ETIMEDOUT, "%s timed out after %g s", label, timeout);
	}
	machine->is_broken = cause.code || console_crash(qemu->text);
	if (next == FAILED)
		fault_set(&cause, EIO, "the guest could not copy the files of %s", label);
	return console_blame(qemu->text, &cause, fault);
}

static struct words arguments(const struct machine *machine, const struct words *disks)
{
	const struct kernel *kernel = machine->guest->kernel;
	struct words argv = qemu_arguments(machine->guest);

	/* The firmware then shows a boot loader's screen on the serial line. */
	qemu_add(&argv, "-machine", "graphics=off");
	qemu_add_drive(&argv, kernel->image, pool_printf("format=%s,snapshot=on", kernel->format),
		       ",bootindex=1");
	qemu_add_drive(&argv, path_of_descriptor(machine->exchange),
		       "format=raw,cache=unsafe,file.locking=off", "");
	for (size_t i = 0; i < disks->count; i++)
		qemu_add_disk(&argv, disks->item[i]);
	/* The host's drives must get the requests as the guest makes them. */
	qemu_add(&argv, "-global", "virtio-blk-device.request-merging=off");
	return argv;
}

int machine_boot(struct machine **booted, const struct guest *guest, const struct words *disks,
		 double timeout, struct fault *fault)
{
	struct machine *machine = *booted = must(calloc(1, sizeof(*machine)));
	struct fault cause = { 0 };
	struct words argv;

	machine->guest = guest;
	machine->is_broken = true;
	machine->qemu.console = -1;
	machine->qemu.silence = guest_silence(timeout);
	machine->exchange = exchange_open(fault);
	if (machine->exchange < 0 || kernel_check_unchanged(guest->kernel, fault))
		return -1;
	argv = arguments(machine, disks);
	if (qemu_start(&machine->qemu, &argv, &cause) ||
	    machine_reach_shell(&machine->qemu, &cause))
		return console_blame(machine->qemu.text, &cause, fault);
	return await_answer(machine, &(struct errand){ 0 }, "its start", 0, fault);
}

static int ask(struct machine *machine, const struct errand *errand, const char *script,
	       const struct words *files, const struct command *command, struct fault *fault)
{
	const int64_t blocks = exchange_send(machine->exchange, script, files, fault);
	const char *line = pool_printf("%" PRId64 "\n", blocks);

	if (blocks < 0 || qemu_write(&machine->qemu, line, strlen(line), fault))
		return -1;
	return await_answer(machine, errand, command->label ? command->label : *command->argv.item,
			    command->timeout, fault);
}

/* A tar file holds no "..". */
static void add_host_files(struct words *files, const struct words *paths)
{
	for (size_t i = 0; i < paths->count; i++) {
		char *real = strstr(paths->item[i], "..") ? realpath(paths->item[i], NULL) : NULL;

		words_add(files, paths->item[i]);
		words_add(files, pool_printf("host%s", real ? real : paths->item[i]));
		free(real);
	}
}

static void add_quoted(struct words *line, const struct words *words)
{
	for (size_t i = 0; i < words->count; i++)
		words_add(line, shell_word(words->item[i]));
}

/* The command inherits the console, on which an engine tells when its clock starts and stops. */
static const char *script_of(const struct machine *machine, const struct errand *errand)
{
	const struct command *command = errand->command;
	const char *fio = machine->guest->kernel->fio;
	struct words line = words_split("env " HOST_CLOCK_VARIABLE "=3", "");

	add_quoted(&line, &command->environment);
	add_quoted(&line, &command->argv);
	return pool_printf(
		"PATH=%s:$PATH\n"
		"%s || exit\n"
		"mkdir -p " GUEST_WORK_FOLDER "\n"
		"(cd %s 2>/dev/null || exit %d; exec %s) 3<&0 </dev/null >/tmp/out 2>/tmp/err\n"
		"echo $? >/tmp/status\n"
		"reply /tmp status out err work && rm -rf work\n",
		fio ? shell_word(pool_printf(GUEST_HOST_FILES "%s", path_folder(fio))) : "/bin",
		errand->before ? errand->before : ":",
		shell_word(command->folder ? command->folder : GUEST_WORK_FOLDER), CANNOT_START,
		words_join(&line, " "));
}

int machine_run(struct machine *machine, const struct errand *errand, struct fault *fault)
{
	struct command *command = errand->command;
	struct running_program outputs;
	struct words files = { 0 };

	if (!machine->has_files)
		add_host_files(&files, &machine->guest->settings.files);
	machine->has_files = true;
	add_host_files(&files, &errand->files);
	for (size_t i = 0; i < errand->work_files.count; i++) {
		words_add(&files, path_from(errand->work, errand->work_files.item[i]));
		words_add(&files, path_from("work", errand->work_files.item[i]));
	}
	command->status = -1;
	if (!command_open_outputs(command, &outputs, fault) &&
	    !ask(machine, errand, script_of(machine, errand), &files, command, fault))
		exchange_receive(machine->exchange, errand->work, command, &outputs, fault);
	return command_judge(command, &outputs, fault);
}

int machine_fetch(struct machine *machine, const struct words *names, const char *folder,
		  double timeout, struct fault *fault)
{
	const struct command reading = { .label = "the trees", .timeout = timeout };
	struct words line = words_split("reply " GUEST_MOUNT_POINT, "");

	add_quoted(&line, names);
	if (ask(machine, &(struct errand){ 0 }, words_join(&line, " "), &(struct words){ 0 },
		&reading, fault))
		return -1;
	return archive_extract_into(path_of_descriptor(machine->exchange), folder, fault);
}

const char *machine_stop(struct machine *machine, struct fault *fault)
{
	const char *console = pool_printf("%s", machine->qemu.text);

	qemu_stop(&machine->qemu, fault);
	if (machine->exchange >= 0)
		close(machine->exchange);
	free(machine);
	return console;
}
