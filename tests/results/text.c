#include "base/text.h"

#include <math.h>

#include "results/model/metric.h"
#include "tests/support/support.h"

Test(text, figures_have_three_digits_and_a_unit)
{
	static const struct {
		double value;
		enum unit unit;
		const char *text;
	} cases[] = {
		{ 1.234e9, UNIT_NS, "1.23 s" },
		{ 999.6e6, UNIT_NS, "1.00 s" },
		{ 4321e9, UNIT_NS, "4321 s" },
		{ 45600, UNIT_NS, "45.6 µs" },
		{ 0, UNIT_COUNT, "0" },
		{ 7, UNIT_COUNT, "7" },
		{ 19755, UNIT_COUNT, "19.8k" },
		{ -2.5e6, UNIT_BYTES, "-2.50 MB" },
		{ 0.425, UNIT_SHARE, "42.5%" },
		{ 1, UNIT_FACTOR, "1.00x" },
		{ 0.0042, UNIT_FACTOR, "0.0042x" },
		{ NAN, UNIT_NS, "-" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct figure figure = format_value(cases[i].value, cases[i].unit);

		cr_expect_str_eq(figure.text, cases[i].text);
	}
}

Test(text, cleaning_spells_out_what_a_terminal_would_obey)
{
	struct arena arena = { 0 };

	cr_expect_str_eq(clean_text(&arena, "größe 測試 😀"), "größe 測試 😀");
	cr_expect_str_eq(clean_text(&arena, "\033[2J\t\n"), "\\x1b[2J\\x09\\x0a");
	cr_expect_str_eq(clean_text(&arena, "caf\xe9"), "caf\\xe9");
	cr_expect_str_eq(clean_text(&arena, "\xc2\x9b\xed\xa0\x80"), "\\xc2\\x9b\\xed\\xa0\\x80");
	arena_free(&arena);
}

Test(text, wide_characters_take_two_columns)
{
	cr_expect_eq(text_width("a測試ö"), 6);
	cr_expect_eq(text_fit("a測試ö", 4), 4);
}

Test(text, every_metric_is_found_by_its_name)
{
	for (enum metric_id id = 0; id < METRIC_COUNT; id++)
		cr_expect_eq(metric_find(metrics[id].name), id);
	cr_expect_eq(metric_find("Device_Writes"), METRIC_WRITES);
	cr_expect_eq(metric_find("p101"), METRIC_COUNT);
	cr_expect_eq(metric_find(""), METRIC_COUNT);
}

Test(text, a_share_is_never_rounded_to_none_or_all)
{
	static const struct {
		double share;
		const char *text;
	} cases[] = {
		{ 0, "0%" }, { 0.001, "<1%" }, { 0.999, ">99%" }, { 1, "100%" }, { NAN, "-" }
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct figure figure = format_share(cases[i].share);

		cr_expect_str_eq(figure.text, cases[i].text);
	}
}

Test(text, counts_have_commas)
{
	struct figure figures[] = { format_count(999.6), format_count(-100100), format_count(12) };

	cr_expect_str_eq(figures[0].text, "1,000");
	cr_expect_str_eq(figures[1].text, "-100,100");
	cr_expect_str_eq(figures[2].text, "12");
}
