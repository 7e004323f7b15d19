/* What every section of the page shares: the stream, the panels, and small pieces of markup. */
#ifndef RESULTS_HTML_PAGE_H
#define RESULTS_HTML_PAGE_H

#include "results/render/captions.h"
#include "results/render/render.h"
#include "results/render/sheet.h"
#include "results/render/survival.h"

/* In rem, as page.css has them: the page, on screen and on paper, and a column of figures. */
#define PAGE_WIDTH 66.0
#define FIGURE_WIDTH 4.75

/* Cells that may share a scale: as a rule, the configurations of one phase. */
struct panel {
	const char *title;
	const struct cell **cells;
	size_t count;
	bool mixed;   /* of several workloads, which the rows then name */
	bool of_cuts; /* its rows show what the cuts did, whatever became of the timed work */
};

struct page {
	FILE *out;
	const struct comparison *table;
	struct arena *arena;
	struct panel *panels;
	size_t panel_count;
	struct crash_terms crashes;
	const char *simulation; /* table_simulation() */
	bool marks_simulated;
	const char *cut_phase; /* the phase whose crashes are being written */
	size_t room;	       /* rows that the section may still show unfolded */
};

/* With its panels made. */
struct page page_of(FILE *out, const struct comparison *table);
/* The axes that the names of its rows are made of. */
const char *names_heading(const struct page *page, const struct panel *panel);
/* The name of its row, with a * if its figures are simulated and others are not. */
const char *marked_name(const struct page *page, const struct panel *panel,
			const struct cell *cell);
typedef double cell_value(const struct page *page, const struct cell *cell);
/* Cells without a value go last. */
void sort_panel(struct page *page, struct panel *panel, cell_value *value, bool highest_first);
/* The share of the checked cuts that did not fail. */
double passed_share(const struct page *page, const struct crash *crash);
double figure_of(const struct page *page, const struct cell *cell, enum metric_id metric);
/* NAN if no cell of the panel measured it. */
double largest_figure(const struct page *page, const struct panel *panel, enum metric_id metric);
/* The same over all panels, which leave out the hosts' parts. */
double largest_on_page(const struct page *page, enum metric_id metric);
bool is_host_part(const struct comparison *table, const struct cell *cell);
bool any_series(const struct page *page, bool (*test)(const struct series *series));
/* " *" or "" */
const char *simulation_mark(const struct page *page, const struct cell *cell);

/* Writes markup. Text that is not the program's own goes through put_text() or put_xml(). */
void put(struct page *page, const char *format, ...) FORMAT_AT(2);
void put_text(struct page *page, const char *before, const char *text, const char *after);
void put_list(struct page *page, const struct sentences *list);
/* In rem: about what a column needs for texts of so many characters. Longer ones wrap. */
double column_width(size_t characters, double least, double most);

/* Its heading also says when the figures are modelled or emulated. */
void open_panel(struct page *page, const char *title, const char *remark, size_t rows);
void close_panel(struct page *page);

enum sort {
	SORT_TEXT,
	SORT_NUMBER
};

void put_heading(struct page *page, const char *class, enum sort sort, const char *title);
/* Starts a table cell that sorts by the value. The label stands in for a heading out of sight. */
void open_value(struct page *page, const char *class, const char *label, double value);
/* A figure, or a dash for what was not measured. */
void put_figure(struct page *page, double value, enum unit unit);
/* "failed", "skipped" or "not measured" */
const char *status_in_words(const struct cell *cell);
void put_status(struct page *page, const struct cell *cell, bool with_reason);
/* "unsafe", "2 failed", "dropped after round 2": what a reader of the cell's figures must know. */
struct sentences flaws_of(const struct page *page, const struct cell *cell);
void put_flaws(struct page *page, const struct cell *cell);
/* The change against the baseline, and what the test made of it. */
void put_verdict(struct page *page, const struct cell *cell);

#endif
