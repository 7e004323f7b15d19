#include "plugins/matrix/run/reference.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/json.h"
#include "base/random.h"

/* Times from different amounts of work cannot be compared: a new amount needs a new key. */
#define MEMORY_BYTES (8 << 20)
#define TABLE_WORDS 2048
#define CPU_STEPS 6000000
#define ROUND_TRIPS 200
#define DISK_WRITES 16
#define DISK_WRITE_BYTES (64 << 10)

/* Each part returns nanoseconds, or 0 when it could not be measured. */

static uint64_t time_first_touch(volatile uint64_t *memory)
{
	const uint64_t start = now_ns();

	for (size_t i = 0; i < MEMORY_BYTES / sizeof(*memory); i += 4096 / sizeof(*memory))
		memory[i] = i;
	return now_ns() - start;
}

/* The table fits the first cache. A larger one swung twofold while no workload's time moved. */
static uint64_t time_cpu(volatile uint64_t *table)
{
	const uint64_t start = now_ns();
	uint64_t state = 0;

	for (size_t i = 0; i < CPU_STEPS; i++)
		table[random_next(&state) % TABLE_WORDS] += i;
	return now_ns() - start;
}

/* To the first or the last CPU that this process may use. */
static bool pin(bool last)
{
	int cpu = last ? CPU_SETSIZE - 1 : 0;
	cpu_set_t allowed, one;

	if (sched_getaffinity(0, sizeof(allowed), &allowed))
		return false;
	while (!CPU_ISSET(cpu, &allowed))
		cpu += last ? -1 : 1;
	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	return !sched_setaffinity(0, sizeof(one), &one);
}

static bool send_byte(int socket)
{
	return send(socket, "", 1, MSG_NOSIGNAL) == 1;
}

static bool receive_byte(int socket)
{
	char byte;

	return recv(socket, &byte, 1, 0) == 1;
}

static uint64_t time_round_trips(int socket)
{
	uint64_t start;

	if (!receive_byte(socket))
		return 0;
	start = now_ns();
	for (size_t i = 0; i < ROUND_TRIPS; i++)
		if (!send_byte(socket) || !receive_byte(socket))
			return 0;
	return now_ns() - start;
}

/* One end of the socket, in a child, so that the runner and fio keep all their CPUs. */
static pid_t start_end(const int ends[2], bool is_echo, volatile uint64_t *elapsed)
{
	const pid_t child = fork();

	if (child)
		return child;
	close(ends[!is_echo]);
	if (!pin(is_echo))
		_exit(1);
	while (is_echo && send_byte(ends[1]) && receive_byte(ends[1]))
		;
	if (!is_echo)
		*elapsed = time_round_trips(ends[0]);
	_exit(0);
}

/* Between two CPUs. Left to the scheduler, the ends share one at times, and run much faster. */
static uint64_t time_wake_ups(void)
{
	uint64_t *shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE,
				MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	uint64_t elapsed;
	int ends[2];

	if (shared == MAP_FAILED)
		return 0;
	if (!socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)) {
		const pid_t children[] = { start_end(ends, true, shared),
					   start_end(ends, false, shared) };

		close(ends[0]);
		close(ends[1]);
		for (size_t i = 0; i < COUNT_OF(children); i++)
			while (children[i] > 0 && waitpid(children[i], NULL, 0) < 0 &&
			       errno == EINTR)
				;
	}
	elapsed = *shared;
	munmap(shared, sizeof(*shared));
	return elapsed;
}

static uint64_t time_overwrites(int fd, const void *bytes)
{
	const ssize_t whole = (ssize_t)DISK_WRITES * DISK_WRITE_BYTES;
	uint64_t start;

	/* Written once before, so that the timed writes allocate nothing. */
	if (pwrite(fd, bytes, whole, 0) != whole || fsync(fd))
		return 0;
	start = now_ns();
	for (off_t at = 0; at < whole; at += DISK_WRITE_BYTES)
		if (pwrite(fd, bytes, DISK_WRITE_BYTES, at) != DISK_WRITE_BYTES || fdatasync(fd))
			return 0;
	return now_ns() - start;
}

static uint64_t time_disk(const char *folder, const void *bytes)
{
	const int fd = open(folder, O_TMPFILE | O_WRONLY | O_DIRECT | O_CLOEXEC, 0600);
	uint64_t elapsed;

	if (fd < 0)
		return 0;
	elapsed = time_overwrites(fd, bytes);
	return close(fd) ? 0 : elapsed;
}

static void put_time(struct json_object *reference, const char *key, uint64_t elapsed)
{
	json_put_measured(reference, key, elapsed, elapsed);
}

struct json_object *reference_measure(const char *image_dir)
{
	struct json_object *reference = json_new_object();
	void *memory = mmap(NULL, MEMORY_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);

	must(memory == MAP_FAILED ? NULL : memory);
	/* A huge page comes only at times. A kernel that refuses this has none. */
	madvise(memory, MEMORY_BYTES, MADV_NOHUGEPAGE);
	put_time(reference, "memory_ns", time_first_touch(memory));
	put_time(reference, "cpu_ns", time_cpu(memory));
	put_time(reference, "disk_ns", image_dir ? time_disk(image_dir, memory) : 0);
	munmap(memory, MEMORY_BYTES);
	put_time(reference, "wake_ns", time_wake_ups());
	return reference;
}
