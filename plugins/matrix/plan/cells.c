/* Crosses the axes, drops what `only` and `except` rule out, and joins each cell's keys. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "plugins/matrix/plan/plan.h"

/* AXIS=X,Y */
struct term {
	size_t axis;
	bool *allows; /* for each of its values */
};

/* One `only`, `except` or `control` line. */
struct cell_rule {
	const struct setting *setting;
	struct term *terms;
	size_t term_count;
};

struct rules {
	struct cell_rule *item;
	size_t count;
};

static int parse_term(const struct matrix *matrix, const struct setting *setting, const char *text,
		      struct term *term, struct fault *fault)
{
	char *list = pool_printf("%s", text);
	const char *name = strsep(&list, "=");
	const struct matrix_axis *axis = matrix_axis(matrix, name);
	struct words values = { 0 };

	if (!list || !list[strspn(list, ",")])
		return fault_set(fault, EINVAL, "%s: %s takes AXIS=VALUE[,VALUE], not \"%s\"",
				 setting->where, setting->key->name, text);
	if (!axis)
		return fault_set(fault, EINVAL, "%s: unknown axis \"%s\"", setting->where, name);
	term->axis = (size_t)(axis - matrix->axes);
	term->allows = pool_alloc(axis->values.count);
	if (sections_find(&axis->values, list))
		words_add(&values, list);
	else
		values = words_split(list, ",");
	for (size_t i = 0; i < values.count; i++) {
		const struct section *value = sections_find(&axis->values, values.item[i]);

		if (!value)
			return fault_set(fault, EINVAL, "%s: axis %s has no value \"%s\"",
					 setting->where, axis->name, values.item[i]);
		term->allows[value - axis->values.item] = true;
	}
	return 0;
}

static int parse_rules(const struct matrix *matrix, const struct settings *settings,
		       const char *keys, struct rules *rules, struct fault *fault)
{
	for (size_t i = 0; i < settings->count; i++) {
		const struct setting *setting = &settings->item[i];
		struct words terms = setting_words(setting);
		struct cell_rule rule = { .setting = setting };

		if (!terms.count || !is_one_of(setting->key->name, keys))
			continue;
		terms = words_rejoin(&terms, "=,");
		rule.terms = pool_alloc(terms.count * sizeof(*rule.terms));
		for (; rule.term_count < terms.count; rule.term_count++)
			if (parse_term(matrix, setting, terms.item[rule.term_count],
				       &rule.terms[rule.term_count], fault))
				return -1;
		rules->item = pool_grow(rules->item, rules->count, sizeof(rule));
		rules->item[rules->count++] = rule;
	}
	return 0;
}

static bool rule_matches(const struct cell_rule *rule, const size_t *choice)
{
	for (size_t t = 0; t < rule->term_count; t++)
		if (!rule->terms[t].allows[choice[rule->terms[t].axis]])
			return false;
	return true;
}

static bool rules_allow(const struct rules *rules, const size_t *choice)
{
	bool has_only = false, is_wanted = false;

	for (size_t i = 0; i < rules->count; i++) {
		const bool is_only = !strcmp(rules->item[i].setting->key->name, "only");
		const bool matches = rule_matches(&rules->item[i], choice);

		if (matches && !is_only)
			return false;
		has_only |= is_only;
		is_wanted |= matches;
	}
	return is_wanted || !has_only;
}

static unsigned int place_in_order(const struct setting *setting)
{
	return setting->line ? setting->line : ~0U;
}

/* Keys that add up do so in file order, with the command line's last. */
static void insert_in_order(struct settings *settings, const struct setting *setting)
{
	size_t at = settings->count;

	settings_add(settings, setting);
	for (; at && place_in_order(&settings->item[at - 1]) > place_in_order(setting); at--)
		settings->item[at] = settings->item[at - 1];
	settings->item[at] = *setting;
}

static const struct setting *rival_of(const struct setting *setting, const struct settings *others)
{
	if (setting->key->flags & ADDS_UP)
		return NULL;
	if (setting->key->flags & IS_TARGET)
		return settings_target(others);
	return settings_find(others, setting->key->name);
}

static int join_settings(const struct matrix *matrix, struct planned_cell *cell,
			 struct fault *fault)
{
	const struct setting *target;

	for (size_t a = 0; a < matrix->axis_count; a++) {
		const struct settings *own = &cell->values[a]->settings;

		for (size_t i = 0; i < own->count; i++) {
			const struct setting *rival = rival_of(&own->item[i], &cell->settings);

			if (rival)
				return fault_set(
					fault, EINVAL,
					"%s: %s conflicts with %s at %s: two axes set it for %s",
					own->item[i].where, own->item[i].key->name,
					rival->key->name, rival->where, cell->label);
			insert_in_order(&cell->settings, &own->item[i]);
		}
	}
	target = settings_target(&cell->settings);
	for (size_t i = 0; i < matrix->settings.count; i++) {
		const struct setting *shared = &matrix->settings.item[i];

		if (target && target->key != key_find("image") &&
		    shared->key == key_find("devices"))
			continue;
		if (!rival_of(shared, &cell->settings))
			insert_in_order(&cell->settings, shared);
	}
	return 0;
}

static int add_cell(struct plan *plan, const size_t *choice, struct fault *fault)
{
	const struct matrix *matrix = plan->matrix;
	struct words label = { 0 };
	struct planned_cell *cell;

	if (plan->cell_count == PLAN_MAX_CELLS)
		return fault_set(fault, E2BIG, "%s has more than the limit of %d cells",
				 matrix->path, PLAN_MAX_CELLS);
	plan->cells = pool_grow(plan->cells, plan->cell_count, sizeof(*cell));
	cell = &plan->cells[plan->cell_count++];
	cell->id = pool_printf("c%03zu", plan->cell_count);
	cell->values = pool_alloc(matrix->axis_count * sizeof(const struct section *));
	for (size_t a = 0; a < matrix->axis_count; a++) {
		cell->values[a] = &matrix->axes[a].values.item[choice[a]];
		words_add(&label,
			  pool_printf("%s=%s", matrix->axes[a].name, cell->values[a]->name));
	}
	cell->label = label.count ? words_join(&label, " ") : matrix->name;
	return join_settings(matrix, cell, fault);
}

/* The last axis turns fastest. False after the last combination. */
static bool advance(const struct matrix *matrix, size_t *choice)
{
	for (size_t a = matrix->axis_count; a--;) {
		if (++choice[a] < matrix->axes[a].values.count)
			return true;
		choice[a] = 0;
	}
	return false;
}

/* Returns the rules of each value of each axis, or NULL. */
static struct rules **parse_axis_rules(const struct matrix *matrix, struct fault *fault)
{
	struct rules **rules = pool_alloc(matrix->axis_count * sizeof(struct rules *));
	size_t combinations = 1;

	for (size_t a = 0; a < matrix->axis_count; a++) {
		const struct sections *values = &matrix->axes[a].values;

		combinations *= values->count;
		if (combinations > PLAN_MAX_COMBINATIONS) {
			fault_set(
				fault, E2BIG,
				"%s has more than %d combinations of values; the limit is %d cells",
				matrix->path, PLAN_MAX_COMBINATIONS, PLAN_MAX_CELLS);
			return NULL;
		}
		rules[a] = pool_alloc(values->count * sizeof(struct rules));
		for (size_t v = 0; v < values->count; v++)
			if (parse_rules(matrix, &values->item[v].settings, "only except",
					&rules[a][v], fault))
				return NULL;
	}
	return rules;
}

static int mark_controls(struct plan *plan, size_t *choice, struct fault *fault)
{
	const struct matrix *matrix = plan->matrix;
	struct rules rules = { 0 };

	if (parse_rules(matrix, &matrix->settings, "control", &rules, fault))
		return -1;
	for (size_t r = 0; r < rules.count; r++) {
		bool has_cell = false;

		for (struct planned_cell *cell = plan->cells; cell < plan->cells + plan->cell_count;
		     cell++) {
			for (size_t a = 0; a < matrix->axis_count; a++)
				choice[a] = (size_t)(cell->values[a] - matrix->axes[a].values.item);
			if (rule_matches(&rules.item[r], choice))
				has_cell = cell->is_control = true;
		}
		if (!has_cell)
			return fault_set(fault, EINVAL, "%s: control matches no cell",
					 rules.item[r].setting->where);
	}
	return 0;
}

int cells_expand(struct plan *plan, struct fault *fault)
{
	const struct matrix *matrix = plan->matrix;
	size_t *choice = pool_alloc(matrix->axis_count * sizeof(*choice));
	struct rules shared = { 0 }, **own = parse_axis_rules(matrix, fault);

	if (!own || parse_rules(matrix, &matrix->settings, "only except", &shared, fault))
		return -1;
	if (matrix->axis_count > MATRIX_MAX_AXES)
		return fault_set(fault, E2BIG, "%s: more than the limit of %d axes",
				 matrix->axes[MATRIX_MAX_AXES].values.item->where, MATRIX_MAX_AXES);
	do {
		bool allowed = rules_allow(&shared, choice);

		for (size_t a = 0; a < matrix->axis_count && allowed; a++)
			allowed = rules_allow(&own[a][choice[a]], choice);
		if (allowed && add_cell(plan, choice, fault))
			return -1;
	} while (advance(matrix, choice));
	if (!plan->cell_count)
		return fault_set(fault, EINVAL, "%s: only and except leave no cell", matrix->path);
	return mark_controls(plan, choice, fault);
}
