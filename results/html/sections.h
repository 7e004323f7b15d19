/* The sections of the page. One that has no data writes nothing, and is left out. */
#ifndef RESULTS_HTML_SECTIONS_H
#define RESULTS_HTML_SECTIONS_H

#include "results/html/page.h"

/* The first screen, which is never left out. */
void put_answer(struct page *page);
void put_ranking(struct page *page);
void put_findings(struct page *page);
void put_bars(struct page *page);
void put_trend(struct page *page);
void put_scaling(struct page *page);
void put_comparison(struct page *page);
void put_heat_maps(struct page *page);
void put_hosts(struct page *page);
void put_crashes(struct page *page);
void put_latency(struct page *page);
void put_histograms(struct page *page);
void put_operations(struct page *page);
void put_over_time(struct page *page);
void put_writes(struct page *page);
void put_seeks(struct page *page);
void put_space(struct page *page);
void put_calls(struct page *page);
void put_method(struct page *page);

#endif
