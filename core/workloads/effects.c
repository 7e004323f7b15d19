#include "core/workloads/workload.h"

struct effects effects_of(const struct config *config)
{
	struct effects effects = { .data = config->tree.data,
				   .may_stop_early = config->entry_limit || config->runtime_ns };

	config->workload->describe(config, &effects);
	if (effects.fate == TREE_WRITTEN)
		effects.loses_modes |= !(config_keep(config, KEEP_MODE) & KEEP_MODE);
	return effects;
}

struct space_need effects_need(const struct config *config, const struct tree_summary *tree)
{
	const struct effects effects = effects_of(config);
	const uint64_t trees = config->tree.shared ? 1 : config->jobs;
	struct space_need need = { config->jobs * effects.extra_entries,
				   config->jobs * effects.extra_bytes,
				   config->jobs * effects.extra_bytes };

	if (!tree || (effects.may_stop_early && !effects.prepared))
		return need;
	need.inodes += trees * (tree->entries - tree->by_type[ENTRY_HARDLINK]);
	if (effects.data != DATA_NONE) {
		need.bytes += trees * tree->bytes;
		need.bytes_in_4k_blocks += trees * tree->bytes_in_4k_blocks;
	}
	return need;
}
