/* Speed against survival: a point for each configuration, named wherever there is room. */
#include <math.h>
#include <string.h>

#include "results/html/main_chart.h"

/* In pixels, but for the first four. */
enum {
	MOST_NAMES = 60,
	NAMING_TRIES = 12,
	NAMES_IN_A_NOTE = 6,
	RANGE_FOR_LOGARITHMS = 8,
	LEFT_MARGIN = 62,
	RIGHT_MARGIN = 20,
	ROOM_ABOVE = 64, /* for the names of the points at 100% */
	ROOM_BELOW = 24,
	SHARES_HEIGHT = 230,
	UNCUT_HEIGHT = 40,
	POINT_RADIUS = 5,
	ANSWER_RADIUS = 11,
	NAME_HEIGHT = 14,
	LONGEST_LEADER = 100,
};

#define RING "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0"
#define DISC "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"

enum {
	SIGN_BARELY_SAFE = SAFETY_UNSAFE + 1
};

static const struct sign {
	const char *meaning, *path;
	enum tint tint;
} signs[] = {
	[SAFETY_UNKNOWN] = { "no checked cut", DISC, TINT_SOFT },
	[SAFETY_SAFE] = { "safe", DISC, TINT_GOOD },
	[SAFETY_NO_PROMISE] = { "no promise", "M0-5 5 0 0 5-5 0z", TINT_DOUBT },
	[SAFETY_UNSAFE] = { "unsafe", "M-4-4 4 4M-4 4 4-4", TINT_BAD },
	[SIGN_BARELY_SAFE] = { "safe? (few cuts)", DISC, TINT_DOUBT },
};

struct scatter {
	const struct standings *standings;
	const struct cell **cells; /* the answer first, then from the fastest down */
	size_t count;
	const char *phases; /* those that were cut */
	bool of_files;	    /* the height is the share of whole files, not of cuts that passed */
	bool has_uncut;

	struct scale scale;
	struct box plot;
	struct box *taken; /* first the points, in the order of the cells; then names and leaders */
	size_t taken_count;
};

static bool was_checked(const struct cell *cell)
{
	return cell_safety(cell) != SAFETY_UNKNOWN;
}

bool shows_survival(const struct comparison *table)
{
	const struct standings *standings = &table->standings;

	for (size_t i = 0; table->answer->question == QUESTION_CHOICE && i < standings->count; i++)
		if (!standings->items[i].unranked && was_checked(&standings->items[i].overall))
			return true;
	return false;
}

static double kept_share(const struct page *page, const struct crash *crash)
{
	struct crash_counts counted = survival_of(crash, &page->crashes).counted;

	return counted.whole / counted.finished;
}

static struct scatter scatter_of(struct page *page)
{
	const struct standings *standings = &page->table->standings;
	enum unit unit = metrics[standings->table->metric].unit;
	struct scatter scatter = { standings, .of_files = true };
	double least = INFINITY, most = 0;
	struct index phases = { 0 };

	if (standings->best)
		ARENA_PUSH(page->arena, scatter.cells, scatter.count, &standings->best->overall);
	for (size_t i = 0; i < standings->count; i++)
		if (!standings->items[i].unranked && &standings->items[i] != standings->best)
			ARENA_PUSH(page->arena, scatter.cells, scatter.count,
				   &standings->items[i].overall);
	for (size_t i = 0; i < scatter.count; i++) {
		const struct cell *cell = scatter.cells[i];
		const struct crash *crash = deciding_crash(cell);

		least = fmin(least, fmin(cell->estimate, spread_span(cell).from));
		most = fmax(most, cell->estimate);
		scatter.has_uncut |= !was_checked(cell);
		if (!was_checked(cell))
			continue;
		if (index_is_new(page->arena, &phases, crash->phase, strlen(crash->phase)))
			scatter.phases = join(page->arena, scatter.phases, " or ", crash->phase);
		scatter.of_files &= crash->at_equal_progress && !crash->check &&
				    !isnan(kept_share(page, crash)) && phases.count == 1;
	}
	scatter.scale = scale_new(unit, least > 0 && most > RANGE_FOR_LOGARITHMS * least);
	for (size_t i = 0; i < scatter.count; i++)
		scale_include_cell(&scatter.scale, scatter.cells[i]);
	return scatter;
}

static double y_of_share(const struct scatter *scatter, double share)
{
	return scatter->plot.y + ROOM_ABOVE +
	       (isnan(share) ? SHARES_HEIGHT + UNCUT_HEIGHT : SHARES_HEIGHT * (1 - share));
}

static double share_of(const struct page *page, const struct scatter *scatter,
		       const struct cell *cell)
{
	if (!was_checked(cell))
		return NAN;
	return scatter->of_files ? kept_share(page, deciding_crash(cell))
				 : passed_share(page, deciding_crash(cell));
}

static void draw_level(struct canvas *canvas, const struct scatter *scatter, double share)
{
	double y = y_of_share(scatter, share);

	draw_line(canvas, (struct box){ scatter->plot.x, y, scatter->plot.width, 0 }, TINT_RULE);
	draw_text(canvas, scatter->plot.x - 8, y, TINT_SOFT, TEXT_RIGHT,
		  isnan(share) ? "not cut" : format_share(share).text);
}

/* Whole decades at both ends would crowd the points, so the scale ends near them if two ticks stay.
 */
static void round_closely(struct scale *scale, double width)
{
	double low = scale->low - 0.6, high = scale->high + 0.4;

	scale_round(scale, width);
	if (scale->logarithmic && floor(high) >= ceil(low) + scale->step) {
		scale->low = low;
		scale->high = high;
	}
}

static void draw_axes(struct canvas *canvas, struct scatter *scatter)
{
	const char *cuts = canvas->page->crashes.shutdowns ? "Crashes" : "Power cuts";
	const char *files = canvas->page->crashes.files_apart
				    ? "Finished files that came back whole"
				    : "Finished entries that came back whole";

	scatter->plot = (struct box){ LEFT_MARGIN, canvas->y + 6,
				      canvas->width - LEFT_MARGIN - RIGHT_MARGIN,
				      ROOM_ABOVE + SHARES_HEIGHT + ROOM_BELOW +
					      UNCUT_HEIGHT * scatter->has_uncut };
	canvas->y = scatter->plot.y + scatter->plot.height;
	round_closely(&scatter->scale, scatter->plot.width / 16);
	draw_grid(canvas, scatter->plot, &scatter->scale, canvas->y + LINE_HEIGHT / 2.0);
	open_group(canvas, "upward", NULL);
	for (int quarter = 0; quarter <= 4; quarter++)
		draw_level(canvas, scatter, quarter / 4.0);
	close_group(canvas);
	if (scatter->has_uncut)
		draw_level(canvas, scatter, NAN);
	put(canvas->page, "<g transform='translate(7 %.1f) rotate(-90)'>",
	    y_of_share(scatter, 0.5));
	draw_text(canvas, 0, 0, TINT_INK, TEXT_CENTRED,
		  scatter->of_files
			  ? files
			  : join(canvas->page->arena, cuts, " ", "that passed the checks"));
	close_group(canvas);
	canvas->y += LINE_HEIGHT;
	draw_paragraph(
		canvas, TINT_INK, TEXT_CENTRED,
		axis_title(canvas->page, overall_title(scatter->standings), &scatter->scale));
}

static size_t sign_of(const struct cell *cell)
{
	return is_barely_safe_overall(&cell->series->crash) ? SIGN_BARELY_SAFE
							    : (size_t)cell_safety(cell);
}

static void draw_sign(struct canvas *canvas, struct box box, size_t sign)
{
	draw_shape(canvas, box.x + box.width / 2, box.y + box.height / 2, signs[sign].tint,
		   signs[sign].path, sign == SAFETY_SAFE);
}

static bool is_answer(const struct scatter *scatter, size_t place)
{
	return !place && scatter->standings->best;
}

static void draw_point(struct canvas *canvas, struct scatter *scatter, size_t place)
{
	const struct comparison *table = scatter->standings->table;
	const struct cell *cell = scatter->cells[place];
	double x = x_in(scatter->plot, &scatter->scale, cell->estimate);
	double y = y_of_share(scatter, share_of(canvas->page, scatter, cell));
	double radius = is_answer(scatter, place) ? ANSWER_RADIUS : POINT_RADIUS;
	struct box box = { x - radius, y - radius, 2 * radius, 2 * radius };

	open_group(canvas, is_answer(scatter, place) ? "spot chosen" : "spot",
		   arena_printf(table->arena, "%s (%s) %s", configuration_name(table, cell),
				value_in_words(table, cell->estimate),
				safety_in_words(table, cell)));
	draw_spread(canvas, scatter->plot, &scatter->scale, y, cell);
	draw_sign(canvas, box, sign_of(cell));
	if (is_answer(scatter, place))
		draw_shape(canvas, x, y, TINT_GOOD, RING, false);
	close_group(canvas);
	ARENA_PUSH(table->arena, scatter->taken, scatter->taken_count, box);
}

static bool is_free(const struct scatter *scatter, struct box box)
{
	for (const struct box *other = scatter->taken;
	     other < scatter->taken + scatter->taken_count; other++)
		if (box.x < other->x + other->width && other->x < box.x + box.width &&
		    box.y < other->y + other->height && other->y < box.y + box.height)
			return false;
	return true;
}

/* A leader counts as a row of small boxes; this is the one at so many pixels from its start. */
static struct box step_of(struct box leader, int along)
{
	double share = along / hypot(leader.width, leader.height);

	return (struct box){ leader.x + share * leader.width - 1,
			     leader.y + share * leader.height - 1, 2, 2 };
}

/* A leader that crossed another point would seem to name that one. */
static bool is_clear(const struct scatter *scatter, struct box leader)
{
	for (int along = 2; along < hypot(leader.width, leader.height); along += 3)
		if (!is_free(scatter, step_of(leader, along)))
			return false;
	return true;
}

struct point_name {
	size_t place; /* of its point */
	const char *text;
	unsigned int flags;
	bool fits;
	struct box box, leader;
};

/* Tries one of eight sides of a point, at a distance from its edge, and takes the room if it fits.
 */
static void try_side(struct canvas *canvas, struct scatter *scatter, struct point_name *name,
		     int side, double distance)
{
	static const int sides[][2] = { { 1, 0 },  { -1, 0 },  { 0, -1 }, { 0, 1 },
					{ 1, -1 }, { -1, -1 }, { 1, 1 },  { -1, 1 } };
	struct box point = scatter->taken[name->place], plot = scatter->plot;
	unsigned int bold = name->flags & TEXT_BOLD;
	double across = sides[side][0], down = sides[side][1], radius = point.width / 2;
	double width = drawn_width(name->text, bold) + 4, slant = across && down ? 0.4 : 1;
	struct box leader = { point.x + radius * (1 + slant * across),
			      point.y + radius * (1 + down), slant * across * distance,
			      down * distance };
	struct box box = { leader.x + leader.width + (across - 1) * width / 2,
			   leader.y + leader.height + (down - 1) * NAME_HEIGHT / 2, width,
			   NAME_HEIGHT };

	name->fits = box.x >= plot.x && box.x + width <= canvas->width && box.y >= plot.y &&
		     box.y + NAME_HEIGHT <= plot.y + plot.height && is_free(scatter, box) &&
		     is_clear(scatter, leader);
	if (!name->fits)
		return;
	name->box = box;
	name->leader = leader;
	name->flags = bold | (across < 0 ? TEXT_RIGHT : 0) | (across ? 0 : TEXT_CENTRED);
	ARENA_PUSH(canvas->page->arena, scatter->taken, scatter->taken_count, box);
	for (int along = 2; along < hypot(leader.width, leader.height) - 3; along += 3)
		ARENA_PUSH(canvas->page->arena, scatter->taken, scatter->taken_count,
			   step_of(leader, along));
}

/* Returns how many do not fit. Those move to the front, behind the first, for the next try. */
static size_t place_names(struct canvas *canvas, struct scatter *scatter, struct point_name *names,
			  size_t count)
{
	size_t unnamed = 0;

	scatter->taken_count = scatter->count;
	for (size_t i = 0; i < count; i++) {
		struct point_name name = names[i];

		name.fits = false;
		for (int distance = 7; distance < LONGEST_LEADER; distance += NAME_HEIGHT + 1)
			for (int side = 0; !name.fits && side < 8; side++)
				try_side(canvas, scatter, &name, side, distance);
		unnamed += !name.fits;
		if (!name.fits && i)
			memmove(names + 2, names + 1, (i - 1) * sizeof(name));
		names[!name.fits && i ? 1 : i] = name;
	}
	return unnamed;
}

static void draw_name(struct canvas *canvas, const struct point_name *name)
{
	struct box box = name->box;
	double inset = name->flags & TEXT_CENTRED ? box.width / 2
		       : name->flags & TEXT_RIGHT ? box.width - 2
						  : 2;

	open_group(canvas, "label", NULL);
	draw_line(canvas, name->leader, TINT_SOFT);
	draw_text(canvas, box.x + inset, box.y + box.height / 2,
		  name->flags & TEXT_BOLD ? TINT_GOOD : TINT_INK, name->flags, name->text);
	close_group(canvas);
}

/* Where the answer's name spells out the axes, the others save room by giving only their values. */
static const char *name_of_point(const struct scatter *scatter, size_t place)
{
	const struct standings *standings = scatter->standings;
	bool is_short = place && standings->best && names_its_axes(standings->table);

	for (size_t i = 0; is_short && i < standings->count; i++)
		if (&standings->items[i].overall == scatter->cells[place])
			return standings->items[i].title;
	return configuration_name(standings->table, scatter->cells[place]);
}

/* Draws the try that fits the most names. A note has the others, or else their number. */
static void draw_names(struct canvas *canvas, struct scatter *scatter)
{
	struct point_name names[MOST_NAMES], best[MOST_NAMES];
	size_t count = scatter->count < MOST_NAMES ? scatter->count : MOST_NAMES, fewest = SIZE_MAX;
	struct arena *arena = canvas->page->arena;
	const char *note = NULL;

	for (size_t i = 0; i < count; i++) {
		const struct cell *cell = scatter->cells[i];
		const char *rank =
			is_decided(scatter->standings) ? "The answer: " : "In the lead: ";
		const char *text = arena_printf(
			canvas->page->arena, "%s%s%s", is_answer(scatter, i) ? rank : "",
			name_of_point(scatter, i), simulation_mark(canvas->page, cell));

		names[i] = (struct point_name){
			i, fitted(canvas, text, TEXT_BOLD, 0.7 * scatter->plot.width),
			.flags = is_answer(scatter, i) ? TEXT_BOLD : 0
		};
	}
	for (int try = 0; fewest && try < NAMING_TRIES; try++) {
		size_t unnamed = place_names(canvas, scatter, names, count);

		if (unnamed < fewest) {
			fewest = unnamed;
			memcpy(best, names, count * sizeof(*names));
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (best[i].fits)
			draw_name(canvas, &best[i]);
		else
			note = join(arena, note, "; ",
				    join(arena, best[i].text, " at ",
					 value_in_words(scatter->standings->table,
							scatter->cells[best[i].place]->estimate)));
	}
	if (fewest > NAMES_IN_A_NOTE || count < scatter->count)
		note = arena_printf(arena, "%zu of the points", scatter->count - count + fewest);
	if (note)
		draw_paragraph(canvas, TINT_SOFT, 0, join(arena, "No room for a name", ": ", note));
}

static void draw_legend(struct canvas *canvas, const struct scatter *scatter)
{
	bool drawn[COUNT_OF(signs)] = { false };

	for (size_t i = 0; i < scatter->count; i++)
		drawn[sign_of(scatter->cells[i])] = true;
	for (size_t sign = 0; sign < COUNT_OF(signs); sign++)
		if (drawn[sign])
			draw_sign(canvas, draw_key(canvas, signs[sign].meaning), sign);
	end_legend(canvas, scatter->cells, scatter->count);
}

void draw_survival(struct canvas *canvas)
{
	struct page *page = canvas->page;
	struct scatter scatter = scatter_of(page);
	size_t unranked = scatter.standings->count - scatter.count;

	draw_paragraph(canvas, TINT_INK, TEXT_BOLD | TEXT_LARGE,
		       arena_printf(page->arena, "Speed against survival of %s in %s",
				    page->crashes.shutdowns ? "crashes" : "power cuts",
				    scatter.phases));
	draw_paragraph(canvas, TINT_SOFT, 0,
		       join(page->arena, table_caption(scatter.standings->table, false), "; ",
			    cells_legend(scatter.standings->table, NULL, 0)));
	draw_legend(canvas, &scatter);
	draw_axes(canvas, &scatter);
	for (size_t i = 0; i < scatter.count; i++)
		draw_point(canvas, &scatter, i);
	draw_names(canvas, &scatter);
	if (unranked)
		draw_paragraph(canvas, TINT_SOFT, 0,
			       arena_printf(page->arena,
					    "Not drawn: %zu configuration%s without a figure.",
					    unranked, plural(unranked)));
}
