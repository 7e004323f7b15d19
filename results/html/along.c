/* Lines along an axis that has an order: labels by date, and numbers such as a count of jobs. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/values.h"
#include "results/html/graph.h"
#include "results/html/sections.h"

enum {
	LABELS_FOR_A_TREND = 4,
	VALUES_FOR_A_CURVE = 3,
	MOST_LINES = 6 * LINE_STYLES,
};

struct stop {
	uint32_t value; /* its place on the axis */
	double key;
	const char *name;
};

struct course {
	size_t axis;
	struct stop *stops; /* in order, once put_course() has them */
	size_t count;
	enum metric_id metric;
	const char *subject;
};

/* The cells that differ only along the axis. */
struct chart_line {
	const char *name;
	const struct cell **cells; /* one for each stop; NULL where there is none */
};

static int by_key(const void *left, const void *right)
{
	const struct stop *a = left, *b = right;

	if (a->key != b->key)
		return a->key < b->key ? -1 : 1;
	return (a->value > b->value) - (a->value < b->value);
}

static struct chart_line *lines_of(struct page *page, const struct course *course,
				   const struct compared_work *workload, size_t *count)
{
	struct index index = { 0 };
	struct chart_line *lines = arena_alloc(page->arena, workload->count, sizeof(*lines));

	for (size_t i = 0; i < workload->count; i++) {
		struct cell unplaced = *workload->cells[i];
		size_t place, stop = 0;

		while (stop < course->count &&
		       course->stops[stop].value != unplaced.point.at[course->axis])
			stop++;
		if (stop == course->count || isnan(figure_of(page, &unplaced, course->metric)))
			continue;
		unplaced.point.at[course->axis] = 0;
		place = index_add(page->arena, &index, &unplaced.point, sizeof(unplaced.point));
		if (place >= *count)
			lines[(*count)++] =
				(struct chart_line){ configuration_name(page->table, &unplaced),
						     arena_alloc(page->arena, course->count,
								 sizeof(struct cell *)) };
		lines[place].cells[stop] = workload->cells[i];
	}
	return lines;
}

static double figure_at(const struct page *page, const struct course *course,
			const struct chart_line *line, size_t stop)
{
	return line->cells[stop] ? figure_of(page, line->cells[stop], course->metric) : NAN;
}

static struct summary summary_at(const struct page *page, const struct course *course,
				 const struct chart_line *line, size_t stop)
{
	return line->cells[stop] ? cell_summary(page->table, line->cells[stop], course->metric)
				 : summarize(NULL, 0);
}

static void put_line(struct page *page, const struct graph *graph, const struct course *course,
		     const struct chart_line *line, const char *class)
{
	struct position *places = arena_alloc(page->arena, course->count, sizeof(*places));

	for (size_t i = 0; i < course->count; i++)
		places[i] = (struct position){ (double)i, figure_at(page, course, line, i) };
	put_curve(page, graph, class, places, course->count);
	for (size_t i = 0; i < course->count; i++) {
		struct summary summary = summary_at(page, course, line, i);

		if (line->cells[i])
			put_point(page, graph, class, places[i], summary.low, summary.high,
				  arena_printf(page->arena, "%s: %s",
					       cell_name(page->table, line->cells[i]),
					       format_value(places[i].y, graph->y.unit).text));
	}
}

static void put_lines(struct page *page, const struct course *course, const char *title,
		      const struct chart_line *lines, size_t count)
{
	const char **names = arena_alloc(page->arena, course->count, sizeof(*names));
	struct graph graph = { scale_of_names(course->count),
			       scale_new(metrics[course->metric].unit, false),
			       names,
			       course->count,
			       page->table->data->axes[course->axis].name,
			       metric_heading(page->arena, course->metric) };

	for (size_t stop = 0; stop < course->count; stop++) {
		names[stop] = course->stops[stop].name;
		for (size_t i = 0; i < count; i++) {
			struct summary summary = summary_at(page, course, &lines[i], stop);

			scale_include(&graph.y, figure_at(page, course, &lines[i], stop));
			scale_include(&graph.y, summary.low);
			scale_include(&graph.y, summary.high);
		}
	}
	open_graph(page, &graph, title, NULL);
	for (size_t i = 0; i < count; i++)
		put_line(page, &graph, course, &lines[i], arena_printf(page->arena, "line%zu", i));
	open_graph_legend(page);
	for (size_t i = 0; i < count; i++)
		if (*lines[i].name)
			put_curve_key(page, arena_printf(page->arena, "line%zu", i), lines[i].name);
	close_graph(page);
}

static void put_course(struct page *page, struct course *course)
{
	const struct comparison *table = page->table;

	qsort(course->stops, course->count, sizeof(*course->stops), by_key);
	open_panel(page,
		   arena_printf(page->arena, "%s %s", metric_heading(page->arena, course->metric),
				course->subject),
		   metrics[course->metric].higher_is_better ? "higher is better"
							    : "lower is better",
		   table->workload_count);
	put(page, "<div class='pictures tall'>\n");
	for (size_t i = 0; i < table->workload_count; i++) {
		size_t count = 0;
		struct chart_line *lines = lines_of(page, course, &table->workloads[i], &count);

		for (size_t first = 0; first < count && first < MOST_LINES; first += LINE_STYLES)
			put_lines(page, course, table->workloads[i].name, lines + first,
				  count - first < LINE_STYLES ? count - first : LINE_STYLES);
		if (count > MOST_LINES)
			put(page, "<p class='soft'>%zu more lines are not drawn.</p>",
			    count - MOST_LINES);
	}
	put(page, "</div>");
	close_panel(page);
}

void put_trend(struct page *page)
{
	const struct axis *labels = &page->table->data->axes[AXIS_LABEL];
	const double *dates = label_dates(page->table);
	struct course course = { .axis = AXIS_LABEL, .metric = page->table->metric };
	double first = NAN, last = NAN;

	for (uint32_t i = 1; i < labels->value_count; i++) {
		struct stop stop = { i, dates[i], labels->values[i] };

		if (isnan(stop.key))
			return;
		first = fmin(first, stop.key);
		last = fmax(last, stop.key);
		ARENA_PUSH(page->arena, course.stops, course.count, stop);
	}
	if (course.count < LABELS_FOR_A_TREND || !shows_axis(page->table, AXIS_LABEL))
		return;
	course.subject = arena_printf(page->arena, "from %.10s to %.10s", format_date(first).text,
				      format_date(last).text);
	put(page, "<p class='lead'>The figures of each run, oldest first, with their 95%% "
		  "intervals. These do not include a drift of the machine between runs.</p>\n");
	put_course(page, &course);
}

/* Times cannot be compared where more jobs do more work, so the curve is of a rate. */
static enum metric_id rate_of(const struct comparison *table)
{
	if (!metric_grows_with_work(table->metric) || table->request.metric)
		return table->metric;
	if (dataset_measures(table->data, METRIC_ENTRY_RATE))
		return METRIC_ENTRY_RATE;
	return dataset_measures(table->data, METRIC_IOPS) ? METRIC_IOPS : table->metric;
}

static bool find_numbers(struct page *page, struct course *course)
{
	const struct axis *axis = &page->table->data->axes[course->axis];

	for (uint32_t i = 1; i < axis->value_count; i++) {
		uint64_t number;

		if (!parse_size(axis->values[i], &number))
			return false;
		ARENA_PUSH(page->arena, course->stops, course->count,
			   ((struct stop){ i, (double)number, axis->values[i] }));
	}
	course->subject = arena_printf(page->arena, "against %s", axis->name);
	return course->count >= VALUES_FOR_A_CURVE;
}

void put_scaling(struct page *page)
{
	for (size_t axis = FIRST_USER_AXIS; axis < page->table->data->axis_count; axis++) {
		struct course course = { .axis = axis, .metric = rate_of(page->table) };

		if (!shows_axis(page->table, axis) || !find_numbers(page, &course))
			continue;
		if (!ftell(page->out))
			put(page, "<p class='lead'>Each point has its 95%% interval where there "
				  "are enough repeats.</p>\n");
		put_course(page, &course);
	}
}
