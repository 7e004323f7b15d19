#include "results/html/canvas.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "results/render/layout.h"

enum {
	LARGE_TEXT_SIZE = 15,
	SIGN_WIDTH = 16,
	KEY_GAP = 16,
};

static void open_mark(struct canvas *canvas, const char *element, enum tint tint)
{
	/* The names and the light colours of page.css. */
	static const char *const tints[][2] = {
		[TINT_INK] = { "ink", "#18202b" },   [TINT_SOFT] = { "soft", "#586373" },
		[TINT_RULE] = { "rule", "#dfe3e9" }, [TINT_GOOD] = { "good", "#0b62b0" },
		[TINT_BAD] = { "bad", "#b23c0b" },   [TINT_DOUBT] = { "doubt", "#8a5a00" },
	};

	put(canvas->page, "<%s class='in-%s' color='%s'", element, tints[tint][0], tints[tint][1]);
}

static double size_of(unsigned int flags)
{
	return flags & TEXT_LARGE ? LARGE_TEXT_SIZE : TEXT_SIZE;
}

double drawn_width(const char *text, unsigned int flags)
{
	double ems = 0.63 * (double)text_width(text);

	for (; *text; text++)
		ems += strchr(" .,:;'()-/fijlrt", *text) ? -0.28
		       : strchr("%=@~MWmw", *text)	 ? 0.3
		       : isupper((unsigned char)*text)	 ? 0.08
							 : 0;
	return ems * size_of(flags) * (flags & TEXT_BOLD ? 1.14 : 1);
}

const char *fitted(struct canvas *canvas, const char *text, unsigned int flags, double width)
{
	size_t columns = (size_t)fmin((double)text_width(text), fmax(width, 0) / 4);
	const char *shown = text;

	while (columns > 3 && drawn_width(shown, flags) > width)
		shown = shorten_name(canvas->page->arena, text, --columns, "…");
	return shown;
}

void draw_text(struct canvas *canvas, double x, double y, enum tint tint, unsigned int flags,
	       const char *text)
{
	if (!text || !*text)
		return;
	open_mark(canvas, "text fill='currentColor'", tint);
	put(canvas->page, " x='%.1f' y='%.1f' font-size='%g'%s%s", x, y + 0.35 * size_of(flags),
	    size_of(flags), flags & TEXT_BOLD ? " font-weight='bold'" : "",
	    flags & TEXT_CENTRED ? " text-anchor='middle'"
	    : flags & TEXT_RIGHT ? " text-anchor='end'"
				 : "");
	put_text(canvas->page, ">", text, "</text>\n");
}

/* As many whole words as fit; a word that is too long for a line is cut. */
static const char *first_line(struct canvas *canvas, const char *text, unsigned int flags)
{
	size_t columns = (size_t)canvas->width / 4, length;
	char *line = arena_copy(canvas->page->arena, text, text_fit(text, columns));
	char *space;

	while (drawn_width(line, flags) > canvas->width)
		line[text_fit(line, --columns)] = '\0';
	length = strlen(line);
	space = strrchr(line, ' ');
	if (text[length] && text[length] != ' ' && space && space > line)
		*space = '\0';
	return line;
}

void draw_paragraph(struct canvas *canvas, enum tint tint, unsigned int flags, const char *text)
{
	double height = size_of(flags) * LINE_HEIGHT / TEXT_SIZE;

	while (text && *text) {
		const char *line = first_line(canvas, text, flags);

		draw_text(canvas, flags & TEXT_CENTRED ? canvas->width / 2 : 0,
			  canvas->y + height / 2, tint, flags, line);
		canvas->y += height;
		text += strlen(line);
		text += strspn(text, " ");
	}
}

void draw_box(struct canvas *canvas, struct box box, enum tint tint, double opacity)
{
	open_mark(canvas, "rect fill='currentColor'", tint);
	put(canvas->page, " x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill-opacity='%.2g'/>",
	    fmin(box.x, box.x + box.width), box.y, fabs(box.width), box.height, opacity);
}

void draw_line(struct canvas *canvas, struct box box, enum tint tint)
{
	open_mark(canvas, "line stroke='currentColor'", tint);
	put(canvas->page, " x1='%.1f' y1='%.1f' x2='%.1f' y2='%.1f'/>", box.x, box.y,
	    box.x + box.width, box.y + box.height);
}

void draw_shape(struct canvas *canvas, double x, double y, enum tint tint, const char *path,
		bool filled)
{
	open_mark(canvas, "path stroke='currentColor' stroke-width='1.75'", tint);
	put(canvas->page, " fill='%s' transform='translate(%.1f %.1f)' d='%s'/>",
	    filled ? "currentColor" : "none", x, y, path);
}

void open_group(struct canvas *canvas, const char *class, const char *words)
{
	put(canvas->page, "<g class='%s'>", class);
	if (words)
		put_text(canvas->page, "<title>", words, "</title>");
}

void close_group(struct canvas *canvas)
{
	put(canvas->page, "</g>\n");
}

double x_in(struct box plot, const struct scale *scale, double value)
{
	return plot.x + plot.width * scale_percent(scale, value) / 100;
}

void draw_grid(struct canvas *canvas, struct box plot, const struct scale *scale, double y)
{
	double at;

	open_group(canvas, "across", NULL);
	for (int i = 0; !isnan(at = scale_tick(scale, i)); i++) {
		double x = x_in(plot, scale, at);

		draw_line(canvas, (struct box){ x, plot.y, 0, plot.height }, TINT_RULE);
		draw_text(canvas, x, y, TINT_SOFT, x > 0 ? TEXT_CENTRED : 0,
			  tick_label(canvas->page, at, scale->unit));
	}
	close_group(canvas);
}

static void draw_whisker(struct canvas *canvas, enum mark mark, double from, double to, double y)
{
	open_mark(canvas, "path fill='none' stroke='currentColor'", TINT_INK);
	if (mark == MARK_INTERVAL)
		put(canvas->page, " d='M%.1f %.1fv6m0-3H%.1fm0-3v6'/>", from, y - 3, to);
	else
		put(canvas->page, " stroke-dasharray='2 2' d='M%.1f %.1fH%.1f'/>", from, y, to);
}

void draw_spread(struct canvas *canvas, struct box plot, const struct scale *scale, double y,
		 const struct cell *cell)
{
	struct span span = spread_span(cell);
	double from = x_in(plot, scale, span.from), to = x_in(plot, scale, span.to);

	if (isfinite(from + to))
		draw_whisker(canvas, span.mark, from, to, y);
}

struct box draw_key(struct canvas *canvas, const char *meaning)
{
	const char *text = fitted(canvas, meaning, 0, canvas->width - SIGN_WIDTH - 5);
	double width = SIGN_WIDTH + 5 + drawn_width(text, 0);
	struct box sign;

	if (canvas->key_x + width > canvas->width) {
		canvas->key_x = 0;
		canvas->y += LINE_HEIGHT;
	}
	sign = (struct box){ canvas->key_x, canvas->y + 3, SIGN_WIDTH, LINE_HEIGHT - 6 };
	open_group(canvas, "key", NULL);
	draw_text(canvas, sign.x + SIGN_WIDTH + 5, sign.y + sign.height / 2, TINT_INK, 0, text);
	close_group(canvas);
	canvas->key_x += width + KEY_GAP;
	return sign;
}

void end_legend(struct canvas *canvas, const struct cell *const *cells, size_t count)
{
	bool said[MARK_COUNT] = { false };

	for (size_t i = 0; i < count; i++) {
		struct span span = spread_span(cells[i]);
		struct box sign;

		if (isnan(span.from) || said[span.mark])
			continue;
		said[span.mark] = true;
		sign = draw_key(canvas, span.mark == MARK_INTERVAL ? INTERVAL_KEY : RANGE_KEY);
		draw_whisker(canvas, span.mark, sign.x + 1, sign.x + sign.width,
			     sign.y + sign.height / 2);
	}
	canvas->y += canvas->key_x > 0 ? LINE_HEIGHT : 0;
	canvas->key_x = 0;
}
