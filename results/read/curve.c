#include "results/read/curve.h"

#include <math.h>

#define LONGEST_NS 1e18
/* A rate over less than this share of an interval is mostly noise. */
#define SHORTEST_LAST_INTERVAL 0.25

static void double_interval(struct curve *curve)
{
	for (size_t i = 1; i < MAX_TIMELINE_POINTS; i++) {
		struct curve_slot *into = &curve->slots[i / 2], *from = &curve->slots[i];

		*into = (struct curve_slot){ into->sum + from->sum, into->count + from->count,
					     fmax(into->max, from->max) };
		*from = (struct curve_slot){ 0 };
	}
	curve->interval_ns *= 2;
}

void curve_expect(struct curve *curve, double interval_ns)
{
	interval_ns = fmin(fmax(1, interval_ns), LONGEST_NS);
	if (!curve->interval_ns)
		curve->interval_ns = interval_ns;
	while (curve->interval_ns * 1.5 < interval_ns)
		double_interval(curve);
}

static bool reach(struct curve *curve, double ns)
{
	if (!(ns >= 0 && ns < LONGEST_NS && curve->interval_ns > 0))
		return false;
	while (ns >= curve->interval_ns * MAX_TIMELINE_POINTS)
		double_interval(curve);
	curve->end_ns = fmax(curve->end_ns, ns);
	return true;
}

void curve_add_amount(struct curve *curve, double from_ns, double to_ns, double amount)
{
	if (!(from_ns >= 0 && to_ns > from_ns && amount >= 0) || !reach(curve, to_ns))
		return;
	curve->sum += amount;
	for (size_t i = (size_t)(from_ns / curve->interval_ns);
	     i < MAX_TIMELINE_POINTS && (double)i * curve->interval_ns < to_ns; i++) {
		double start = (double)i * curve->interval_ns;
		double overlap = fmin(to_ns, start + curve->interval_ns) - fmax(from_ns, start);

		curve->slots[i].sum += amount * overlap / (to_ns - from_ns);
	}
}

void curve_add_latency(struct curve *curve, double at_ns, double total_ns, double count,
		       double max_ns)
{
	struct curve_slot *slot;

	if (!(total_ns >= 0 && (count > 0 || max_ns > 0)) || !reach(curve, at_ns))
		return;
	curve->sum += total_ns;
	curve->count += count;
	curve->has_maxima |= max_ns > 0;
	slot = &curve->slots[(size_t)fmin(at_ns / curve->interval_ns, MAX_TIMELINE_POINTS - 1)];
	*slot = (struct curve_slot){ slot->sum + total_ns, slot->count + count,
				     fmax(slot->max, max_ns) };
}

static struct timeline_point point_at(const struct curve *curve, size_t i)
{
	const struct curve_slot *slot = &curve->slots[i];
	double width = fmin(curve->interval_ns, curve->end_ns - (double)i * curve->interval_ns);

	if (curve->metric != METRIC_LATENCY)
		return (struct timeline_point){ slot->sum * 1e9 / width, NAN };
	return (struct timeline_point){ slot->count > 0 ? slot->sum / slot->count : NAN,
					slot->max > 0 ? slot->max : NAN };
}

void curve_keep(struct arena *arena, struct series *series, const struct curve *curve)
{
	struct timeline_point points[MAX_TIMELINE_POINTS];
	struct timeline line = {
		curve->metric,		curve->interval_ns,   points,
		.settle_start_ns = NAN, .settle_end_ns = NAN, .maybe_maxima = curve->maybe_maxima
	};
	double intervals = curve->end_ns / curve->interval_ns;

	if (!(curve->sum > 0 || curve->has_maxima))
		return;
	intervals += curve->metric == METRIC_LATENCY ? 1 : 1 - SHORTEST_LAST_INTERVAL;
	line.count = (size_t)fmin(fmax(1, intervals), MAX_TIMELINE_POINTS);
	for (size_t i = 0; i < line.count; i++)
		points[i] = point_at(curve, i);
	series_keep_timeline(arena, series, &line);
}

void mark_settle_step(struct series *series, double work_ns, double settle_ns)
{
	for (enum metric_id id = 0; settle_ns > 0 && id < METRIC_COUNT; id++) {
		struct timeline *line = series_last_timeline(series, id);

		if (!line)
			continue;
		line->settle_start_ns = work_ns;
		line->settle_end_ns = work_ns + settle_ns;
	}
}
