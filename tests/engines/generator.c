#include <stdlib.h>
#include <string.h>

#include "core/sources/backend.h"
#include "tests/support/support.h"

#define ENTRIES 200000

struct samples {
	uint64_t values[ENTRIES];
	size_t count;
};

static int ascending(const void *left, const void *right)
{
	uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static void assert_percentile(struct samples *samples, size_t percent, double want, double within)
{
	size_t rank = (samples->count - 1) * percent / 100;
	double got;

	qsort(samples->values, samples->count, sizeof(uint64_t), ascending);
	got = (double)samples->values[rank];
	cr_assert_float_eq(got, want, want * within + 0.01, "p%zu is %g, not %g", percent, got,
			   want);
}

static size_t depth_of(const char *path)
{
	size_t depth = 1;

	for (; *path; path++)
		depth += *path == '/';
	return depth;
}

static struct tree_summary summarize(const char *spec)
{
	struct tree_summary summary;
	struct fault fault = { 0 };

	cr_assert(source_summarize(spec, &summary, &fault) == 0, "%s", fault.text);
	return summary;
}

Test(generator, source_has_the_shape_of_linux)
{
	static struct samples sizes, children, depths;
	struct fault fault = { 0 };
	struct source *source = source_open("gen:source,entries=200000", DATA_REAL, NULL, &fault);
	size_t folder_at[16] = { 0 };
	struct entry entry;

	while (source_next(source, &entry) > 0) {
		size_t depth = depth_of(entry.path);

		depths.values[depths.count++] = depth;
		if (depth > 1)
			children.values[folder_at[depth - 1]]++;
		if (entry.type == ENTRY_FOLDER)
			folder_at[depth] = children.count++;
		else
			sizes.values[sizes.count++] = entry.size;
	}
	source_free(source);
	cr_assert_eq(depths.count, ENTRIES);
	cr_assert_float_eq((double)children.count / ENTRIES, 0.06, 0.004);
	assert_percentile(&sizes, 10, 446, 0.05);
	assert_percentile(&sizes, 50, 3873, 0.05);
	assert_percentile(&sizes, 90, 28806, 0.05);
	assert_percentile(&sizes, 99, 124988, 0.1);
	assert_percentile(&children, 50, 7, 0);
	assert_percentile(&children, 90, 34, 0.1);
	assert_percentile(&children, 99, 160, 0.15);
	assert_percentile(&depths, 50, 4, 0);
	cr_assert_leq(depths.values[ENTRIES - 1], 10);
}

/* Stored results name their tree by these, so a change here makes old and new incomparable. */
Test(generator, trees_are_the_same_everywhere)
{
	static const char *const known[][2] = {
		{ "gen:source", "c7c1d567b173b351" }, { "gen:pkgsrc", "f437c973e9f1bc51" },
		{ "gen:flat", "dd1408075fe81475" },   { "gen:deep", "08ff6ce60537aded" },
		{ "gen:dev", "838db55b4e451182" },    { "gen:cproject", "752290795201f6b5" },
		{ "gen:spool", "42b68bab40586a0a" },
	};

	for (size_t i = 0; i < sizeof(known) / sizeof(*known); i++)
		cr_expect_str_eq(summarize(known[i][0]).fingerprint, known[i][1], "%s is now %s",
				 known[i][0], summarize(known[i][0]).fingerprint);
	cr_assert_str_neq(summarize("gen:source,seed=2").fingerprint, known[0][1]);
}

Test(generator, profiles_have_their_character)
{
	struct tree_summary pkgsrc = summarize("gen:pkgsrc"), dev = summarize("gen:dev");
	struct tree_summary spool = summarize("gen:spool,entries=250, size=10,per_folder=100");

	cr_assert_gt(pkgsrc.by_type[ENTRY_FOLDER], pkgsrc.entries / 5);
	cr_assert_lt(pkgsrc.bytes / pkgsrc.by_type[ENTRY_FILE], 1024);
	cr_assert_eq(summarize("gen:flat,entries=77").by_type[ENTRY_FILE], 77);
	for (int type = ENTRY_FOLDER; type < ENTRY_TYPES; type++)
		cr_assert_gt(dev.by_type[type], 0);
	cr_assert(spool.by_type[ENTRY_FILE] == 250 && spool.entries == 253 && spool.bytes == 2500);
}

Test(generator, content_does_not_depend_on_the_chunk_size)
{
	enum {
		SIZE = 3000000
	};
	static char whole[2][SIZE];
	const size_t limits[] = { 10240, SIZE_MAX };

	for (int i = 0; i < 2; i++) {
		struct fault fault = { 0 };
		struct source *source =
			source_open("gen:flat,entries=1,size=3000000", DATA_REAL, NULL, &fault);
		struct entry entry;
		struct chunk chunk;
		size_t size = 0;

		cr_assert_eq(source_next(source, &entry), 1);
		for (; source_read(source, limits[i], &chunk) > 0; size += chunk.size)
			memcpy(whole[i] + size, chunk.bytes, chunk.size);
		cr_assert_eq(size, SIZE);
		source_free(source);
	}
	cr_assert(memcmp(whole[0], whole[1], SIZE) == 0);
}

Test(generator, bad_specs_name_the_cause)
{
	static const char *const cases[][2] = {
		{ "gen:", "unknown profile ''" },
		{ "gen:sauce", "unknown profile 'sauce'" },
		{ "gen:source,files=3", "unknown setting 'files'" },
		{ "gen:source,depth=3", "unknown setting 'depth'" },
		{ "gen:source,entries=0", "entries takes a whole number from 1" },
		{ "gen:source,entries=-1", "entries takes" },
		{ "gen:source,entries=1e6", "entries takes" },
		{ "gen:source,entries=10,000", "unknown setting '000'" },
		{ "gen:source,entries", "entries takes" },
		{ "gen:source,seed=99999999999999999999", "seed takes" },
	};

	for (size_t i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		struct fault fault = { 0 };

		cr_assert_null(source_open(cases[i][0], DATA_REAL, NULL, &fault), "%s",
			       cases[i][0]);
		assert_contains(fault.text, cases[i][1]);
	}
}
