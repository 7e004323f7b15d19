/* Collects rates or latencies over time, in a bounded number of intervals that widen as needed. */
#ifndef RESULTS_READ_CURVE_H
#define RESULTS_READ_CURVE_H

#include "results/model/dataset.h"

/* Starts as { metric }. */
struct curve {
	enum metric_id metric;
	double interval_ns, end_ns;
	double sum, count; /* of all that was added; the count only of latencies */
	bool has_maxima, maybe_maxima;
	struct curve_slot {
		double sum, count, max;
	} slots[MAX_TIMELINE_POINTS];
};

/* Makes the intervals no shorter than those of a source. Call it before adding the source. */
void curve_expect(struct curve *curve, double interval_ns);
/* So many I/Os or bytes were done, evenly, between the two times. */
void curve_add_amount(struct curve *curve, double from_ns, double to_ns, double amount);
/* `max_ns` may be NAN, and `count` 0 where only the maximum is known. */
void curve_add_latency(struct curve *curve, double at_ns, double total_ns, double count,
		       double max_ns);
/* Gives it to the series' last repeat, unless it is empty or that has one of its metric. */
void curve_keep(struct arena *arena, struct series *series, const struct curve *curve);
/* In each timeline of the series' last repeat. */
void mark_settle_step(struct series *series, double work_ns, double settle_ns);

#endif
