#include "plugins/matrix/sample/load.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"

/* Heavy is above this share of one CPU, and above what counting in ticks can be off by. */
#define HEAVY_CPU_SHARE 0.25
#define HEAVY_STOLEN_SHARE 0.1
#define TICK_ERROR_NS 50e6
/* Or above this rate, and above what a log file or two may take at once. */
#define HEAVY_BYTES_PER_NS 10e-3
#define TRICKLE_BYTES 4e6

/* Words of the first line of /proc/stat. */
#define ALL_USER 1
#define ALL_NICE 2
#define ALL_STEAL 8
/* Words of /proc/PID/stat, from the parenthesis that ends the name. */
#define PROCESS_PARENT 2
#define PROCESS_FLAGS 7
#define PROCESS_USER 12
#define FLAG_KERNEL_THREAD 0x00200000

static double number_in(const struct words *words, size_t index)
{
	return index < words->count ? strtod(words->item[index], NULL) : NAN;
}

static double ticks_to_ns(double ticks)
{
	return ticks * 1e9 / (double)sysconf(_SC_CLK_TCK);
}

static double user_ns(int who)
{
	struct rusage usage;

	return getrusage(who, &usage) ? NAN : (double)timeval_ns(usage.ru_utime);
}

/* Its ended children's are included. 0 for a process that this user may not look at. */
static double io_bytes_of(const char *pid)
{
	const char *text = file_peek(pool_printf("/proc/%s/io", pid));
	const char *read = strstr(text, "\nread_bytes:"), *written = strstr(text, "\nwrite_bytes:");

	if (!read || !written)
		return 0;
	return strtod(strchr(read, ':') + 1, NULL) + strtod(strchr(written, ':') + 1, NULL);
}

/* A child that lives between phases, such as a modelled drive, is ours. */
static void count_process(const char *pid, struct load *load)
{
	const char *after_name = strrchr(file_peek(pool_printf("/proc/%s/stat", pid)), ')');
	const struct words stat = words_split(after_name ? after_name : "", " ");

	if (stat.count <= PROCESS_USER || strtol(pid, NULL, 10) == getpid() ||
	    (unsigned long)number_in(&stat, PROCESS_FLAGS) & FLAG_KERNEL_THREAD)
		return;
	if ((pid_t)number_in(&stat, PROCESS_PARENT) == getpid())
		load->others_cpu_ns -= ticks_to_ns(number_in(&stat, PROCESS_USER));
	else
		load->others_io_bytes += io_bytes_of(pid);
}

struct load load_now(void)
{
	void *mark = pool_mark();
	const struct words all = words_split(file_peek("/proc/stat"), " \n");
	const struct words pids = folder_list("/proc", "[0-9]*");
	struct load load = {
		.wall_ns = (double)now_ns(),
		.others_cpu_ns =
			ticks_to_ns(number_in(&all, ALL_USER) + number_in(&all, ALL_NICE)) -
			user_ns(RUSAGE_SELF) - user_ns(RUSAGE_CHILDREN),
		.others_io_bytes = access("/proc/self/io", R_OK) ? NAN : 0,
		.stolen_ns = ticks_to_ns(number_in(&all, ALL_STEAL)),
	};

	for (size_t i = 0; i < pids.count; i++)
		count_process(pids.item[i], &load);
	pool_release(mark);
	return load;
}

/* Ticks are coarse, and the counts of a process that nobody waits for are lost. */
static double growth(double before, double after)
{
	return after < before ? 0 : round(after - before);
}

struct load load_since(const struct load *before)
{
	const struct load now = load_now();

	return (struct load){ growth(before->wall_ns, now.wall_ns),
			      growth(before->others_cpu_ns, now.others_cpu_ns),
			      growth(before->others_io_bytes, now.others_io_bytes),
			      growth(before->stolen_ns, now.stolen_ns) };
}

struct json_object *load_to_json(const struct load *load)
{
	struct json_object *noise = json_new_object();

	json_put(noise, "others_cpu_ns", json_from_number(load->others_cpu_ns));
	json_put(noise, "others_io_bytes", json_from_number(load->others_io_bytes));
	json_put(noise, "stolen_ns", json_from_number(load->stolen_ns));
	return noise;
}

struct words load_warnings(const struct load *load)
{
	struct words warnings = { 0 };

	if (load->others_cpu_ns > HEAVY_CPU_SHARE * load->wall_ns + TICK_ERROR_NS)
		words_add(&warnings,
			  "the machine was busy: other programs used the CPU during a timed phase");
	if (load->others_io_bytes > HEAVY_BYTES_PER_NS * load->wall_ns + TRICKLE_BYTES)
		words_add(
			&warnings,
			"the machine was busy: other programs read or wrote much during a timed phase");
	if (load->stolen_ns > HEAVY_STOLEN_SHARE * load->wall_ns + TICK_ERROR_NS)
		words_add(&warnings,
			  "the machine was busy: its host took CPU time away during a timed phase");
	return warnings;
}
