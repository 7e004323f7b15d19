/* The `crash` object of sample.json. */
#include "results/read/crash.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "results/read/file.h"

/* How much is kept of the output of the user's check, and of a filesystem's checker. */
enum {
	CHECK_LINES = 6,
	CHECKER_LINES = 2
};

static const char *const damage_codes[DAMAGE_COUNT] = {
	"torn_superblock", "unmountable",  "check_hung",   "check_failed",
	"fsynced_lost",	   "inconsistent", "needs_repair",
};

/* A count that is absent adds nothing. */
static double count_at(struct json_object *object, const char *path)
{
	return fmax(0, number_at(object, path));
}

static void add_counts(struct crash_counts *sum, struct json_object *counts)
{
	sum->finished += number_at(counts, "finished");
	sum->whole += number_at(counts, "whole");
	sum->empty += number_at(counts, "empty");
	sum->partial += number_at(counts, "partial");
	sum->missing += number_at(counts, "missing");
}

static const char *last_lines(struct arena *arena, const char *text, size_t most)
{
	char *rest = text ? arena_printf(arena, "%s", text) : NULL, *line;
	struct sentences lines = { 0 };
	const char *joined = NULL;

	while ((line = strsep(&rest, "\r\n")))
		if (*line)
			say(arena, &lines, "%s", clean_text(arena, line));
	for (size_t i = lines.count > most ? lines.count - most : 0; i < lines.count; i++)
		joined = join(arena, joined, " / ", lines.items[i]);
	return joined;
}

static struct failed_cut read_failure(struct arena *arena, struct json_object *failure)
{
	const char *cause = text_at(arena, failure, "cause", "");
	struct failed_cut cut = {
		.damage = DAMAGE_INCONSISTENT,
		.text = text_at(arena, failure, "text", NULL),
		.lost = text_at(arena, failure, "lost.text", NULL),
		.lost_number = number_at(failure, "lost.number"),
		.lost_count = number_at(failure, "lost_count"),
		.done = number_at(failure, "done"),
		.seed = number_at(failure, "seed"),
		.fails_before_work = json_object_get_boolean(member(failure, "fails_before_work")),
	};

	for (enum damage damage = 0; damage < DAMAGE_COUNT; damage++)
		if (!strcmp(cause, damage_codes[damage]))
			cut.damage = damage;
	cut.output = last_lines(arena, string_at(failure, "output"),
				is_found_by_check(cut.damage) ? CHECK_LINES : CHECKER_LINES);
	return cut;
}

/* Keeps the cut with the worst damage. */
static void offer_example(struct arena *arena, struct crash *sum, struct failed_cut cut,
			  const char *folder)
{
	struct failed_cut *copy;

	if (sum->example && sum->example->damage <= cut.damage)
		return;
	copy = arena_alloc(arena, 1, sizeof(*copy));
	*copy = cut;
	copy->sample = clean_text(arena, folder);
	sum->example = copy;
}

static void add_verdicts(struct arena *arena, struct crash *sum, struct json_object *crash,
			 const char *folder)
{
	struct json_object *failure = member(crash, "first_failure");

	sum->checked_cuts += count_at(crash, "checked_cuts");
	sum->unsafe_cuts += count_at(crash, "unsafe_cuts");
	sum->unchecked_cuts += count_at(crash, "unchecked_cuts");
	sum->promising_cuts += count_at(crash, "promising_cuts");
	sum->consistent_cuts += count_at(crash, "consistent_cuts");
	for (enum damage damage = 0; damage < DAMAGE_COUNT; damage++)
		sum->damages[damage] += count_at(member(crash, "causes"), damage_codes[damage]);
	if (!sum->why_unchecked)
		sum->why_unchecked =
			text_at(arena, item_at(member(crash, "unchecked"), 0), "text", NULL);
	if (failure)
		offer_example(arena, sum, read_failure(arena, failure), folder);
}

/* The first release did not count promises, so only the job that was cut off says if it made any.
 */
static bool job_syncs(struct json_object *sample, struct json_object *crash, const char *folder)
{
	struct json_object *phases = member(sample, "phases");
	struct arena scratch = { 0 };
	char *rest = NULL, *line, policy[8] = "none";

	for (size_t i = 0; i < json_length(phases); i++) {
		const char *name = string_at(item_at(phases, i), "job_file"), *text;

		if (!name || strchr(name, '/') ||
		    !json_object_equal(member(item_at(phases, i), "name"), member(crash, "phase")))
			continue;
		text = load_file(&scratch, join(&scratch, folder, "/", name)).text;
		rest = text ? arena_printf(&scratch, "%s", text) : NULL;
	}
	while ((line = strsep(&rest, "\n")))
		(void)sscanf(line, " tree_fsync = %7[a-z]", policy);
	arena_free(&scratch);
	return strcmp(policy, "none") != 0;
}

/*
 * Records without `safety` do not count unchecked cuts. All of a sample's cuts are known to have
 * been checked only if it is consistent; beside a damaged one, the others may or may not have been.
 */
static void add_early_verdicts(struct arena *arena, struct crash *sum, struct json_object *crash,
			       const char *folder)
{
	struct json_object *consistent = member(crash, "consistent");
	bool is_clean = json_object_get_boolean(consistent);
	double cuts = fmax(1, number_at(crash, "cuts"));
	double unmountable = count_at(crash, "unmountable_cuts");
	double inconsistent = fmax(consistent && !is_clean, number_at(crash, "inconsistent_cuts"));
	bool has_lost = count_at(crash, "fsynced_lost") > 0;
	double unsafe = fmax(fmax(inconsistent, unmountable), has_lost);
	struct failed_cut cut = read_failure(arena, NULL);

	if (has_lost)
		unsafe = fmax(unsafe, (double)json_length(member(crash, "failed_cuts")));
	sum->unsafe_cuts += unsafe;
	sum->checked_cuts += consistent ? cuts : unsafe;
	sum->consistent_cuts += is_clean ? cuts : 0;
	if (!consistent) {
		sum->unchecked_cuts += cuts - unsafe;
		sum->why_unchecked = text_at(arena, crash, "checker", sum->why_unchecked);
	}
	if (!(unsafe > 0))
		return;
	sum->is_minimum |= unsafe < cuts;
	cut.damage = has_lost ? DAMAGE_FSYNCED_LOST : DAMAGE_INCONSISTENT;
	sum->damages[DAMAGE_UNMOUNTABLE] += unmountable;
	sum->damages[cut.damage] += unsafe - unmountable;
	cut.seed = as_number(item_at(member(crash, "failed_cuts"), 0));
	offer_example(arena, sum, cut, folder);
}

static void add_phase(struct arena *arena, struct crash *sum, struct json_object *sample,
		      struct json_object *crash, const char *folder)
{
	struct json_object *consistent = member(crash, "consistent");
	bool is_early = !json_object_object_get_ex(crash, "safety", NULL);
	struct json_object *shares = is_early ? crash : member(crash, "equal_progress");

	if (!sum->checks++) {
		sum->phase = text_at(arena, crash, "phase", "");
		sum->check = text_at(arena, crash, "check", NULL);
		sum->at_equal_progress = true;
	}
	(is_early ? add_early_verdicts : add_verdicts)(arena, sum, crash, folder);
	if (is_early && consistent &&
	    (member(crash, "fsynced") ? count_at(crash, "fsynced") > 0
				      : job_syncs(sample, crash, folder)))
		sum->promising_cuts += fmax(1, number_at(crash, "cuts"));
	/* A shutdown comes after the same entry in every cell of a round. */
	sum->at_equal_progress &= !is_early || !member(crash, "cuts");
	if (shares) {
		add_counts(&sum->shares.entries, shares);
		add_counts(&sum->shares.files, member(shares, "files"));
		add_counts(&sum->shares.folders, member(shares, "folders"));
	}
	add_counts(&sum->entries, crash);
	add_counts(&sum->files, member(crash, "files"));
	add_counts(&sum->folders, member(crash, "folders"));
	sum->consistent += consistent && json_object_get_boolean(consistent);
	sum->inconsistent += consistent && !json_object_get_boolean(consistent);
	sum->fsynced += number_at(crash, "fsynced");
	sum->fsynced_lost += number_at(crash, "fsynced_lost");
	sum->cuts += number_at(crash, "cuts");
	sum->inconsistent_cuts += number_at(crash, "inconsistent_cuts");
	sum->flush_gaps += number_at(crash, "flush_gaps");
	sum->gaps_cut += number_at(crash, "gaps_cut");
}

static struct crash *sum_for(struct arena *arena, struct crash *sum, struct json_object *crash)
{
	const char *phase = text_at(arena, crash, "phase", "");

	for (; sum->checks && strcmp(sum->phase, phase) != 0; sum = sum->next)
		if (!sum->next)
			sum->next = arena_alloc(arena, 1, sizeof(*sum));
	return sum;
}

void read_crashes(struct arena *arena, struct crash *first, struct json_object *sample,
		  const char *folder)
{
	struct json_object *more = member(sample, "more_crashes");

	for (size_t i = 0; i <= json_length(more); i++) {
		struct json_object *crash = i ? item_at(more, i - 1) : member(sample, "crash");

		if (crash)
			add_phase(arena, sum_for(arena, first, crash), sample, crash, folder);
	}
}
