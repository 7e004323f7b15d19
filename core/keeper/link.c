#include "core/keeper/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

bool keeper_find(int folder, struct keeper_link *link)
{
	const char *value = getenv(KEEPER_VARIABLE);
	struct stat status;
	char *rest;

	*link = (struct keeper_link){ 0 };
	return value && !fstat(folder, &status) && strtoull(value, &rest, 10) == status.st_dev &&
	       sscanf(rest, "%63s %63s %1023[^\n]", link->requests, link->replies, link->storage) >=
		       2;
}

/* The reply to a job that was killed while it waited may still be in the pipe. */
static int await_reply(int replies, const struct keeper_question *question,
		       struct keeper_message *message, struct fault *fault)
{
	const unsigned long long id = message->id;
	struct pollfd event = { .fd = replies, .events = POLLIN };

	while (question->timeout <= 0 || (double)(now_ns() - id) / 1e9 < question->timeout) {
		const int ready = poll(&event, 1, 200);

		if (question->interrupted && *question->interrupted)
			return fault_set(fault, EINTR, "interrupted");
		if (ready < 0 && errno != EINTR)
			return fault_errno(fault, "cannot wait for the filesystem's keeper");
		if (ready <= 0)
			continue;
		if (read(replies, message, sizeof(*message)) != sizeof(*message))
			return fault_set(fault, EPIPE, "the filesystem's keeper has ended");
		if (message->id == id)
			return 0;
	}
	return fault_set(fault, ETIMEDOUT, "%s timed out after %g s",
			 question->request == KEEPER_START ? "mount" : "umount", question->timeout);
}

int keeper_ask(const struct keeper_link *link, struct keeper_question *question,
	       struct fault *fault)
{
	/* Open for reading too, so that a keeper that has ended raises no SIGPIPE. */
	const int requests = open(link->requests, O_RDWR | O_CLOEXEC);
	const int replies = open(link->replies, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct keeper_message message = { .id = now_ns(), .request = question->request };
	int status;

	if (requests < 0 || replies < 0 || write(requests, &message, sizeof(message)) < 0)
		status = fault_errno(fault, "cannot reach the filesystem's keeper");
	else
		status = await_reply(replies, question, &message, fault);
	if (requests >= 0)
		close(requests);
	if (replies >= 0)
		close(replies);
	if (status)
		return -1;
	question->doubt = message.doubt;
	if (message.status)
		fault_set(fault, message.fault.code, "%s", message.fault.text);
	return message.status;
}
