#include "plugins/matrix/run/stopping.h"

#include <math.h>
#include <stdio.h>

#include "base/clock.h"
#include "base/text.h"
#include "plugins/matrix/run/report.h"

/* The report reads every sample again, so looks get rarer and take a fixed share of the time. */
#define WORK_PER_LOOK 25
#define OPEN_SHOWN 10

double seconds_now(void)
{
	return (double)now_ns() / 1e9;
}

struct stopping stopping_start(const struct plan *plan)
{
	return (struct stopping){ .deadline = plan->budget > 0 ? seconds_now() + plan->budget
							       : INFINITY };
}

static int look(struct stopping *stopping, const struct run *run, struct words *open,
		struct fault *fault)
{
	const double start = seconds_now();
	const int decided = report_is_decided(run, open, fault);

	stopping->look_seconds = seconds_now() - start;
	stopping->next_look = start + (WORK_PER_LOOK + 1) * stopping->look_seconds;
	return decided;
}

static void say_what_is_open(const struct words *open)
{
	for (size_t i = 0; i < open->count && i < OPEN_SHOWN; i++)
		fprintf(stderr, "  still open: %s\n", open->item[i]);
	if (open->count > OPEN_SHOWN)
		fprintf(stderr, "  and %zu more\n", open->count - OPEN_SHOWN);
}

int stopping_allows(struct stopping *stopping, const struct run *run, unsigned int round,
		    double round_seconds, struct fault *fault)
{
	const struct plan *plan = &run->plan;
	const char *so_far = pool_printf("after %u round%s", round - 1, plural(round - 1));
	const bool is_extra = round > run->rounds;
	/* The last look and the table need their time too. */
	const bool is_late =
		round_seconds > 0 &&
		seconds_now() + round_seconds + 2 * stopping->look_seconds > stopping->deadline;
	const bool must_stop = is_late || round > MAX_ROUNDS;
	struct words open = { 0 };
	int decided = 0;

	if (is_extra && plan->until <= 0)
		return 0;
	if (plan->until > 0 && (must_stop || (is_extra && seconds_now() >= stopping->next_look)))
		decided = look(stopping, run, &open, fault);
	if (decided < 0)
		return -1;
	if (decided)
		fprintf(stderr, "every comparison is decided %s\n", so_far);
	else if (is_late)
		fprintf(stderr,
			"the budget of %s ended %s; to go on, add --resume --output %s to the same command\n",
			settings_text(&plan->matrix->settings, "budget", ""), so_far, run->results);
	else if (must_stop)
		fprintf(stderr, "stopped %s, which is the limit\n", so_far);
	else if (open.count)
		fprintf(stderr, "%zu comparison%s still open %s\n", open.count, plural(open.count),
			so_far);
	if (must_stop)
		say_what_is_open(&open);
	return !decided && !must_stop;
}
