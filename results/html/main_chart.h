/* The charts that show a table's answer. */
#ifndef RESULTS_HTML_MAIN_CHART_H
#define RESULTS_HTML_MAIN_CHART_H

#include "results/html/canvas.h"

/* Each draws nothing where it has nothing to show. */
typedef void drawer(struct canvas *canvas);

/* A bar for each configuration, over all its phases. */
drawer draw_ranking;
/* A point for each configuration: its speed against what it kept in the cuts. */
drawer draw_survival;

/* Is the main chart draw_survival()? */
bool shows_survival(const struct comparison *table);
/* Puts the chart in the page, laid out both for wide and for narrow windows. */
void put_main_figure(struct page *page, drawer *draw);

#endif
