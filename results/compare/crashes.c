/* What the power cuts found, in words. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "results/compare/answer_parts.h"

#define REPLAY_COMMAND "sudo fiotree-run --replay-cut "

static const struct {
	const char *name, *effect;
} damages[DAMAGE_COUNT] = {
	[DAMAGE_TORN_SUPERBLOCK] = { "superblock", "tore the superblock" },
	[DAMAGE_UNMOUNTABLE] = { "no mount", "left a filesystem that cannot be mounted" },
	[DAMAGE_CHECK_HUNG] = { "check hung", "made the check hang" },
	[DAMAGE_CHECK_FAILED] = { "bad data", "failed the check" },
	[DAMAGE_FSYNCED_LOST] = { "lost data", "lost fsynced entries" },
	[DAMAGE_INCONSISTENT] = { "needs fsck", "left the filesystem inconsistent" },
	[DAMAGE_NEEDS_REPAIR] = { "needs fsck", "left the filesystem in need of repair" },
};

const struct crash *crash_beside(const struct comparison *table, const struct cell *cell)
{
	const char *phase = point_value(table->data, &cell->series->point, AXIS_PHASE);

	for (const struct crash *crash = &cell->series->crash; crash; crash = crash->next)
		if (crash->checks && !strcmp(crash->phase, phase))
			return crash;
	return NULL;
}

const struct crash *deciding_crash(const struct cell *cell)
{
	for (const struct crash *crash = &cell->series->crash; crash; crash = crash->next)
		if (crash->checks && crash_safety(crash) == cell_safety(cell))
			return crash;
	return NULL;
}

static enum damage worst_damage(const struct crash *crash)
{
	enum damage damage = 0;

	while (damage < DAMAGE_COUNT - 1 && !(crash->damages[damage] > 0))
		damage++;
	return damage;
}

/* A check that passes with fewer lines has found operations missing, and no other damage. */
static bool lost_operations(const struct crash *crash)
{
	return worst_damage(crash) == DAMAGE_CHECK_FAILED && crash->example && crash->example->lost;
}

const char *damage_name(const struct crash *crash)
{
	if (crash_safety(crash) != SAFETY_UNSAFE)
		return "";
	return damages[lost_operations(crash) ? DAMAGE_FSYNCED_LOST : worst_damage(crash)].name;
}

/* "24 power cuts in extract" */
static const char *cuts_in_words(struct arena *arena, const struct crash *crash, double count)
{
	const char *noun = crash->cuts > 0 ? (count == 1 ? "power cut" : "power cuts")
					   : (count == 1 ? "crash" : "crashes");

	return join(arena, arena_printf(arena, "%s %s", format_count(count).text, noun), " in ",
		    crash->phase);
}

const char *loss_in_words(const struct comparison *table, const struct crash *crash)
{
	struct arena *arena = table->arena;
	const char *cuts = cuts_in_words(arena, crash, crash->checked_cuts), *text;
	enum damage worst = worst_damage(crash);
	double others = crash->unsafe_cuts - crash->damages[worst];

	switch (crash_safety(crash)) {
	case SAFETY_UNKNOWN:
		return arena_printf(arena, "%s could not be checked",
				    cuts_in_words(arena, crash, crash->unchecked_cuts));
	case SAFETY_SAFE:
		return arena_printf(arena, "it kept its promises in %s", cuts);
	case SAFETY_NO_PROMISE:
		if (whole_share(crash) < 1)
			return arena_printf(arena, "it lost %s of its finished files in %s",
					    format_share(1 - whole_share(crash)).text, cuts);
		return arena_printf(arena, "%s had no promise to test", cuts);
	default:
		break;
	}
	text = arena_printf(arena, "%s%s of %s %s", crash->is_minimum ? "at least " : "",
			    format_count(crash->damages[worst]).text, cuts, damages[worst].effect);
	if (lost_operations(crash))
		text = join(arena, text, ", ", "with finished operations lost");
	if (others > 0)
		text = arena_printf(arena, "%s, and %s more did other damage", text,
				    format_count(others).text);
	else if (worst >= DAMAGE_INCONSISTENT && whole_share(crash) < 1)
		text = arena_printf(arena, "%s, and %s of its finished files were lost", text,
				    format_share(1 - whole_share(crash)).text);
	return text;
}

const char *cuts_record(const struct comparison *table, const struct cell *cell)
{
	const char *text = "";

	for (const struct crash *crash = &cell->series->crash; crash && crash->checks;
	     crash = crash->next)
		if (cell_safety(cell) != SAFETY_UNSAFE || crash_safety(crash) == SAFETY_UNSAFE)
			text = join(table->arena, text, ", and ", loss_in_words(table, crash));
	return text;
}

const char *safety_in_words(const struct comparison *table, const struct cell *cell)
{
	static const char *const states[] = { [SAFETY_UNKNOWN] = "is not known to be safe",
					      [SAFETY_SAFE] = "is safe",
					      [SAFETY_NO_PROMISE] = "promises nothing",
					      [SAFETY_UNSAFE] = "is unsafe" };
	bool is_weak = is_barely_safe_overall(&cell->series->crash);

	return join(table->arena,
		    is_weak ? "may be safe, on too few cuts to be sure" : states[cell_safety(cell)],
		    ": ", deciding_crash(cell) ? cuts_record(table, cell) : "it was not cut");
}

static const char *lost_in_words(struct arena *arena, const struct failed_cut *cut)
{
	if (!cut->lost)
		return NULL;
	if (isnan(cut->lost_number + cut->done))
		return arena_printf(arena, "First lost: %s.", cut->lost);
	/* Many programs write the operation's number as its line. */
	return arena_printf(arena, "The first operation lost was number %s of the %s finished%s.",
			    format_count(cut->lost_number).text, format_count(cut->done).text,
			    strcmp(cut->lost, format_exact(cut->lost_number).text) != 0
				    ? arena_printf(arena, ", \"%s\"", cut->lost)
				    : "");
}

static const char *failed_cut_in_words(const struct comparison *table, const struct cell *cell,
				       const struct crash *crash)
{
	const struct failed_cut *cut = crash->example;
	struct arena *arena = table->arena;
	const char *text = join(arena, configuration_name(table, cell), ", ", crash->phase);

	text = arena_printf(arena, "%s: %s.", text,
			    cut->text ? cut->text
				      : join(arena, "a cut", " ", damages[cut->damage].effect));
	if (cut->output && !(cut->text && strstr(cut->text, cut->output)))
		text = arena_printf(arena, "%s The %s printed \"%s\".", text,
				    is_found_by_check(cut->damage) ? "check"
								   : "filesystem's checker",
				    cut->output);
	if (!(cut->lost && cut->text && isnan(cut->lost_number) && strstr(cut->text, cut->lost)))
		text = join(arena, text, " ", lost_in_words(arena, cut));
	if (cut->fails_before_work)
		text = join(
			arena, text, " ",
			"The check also fails before the work begins, so it may be too strict.");
	if (isnan(cut->seed))
		return text;
	return arena_printf(arena, "%s To see it: " REPLAY_COMMAND "%s %.0f", text,
			    shell_word(cut->sample), cut->seed);
}

const char *command_in(const char *text)
{
	const char *command = text + strlen(text);

	for (const char *at = text; (at = strstr(at, REPLAY_COMMAND)); at++)
		command = at;
	return command;
}

static const char *proof_of(const struct comparison *table, const struct cell *cell,
			    const struct crash *crash)
{
	struct arena *arena = table->arena;
	const char *text = arena_printf(arena, "%s had no failure",
					cuts_in_words(arena, crash, crash->checked_cuts));
	const char *blind =
		"Cuts cannot see a real drive's faults, or damage that no checker looks for.";

	if (table->standings.count > 1)
		text = join(arena, text, " with ", configuration_name(table, cell));
	if (crash->promising_cuts > 0 && crash->promising_cuts < crash->checked_cuts)
		text = arena_printf(arena, "%s, and %s of them tested a promise", text,
				    format_count(crash->promising_cuts).text);
	if (has_few_cuts(crash))
		text = arena_printf(arena, "%s. That proves little: run more %s.", text,
				    crash->cuts > 0 ? "cuts, or cuts = all" : "repeats");
	else
		text = arena_printf(arena, "%s. So fewer than %.2g%% would fail (95%% sure).", text,
				    100 * failure_bound(crash));
	/* A recording without a flush is one gap. */
	if (crash->flush_gaps > crash->checks)
		text = arena_printf(arena, "%s The cuts fell in %s of %s gaps between flushes.",
				    text, format_count(crash->gaps_cut).text,
				    format_count(crash->flush_gaps).text);
	if (!(crash->cuts > 0))
		blind = "A crash stops only the filesystem, so it cannot show what a drive's cache loses.";
	else if (crash->check)
		blind = "Cuts cannot see a real drive's faults, or damage that the check does not look for.";
	return join(arena, text, " ", blind);
}

/* The proof is that of the best configuration; if that has none, the weakest of the clean ones. */
void describe_cuts(struct comparison *first)
{
	const struct standings *standings = &first->standings;
	const struct crash *clean = NULL;

	for (size_t i = 0; i < standings->count; i++) {
		const struct cell *cell = &standings->items[i].overall;

		for (const struct crash *crash = &cell->series->crash; crash; crash = crash->next) {
			if (crash->example)
				say(first->arena, &first->answer->failed_cuts, "%s",
				    failed_cut_in_words(first, cell, crash));
			if (failure_bound(crash) > (clean ? failure_bound(clean) : 0) &&
			    (!standings->best || &standings->items[i] == standings->best ||
			     first->answer->question == QUESTION_CHANGE)) {
				clean = crash;
				first->answer->proof = proof_of(first, cell, crash);
			}
		}
	}
}

static int by_share(const void *left, const void *right)
{
	const struct cell *a = *(const struct cell *const *)left,
			  *b = *(const struct cell *const *)right;
	double a_share = whole_share(deciding_crash(a)), b_share = whole_share(deciding_crash(b));

	return a_share != b_share ? (a_share < b_share) - (a_share > b_share) : (a > b) - (a < b);
}

void name_crashes(struct comparison *table)
{
	const struct standings *standings = &table->standings;
	const struct cell **counted = NULL;
	const char *shares = "";
	size_t count = 0;

	for (size_t i = 0; i < standings->count; i++) {
		const struct cell *cell = &standings->items[i].overall;
		const struct crash *crash = deciding_crash(cell);
		const char *name = configuration_name(table, cell);

		if (cell_safety(cell) == SAFETY_UNSAFE)
			say(table->arena, &table->findings, "%s %s.",
			    *name ? name : "This configuration", safety_in_words(table, cell));
		if (crash && crash->at_equal_progress && !isnan(whole_share(crash)) &&
		    (!count || !strcmp(crash->phase, deciding_crash(counted[0])->phase)))
			ARENA_PUSH(table->arena, counted, count, cell);
	}
	if (!count)
		return;
	qsort(counted, count, sizeof(void *), by_share);
	for (size_t i = 0; i < count; i++)
		shares = join(
			table->arena, shares, ", ",
			join(table->arena,
			     arena_printf(
				     table->arena, "%s",
				     format_share(whole_share(deciding_crash(counted[i]))).text),
			     " with ", configuration_name(table, counted[i])));
	say(table->arena, &table->findings,
	    "Of the files that %s had finished, at equal progress, these came back whole: %s.",
	    deciding_crash(counted[0])->phase, shares);
}
