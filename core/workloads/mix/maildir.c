/*
 * A mailbox that keeps its number of messages. The calls are those of mblaze 1.1: mdeliver writes
 * and renames, mlist lists, and minc and mflag rename for the flags.
 */
#include <sys/param.h>
#include <unistd.h>

#include "base/random.h"
#include "core/workloads/mix/files.h"

#define MESSAGES_PER_LIST 10

/* In the order in which they are made. */
enum {
	PLACE_MAILBOX = PLACE_ROOT + 1,
	PLACE_TMP,
	PLACE_NEW,
	PLACE_CUR
};

struct maildir {
	struct found_file message; /* the newest */
	uint64_t delivered;	   /* in this pass */
	size_t next;
};

static struct maildir *maildir_of(const struct task *task)
{
	return mix_of(task)->own;
}

static int write_message(struct task *task)
{
	mix_of(task)->open_file = files_create(task, PLACE_TMP, false, &maildir_of(task)->message);
	return mix_of(task)->open_file < 0 ? -1 : 0;
}

static int fsync_message(struct task *task)
{
	int fd = mix_of(task)->open_file;

	mix_of(task)->open_file = -1;
	return subject_close(&maildir_of(task)->message.subject, fd,
			     timed(task->calls, CALL_FSYNC, fsync(fd)), "fsync");
}

static int deliver_message(struct task *task)
{
	return files_rename(task, &maildir_of(task)->message, PLACE_NEW, false);
}

static int list_mailbox(struct task *task)
{
	return act_list(mix_places(task), PLACE_CUR) ? -1 : act_list(mix_places(task), PLACE_NEW);
}

static int read_message(struct task *task)
{
	struct found_file *message = &maildir_of(task)->message;

	return files_find(task, files_count(task) - 1, message) ? -1 : files_read(task, message);
}

static int flag_message(struct task *task)
{
	return files_rename(task, &maildir_of(task)->message, PLACE_CUR, true);
}

static int unlink_older(struct task *task)
{
	const size_t index = random_below(&mix_of(task)->setup.random, files_count(task) - 1);
	struct found_file older;

	return files_find(task, index, &older) ? -1 : files_unlink(task, &older);
}

static const struct mix_step steps[] = {
	{ "write", write_message }, { "fsync", fsync_message }, { "rename", deliver_message },
	{ "list", list_mailbox },   { "read", read_message },	{ "flag", flag_message },
	{ "unlink", unlink_older },
};

static const struct mix_step *next_step(struct task *task)
{
	struct maildir *self = maildir_of(task);
	const struct mix_step *step;

	if (steps[self->next].perform == list_mailbox && self->delivered % MESSAGES_PER_LIST)
		self->next++;
	step = &steps[self->next++];
	if (self->next == COUNT_OF(steps)) {
		self->next = 0;
		self->delivered =
			mix_of(task)->done + 1 == mix_of(task)->steps ? 0 : self->delivered + 1;
	}
	return step;
}

static int start_maildir(struct task *task)
{
	const uint64_t messages = task->config->tree.files;

	mix_of(task)->steps =
		task->config->entry_limit
			? task->config->entry_limit
			: messages * (COUNT_OF(steps) - 1) + howmany(messages, MESSAGES_PER_LIST);
	return 0;
}

static int set_up_maildir(struct task *task)
{
	struct places *places = mix_places(task);

	if (files_clear(task) || places_make(places, PLACE_ROOT, MIX_FOLDER "maildir") < 0 ||
	    places_make(places, PLACE_MAILBOX, "tmp") < 0 ||
	    places_make(places, PLACE_MAILBOX, "new") < 0 ||
	    places_make(places, PLACE_MAILBOX, "cur") < 0)
		return -1;
	return files_fill(task, task->config->tree.files, PLACE_CUR, true);
}

static void describe_maildir(const struct config *config, struct effects *effects)
{
	files_describe(config, config->tree.files + 1, effects);
}

const struct application mix_maildir = {
	.describe = describe_maildir,
	.verify = files_verify,
	.largest_write = SIZE_MAX,
	.state_size = sizeof(struct maildir),
	.root_mode = ROOT_NEW_OR_OURS,
	.set_up = set_up_maildir,
	.start = start_maildir,
	.next = next_step,
};
