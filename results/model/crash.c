#include "results/model/crash.h"

#include <math.h>

enum safety crash_safety(const struct crash *crash)
{
	if (crash->unsafe_cuts > 0)
		return SAFETY_UNSAFE;
	if (crash->promising_cuts > 0)
		return SAFETY_SAFE;
	return crash->checked_cuts > 0 ? SAFETY_NO_PROMISE : SAFETY_UNKNOWN;
}

enum safety overall_safety(const struct crash *first)
{
	struct crash sum = { 0 };

	for (const struct crash *crash = first; crash; crash = crash->next) {
		sum.unsafe_cuts += crash->unsafe_cuts;
		sum.promising_cuts += crash->promising_cuts;
		sum.checked_cuts += crash->checked_cuts;
	}
	return crash_safety(&sum);
}

bool is_barely_safe(const struct crash *crash)
{
	return crash_safety(crash) == SAFETY_SAFE && has_few_cuts(crash);
}

bool is_barely_safe_overall(const struct crash *first)
{
	for (const struct crash *crash = first; crash; crash = crash->next)
		if (is_barely_safe(crash))
			return overall_safety(first) == SAFETY_SAFE;
	return false;
}

static const char *name_of(enum safety safety, bool is_barely)
{
	static const char *const names[] = { "", "safe", "no promise", "unsafe" };

	return is_barely ? "safe?" : names[safety];
}

const char *safety_name(const struct crash *crash)
{
	return name_of(crash_safety(crash), is_barely_safe(crash));
}

const char *overall_safety_name(const struct crash *first)
{
	return name_of(overall_safety(first), is_barely_safe_overall(first));
}

double whole_share(const struct crash *crash)
{
	const struct crash_counts *files = &crash->shares.files;

	return files->finished > 0 ? files->whole / files->finished : NAN;
}

double failure_bound(const struct crash *crash)
{
	double cuts = crash->promising_cuts > 0 ? crash->promising_cuts : crash->checked_cuts;

	return cuts > 0 && !(crash->unsafe_cuts > 0) ? 1 - pow(0.05, 1 / cuts) : NAN;
}
