/* Children that end on time, and that leave no descendant behind however the runner ends. */
#ifndef PLUGINS_MATRIX_PROCESS_PROCESS_H
#define PLUGINS_MATRIX_PROCESS_PROCESS_H

#include <signal.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/fault.h"
#include "base/words.h"

/* The signal that asked the run to stop, or 0. */
extern volatile sig_atomic_t interrupted;
/* From now on Ctrl-C and its like only set `interrupted`. */
int catch_interrupts(struct fault *fault);

/* Exit statuses as a shell gives them. KILLED is added to a signal's number. */
enum {
	CANNOT_START = 126,
	NOT_INSTALLED = 127,
	KILLED = 128
};
int exit_status(int wait_status);
/* The exit status of a child that is ending; negative if it is stuck in the kernel. */
int child_wait(pid_t child);

enum descendants {
	DESCENDANTS_KILLED,   /* as soon as the command has ended */
	DESCENDANTS_CONFINED, /* the same, and by the kernel where a PID namespace is allowed */
	DESCENDANTS_SPARED    /* daemons that a command leaves when it ends by itself */
};

struct command {
	struct words argv;
	struct words environment; /* NAME=VALUE, over the runner's own */
	const char *folder;	  /* to run in; may be NULL */
	const char *label;	  /* for messages; argv[0] when NULL */
	double timeout;		  /* in seconds; 0 for none */
	enum descendants descendants;
	bool is_clean_up; /* runs to its end after Ctrl-C too */
	/* Filled in by command_run(). */
	int status; /* the exit status, 128 plus a signal's number, or -1 without either */
	char *out;
	char *err;
};

/* 0 when it exited with 0. Otherwise -1; the fault's code is ETIMEDOUT or EINTR when cut short. */
int command_run(struct command *command, struct fault *fault);

/* command_run() in parts, without a warden or a timeout: for a caller that is itself under one. */
struct running_program {
	const struct command *command;
	int out, err;
	pid_t pid; /* 0 once it has ended */
};
int command_start(const struct command *command, struct running_program *program,
		  struct fault *fault);
/* In place of command_start(), where the program runs elsewhere. */
int command_open_outputs(const struct command *command, struct running_program *program,
			 struct fault *fault);
bool command_has_ended(struct command *command, struct running_program *program);
int command_judge(struct command *command, const struct running_program *program,
		  struct fault *fault);

/* Its last few lines of complaint, on one line. */
const char *command_complaint(const struct command *command);

/*
 * Calls a function in a child, so that a filesystem that hangs in it costs `timeout` seconds and
 * not the run. Returns its result (-1, 0 or 1), and copies the `size` bytes at `context` back.
 */
struct call {
	int (*function)(void *context, struct fault *fault);
	void *context;
	size_t size;
	const char *label;
	double timeout;
	bool is_clean_up;
};
int call_in_child(const struct call *call, struct fault *fault);

#define SYSTEM_PATH "/usr/local/sbin:/usr/sbin:/sbin"
/* Where PATH, or else the sbin folders, have a program; NULL when they do not. */
const char *program_find(const char *name);

#endif
