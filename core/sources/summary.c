#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "core/sources/backend.h"

/* FNV-1a: it tells trees apart, and has no attacker to resist. */
static uint64_t hash_byte(uint64_t hash, unsigned char byte)
{
	return (hash ^ byte) * 0x100000001b3;
}

static uint64_t hash_text(uint64_t hash, const char *text)
{
	do
		hash = hash_byte(hash, (unsigned char)*text);
	while (*text++);
	return hash;
}

static uint64_t hash_number(uint64_t hash, uint64_t number)
{
	for (int shift = 0; shift < 64; shift += 8)
		hash = hash_byte(hash, (unsigned char)(number >> shift));
	return hash;
}

int source_summarize(const char *spec, struct tree_summary *summary, struct fault *fault)
{
	struct source *source = source_open(spec, DATA_SYNTHETIC, NULL, fault);
	uint64_t hash = 0xcbf29ce484222325;
	struct entry entry;
	int more;

	if (!source)
		return -1;
	*summary = (struct tree_summary){ 0 };
	while ((more = source_next(source, &entry)) > 0) {
		summary->entries++;
		summary->by_type[entry.type]++;
		summary->bytes += entry.size;
		summary->bytes_in_4k_blocks += (entry.size + 4095) / 4096 * 4096;
		hash = hash_text(hash_text(hash, entry.path), entry.target ? entry.target : "");
		hash = hash_number(hash_number(hash, entry.mode), entry.size);
	}
	snprintf(summary->fingerprint, sizeof(summary->fingerprint), "%016" PRIx64, hash);
	source_free(source);
	return more;
}
