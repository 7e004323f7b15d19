/* Any command, run by `sh -c` inside the tree. Its operations are its lines in $FIOTREE_DONE. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/changes/reserved.h"
#include "core/os/os.h"
#include "core/workloads/command/done.h"
#include "core/workloads/command/output.h"
#include "core/workloads/command/shell.h"
#include "core/workloads/script.h"
#include "core/workloads/workload.h"

#define TAR_VARIABLE "FIOTREE_TAR"
#define FROM_VARIABLE "FIOTREE_FROM"
#define POLL_MS 100
#define SHORT_POLL_MS 1
#define SHOWN_BYTES 200
/* After a read of fewer bytes, output may gather for a moment, so that printing stays cheap. */
#define SMALL_OUTPUT_BYTES 4096

struct command_run {
	char *script;
	struct shell shell;
	struct done_file done;
	int tar;
	struct buffer variables; /* NAME=VALUE, each with its NUL */
	char **environment;
	struct command_output output;
	uint64_t output_start; /* of the script that runs now */
	uint64_t output_rests_until_ns;
	bool has_ended;
};

static const char *script_option(const struct config *config)
{
	return config->tree.script ? config->tree.script : config->tree.command;
}

static bool mentions(const struct config *config, const char *variable)
{
	return (script_option(config) && strstr(script_option(config), variable)) ||
	       (config->tree.prepare_script && strstr(config->tree.prepare_script, variable));
}

static char *decoded(const char *text)
{
	char *copy = must(strdup(text));

	script_decode(copy);
	return copy;
}

static void add_variable(struct command_run *self, const char *prefix, const char *rest)
{
	if (buffer_printf(&self->variables, "%s%s%c", prefix, rest, '\0'))
		must(NULL);
}

static void add_variables(const struct task *task, struct command_run *self)
{
	char *words = must(strdup(task->config->tree.env ? task->config->tree.env : "")), *rest;

	for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
		if (script_decode(word))
			add_variable(self, word, "");
	free(words);
	if (task->from_name)
		add_variable(self, FROM_VARIABLE "=../", task->from_name);
	if (self->tar >= 0)
		add_variable(self, TAR_VARIABLE "=", "/dev/fd/3");
	add_variable(self, DONE_VARIABLE "=", "/dev/null");
}

/* fio's own environment, in which each of `variables` replaces any earlier one of its name. */
static void make_environment(struct command_run *self)
{
	char *const end = self->variables.bytes + self->variables.size;
	size_t count = 0;

	while (environ[count])
		count++;
	free(self->environment);
	self->environment = must(calloc(count + self->variables.size, sizeof(*environ)));
	memcpy(self->environment, environ, count * sizeof(*environ));
	for (char *added = self->variables.bytes; added < end; added += strlen(added) + 1) {
		size_t i = 0;

		while (i < count &&
		       strncmp(self->environment[i], added, strcspn(added, "=") + 1) != 0)
			i++;
		self->environment[i] = added;
		count += i == count;
	}
}

/* Unless each open starts at the beginning, a second reader would find an empty archive. */
static bool can_be_reopened(int fd)
{
	char path[32];
	bool is_apart;
	int copy;

	snprintf(path, sizeof(path), "/dev/fd/%d", fd);
	copy = open(path, O_RDONLY | O_CLOEXEC);
	if (copy < 0)
		return false;
	is_apart = lseek(copy, 1, SEEK_SET) == 1 && !lseek(fd, 0, SEEK_CUR);
	close(copy);
	return is_apart;
}

static int make_tar(struct task *task, struct command_run *self)
{
	struct source_options reading;
	struct writer_options unused;

	if (task_options(task, 0, &reading, &unused))
		return -1;
	reading.calls = NULL;
	self->tar = source_to_tar(config_source(task->config), &reading, task->fault);
	if (self->tar >= 0 && !can_be_reopened(self->tar))
		return fault_set(
			task->fault, ENOTSUP,
			"$" TAR_VARIABLE " needs a /dev/fd that opens files anew. On "
			"FreeBSD, that takes fdescfs with nodup, and a TMPDIR that is no tmpfs");
	return self->tar < 0 ? -1 : 0;
}

static int check_origin(struct task *task)
{
	struct root from;
	int result;

	result = root_open(&from, task->directory, task->config->directory, task->from_name,
			   ROOT_ANY, task->fault);
	root_close(&from);
	return result;
}

static int open_shell(struct task *task, struct command_run *self, char *script)
{
	shell_close(&self->shell);
	free(self->script);
	self->script = script;
	self->output_start = self->output.size;
	self->has_ended = false;
	make_environment(self);
	if (shell_open(&self->shell, self->done.folder_path.bytes))
		return fault_errno(task->fault, "cannot start a shell");
	return 0;
}

static int start_script(struct task *task, struct command_run *self)
{
	if (shell_start(&self->shell, self->script, self->environment, task->root.fd, self->tar))
		return fault_errno(task->fault, "cannot run the command");
	return 0;
}

/* Takes at most as much as a pipe holds, since a process that escaped may print for ever. */
static void read_output(struct task *task, struct command_run *self)
{
	const uint64_t before = self->output.size;
	ssize_t got;

	do
		got = output_read(&self->output, self->shell.output);
	while (got > 0 && self->output.size - before < 1 << 20);
	if (got < 0 && errno != EAGAIN)
		fault_errno(task->fault, "cannot read the command's output");
	if (self->output.size - before < SMALL_OUTPUT_BYTES)
		self->output_rests_until_ns = now_ns() + SHORT_POLL_MS * 1000000ULL;
}

static int poll_timeout_ms(const struct task *task, const struct command_run *self, bool is_resting)
{
	const uint64_t now = now_ns();

	if (is_resting || self->shell.watch < 0 || (self->done.fd >= 0 && self->done.watch < 0))
		return SHORT_POLL_MS;
	if (task->deadline_ns && task->deadline_ns < now + POLL_MS * 1000000ULL)
		return task->deadline_ns > now ? (int)((task->deadline_ns - now) / 1000000) + 1 : 0;
	return POLL_MS;
}

/* Waits a moment for lines, output or the end. False once the script must be stopped. */
static bool follow_script(struct task *task, struct command_run *self)
{
	const bool is_resting = now_ns() < self->output_rests_until_ns;
	struct pollfd watches[] = { { self->done.watch, POLLIN, 0 },
				    { is_resting ? -1 : self->shell.output, POLLIN, 0 },
				    { self->shell.watch, POLLIN, 0 } };
	int ended = 0;

	if (poll(watches, COUNT_OF(watches), poll_timeout_ms(task, self, is_resting)) < 0 &&
	    errno != EINTR)
		fault_errno(task->fault, "cannot wait for the command");
	done_read(&self->done, watches[0].revents, task->fault);
	if (watches[1].revents)
		read_output(task, self);
	if ((watches[2].revents || self->shell.watch < 0) &&
	    (ended = shell_has_ended(&self->shell)) < 0)
		fault_errno(task->fault, "cannot wait for the command");
	if (!ended && task->interruption.is_wanted(task->interruption.context))
		fault_set(task->fault, EINTR, "interrupted while the command ran");
	task->command.is_cut_short = !ended && task->deadline_ns && now_ns() >= task->deadline_ns;
	return !ended && !task->fault->code && !task->command.is_cut_short;
}

/* What the script left in the background would write past the clock, and keep the target busy. */
static void stop_script(struct task *task, struct command_run *self)
{
	/* In fio's own process, children outside the group could be another job's. */
	if (shell_stop(&self->shell, !task->config->is_thread))
		fault_errno(task->fault, "cannot end the command");
	self->has_ended = true;
	read_output(task, self);
	root_restore_token(&task->root);
}

static int check_status(struct task *task, const struct command_run *self, const char *what,
			const char *reason)
{
	const int status = self->shell.status;
	const size_t first_line = strcspn(self->script, "\n");
	const int shown = first_line < SHOWN_BYTES ? (int)first_line : SHOWN_BYTES;

	if (task->fault->code || !status || task->command.is_cut_short)
		return task->fault->code ? -1 : 0;
	task->failure_reason = reason;
	output_last_lines(&self->output, self->output_start, task->command.last_lines,
			  sizeof(task->command.last_lines));
	return fault_set(task->fault, EIO, "the %s '%.*s%s' %s %d", what, shown, self->script,
			 self->script[shown] ? "..." : "",
			 WIFSIGNALED(status) ? "was killed by signal" : "failed with exit status",
			 WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
}

/* The job syncs the target before it starts the clock, which makes the result durable. */
static int run_preparation(struct task *task, struct command_run *self)
{
	const struct config *config = task->config;

	if (!config->tree.prepare_script || (config->tree.shared && config->job_index))
		return 0;
	if (open_shell(task, self, decoded(config->tree.prepare_script)) ||
	    start_script(task, self))
		return -1;
	while (follow_script(task, self))
		continue;
	stop_script(task, self);
	return check_status(task, self, "preparing command", "prepare_failed");
}

static int open_command(struct task *task)
{
	const struct config *config = task->config;
	struct command_run *self = task->state;

	self->shell = (struct shell)SHELL_CLOSED;
	self->done = (struct done_file)DONE_FILE_CLOSED;
	self->tar = -1;
	if ((mentions(config, TAR_VARIABLE) && make_tar(task, self)) ||
	    (mentions(config, FROM_VARIABLE) && check_origin(task)) || task_prepare_tree(task) ||
	    task_open_root(task, ROOT_NEW_OR_OURS))
		return -1;
	if ((self->tar >= 0 || mentions(config, FROM_VARIABLE)) &&
	    reserved_inherit(&task->root, mentions(config, FROM_VARIABLE) ? task->from_name : NULL))
		return -1;
	add_variables(task, self);
	if (run_preparation(task, self))
		return -1;
	if (done_open(&self->done, task->directory))
		add_variable(self, DONE_VARIABLE "=", self->done.path.bytes);
	else if (config->tree.done || strstr(script_option(config), DONE_VARIABLE))
		return fault_set(task->fault, ENOSPC,
				 "$" DONE_VARIABLE " needs a folder that is not on the target: "
				 "set TMPDIR to one");
	task->command.sees_each_line = self->done.watch >= 0;
	return open_shell(task, self,
			  config->tree.script ? decoded(config->tree.script)
					      : must(strdup(config->tree.command)));
}

static int is_running(struct task *task)
{
	return !((struct command_run *)task->state)->has_ended;
}

/* Returns when there are new lines, or the command has ended. */
static int await_lines(struct task *task)
{
	struct command_run *self = task->state;
	bool goes_on;

	if (!self->shell.child) {
		if (start_script(task, self))
			return -1;
		/* Power cuts need prompt times, even if the command then pays more for a line. */
		os_prefer_thread(task->config->tree.times);
	}
	do
		goes_on = follow_script(task, self);
	while (goes_on && self->done.lines == task->command.lines);
	if (!goes_on) {
		os_prefer_thread(false);
		stop_script(task, self);
		task->command.killed = task->command.is_cut_short ? 0 : self->shell.killed;
		task->child_user_ns = self->shell.user_ns;
		task->child_system_ns = self->shell.system_ns;
		if (check_status(task, self, "command", "command_failed") ||
		    done_finish(&self->done, !task->command.is_cut_short, task->fault))
			return -1;
	}
	task->command.lines = self->done.lines;
	return ENTRY_FILE;
}

static void save_command(struct task *task)
{
	struct command_run *self = task->state;

	if (self->shell.child)
		stop_script(task, self);
	if (task->command.output_file >= 0 && output_save(&self->output, task->command.output_file))
		fault_errno(task->fault, "cannot write tree_output=%s", task->config->tree.output);
	if (task->command.done_file >= 0 && done_save(&self->done, task->command.done_file))
		fault_errno(task->fault, "cannot write tree_done=%s", task->config->tree.done);
}

static void close_command(struct task *task)
{
	struct command_run *self = task->state;

	shell_close(&self->shell);
	done_close(&self->done);
	if (self->tar >= 0)
		close(self->tar);
	buffer_free(&self->variables);
	free(self->environment);
	free(self->script);
}

static void check_encoded(const char *option, const char *text, struct fault *fault)
{
	char copy[SCRIPT_MOST_BYTES + 1];

	if (!text)
		return;
	if (snprintf(copy, sizeof(copy), "%s", text) > SCRIPT_MOST_BYTES)
		config_refuse(fault, "%s can be %d bytes at most: put the text in a script", option,
			      SCRIPT_MOST_BYTES);
	else if (!script_decode(copy))
		config_refuse(fault,
			      "%s: a %% needs two hex digits; write %%25 for the sign itself",
			      option);
}

static void check_command(const struct config *config, struct fault *fault)
{
	const struct tree_options *tree = &config->tree;

	if (!script_option(config) || !*script_option(config))
		config_refuse(fault, "the command engine needs tree_command or tree_script");
	check_encoded("tree_script", tree->script, fault);
	check_encoded("tree_prepare_script", tree->prepare_script, fault);
	check_encoded("tree_env", tree->env, fault);
	for (const char *word = tree->env; word && *(word += strspn(word, " "));
	     word += strcspn(word, " "))
		if (*word == '=' || word[strcspn(word, "= ")] != '=')
			config_refuse(fault, "tree_env: '%.*s' is not NAME=VALUE",
				      (int)strcspn(word, " "), word);
	/* Unset, "$FIOTREE_FROM"/. would be the machine's root folder. */
	if (mentions(config, FROM_VARIABLE) && !tree->from)
		config_refuse(fault, "the command uses " FROM_VARIABLE ", which needs tree_from");
}

static void describe_command(const struct config *config, struct effects *effects)
{
	effects->fate = TREE_UNKNOWN;
	effects->prepared = config->tree.prepare;
	effects->takes_source = mentions(config, TAR_VARIABLE);
	effects->source = effects->takes_source ? config_source(config) : NULL;
	effects->from = mentions(config, FROM_VARIABLE) ? config->tree.from : NULL;
}

const struct workload workload_command = {
	.name = "command",
	.direction = DIRECTION_WRITE,
	.opaque = true,
	.can_share = true,
	.check = check_command,
	.describe = describe_command,
	.state_size = sizeof(struct command_run),
	.open = open_command,
	.more = is_running,
	.perform = await_lines,
	.save = save_command,
	.close = close_command,
};
