#include "results/model/metric.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define CALL(id, kind)                                                          \
	[METRIC_FIRST_CALL + CALL_##id] = { "call-" kind, kind, UNIT_NS, false, \
					    .side_key = "calls." kind ".total_ns" },

struct metric metrics[METRIC_SLOTS] = {
	[METRIC_TOTAL] = { "total", "total time", UNIT_NS, false, .aliases = "time runtime" },
	[METRIC_WORK] = { "work", "work time", UNIT_NS, .higher_is_better = false },
	[METRIC_SETTLE] = { "settle", "settle time", UNIT_NS, .higher_is_better = false },
	[METRIC_IOPS] = { "iops", "IOPS", UNIT_PER_SECOND, .higher_is_better = true },
	[METRIC_ENTRY_RATE] = { "entries/s", "entry rate", UNIT_PER_SECOND, true,
				.aliases = "rate" },
	[METRIC_BANDWIDTH] = { "MB/s", "bandwidth", UNIT_BYTES_PER_SECOND, true,
			       .aliases = "bw bandwidth mbps" },
	[METRIC_USER] = { "user", "user CPU time", UNIT_NS, false, .side_key = "cpu.user_ns",
			  "usr user-cpu" },
	[METRIC_SYSTEM] = { "system", "system CPU time", UNIT_NS, false,
			    .side_key = "cpu.system_ns", "sys system-cpu" },
	[METRIC_ON_CPU] = { "on-cpu", "time on the CPU", UNIT_NS, false, .aliases = "cpu" },
	[METRIC_WAITING] = { "waiting", "time spent waiting", UNIT_NS, false,
			     .aliases = "off-cpu" },
	[METRIC_DRIVE_TIME] = { "drive-time", "modelled drive's busy time", UNIT_NS,
				.higher_is_better = false },
	[METRIC_LATENCY] = { "latency", "mean latency", UNIT_NS, false, .aliases = "clat" },
	[METRIC_P50] = { "p50", "p50 latency", UNIT_NS, .percentile = 50 },
	[METRIC_P99] = { "p99", "p99 latency", UNIT_NS, .percentile = 99 },
	[METRIC_P999] = { "p99.9", "p99.9 latency", UNIT_NS, false, .aliases = "p999", 99.9 },
	[METRIC_SYNC_LATENCY] = { "sync-latency", "mean fsync latency", UNIT_NS, .of_sync = true },
	[METRIC_SYNC_P99] = { "sync-p99", "p99 fsync latency", UNIT_NS, .percentile = 99,
			      .of_sync = true },
	[METRIC_IOS] = { "ios", "I/Os", UNIT_COUNT, true, .aliases = "operations" },
	[METRIC_ENTRIES] = { "entries", "entries", UNIT_COUNT, true, .side_key = "entries.total" },
	[METRIC_BYTES] = { "bytes", "bytes moved", UNIT_BYTES, true, .side_key = "bytes" },
	[METRIC_WRITES] = { "writes", "device writes", UNIT_COUNT, false,
			    .side_key = "device.writes", "device-writes" },
	[METRIC_WRITE_BYTES] = { "write-bytes", "bytes written to the device", UNIT_BYTES, false,
				 .side_key = "device.write_bytes" },
	[METRIC_FLUSHES] = { "flushes", "device flushes", UNIT_COUNT, false,
			     .side_key = "device.flushes", "device-flushes" },
	[METRIC_READS] = { "reads", "device reads", UNIT_COUNT, false, .side_key = "device.reads",
			   "device-reads" },
	[METRIC_READ_BYTES] = { "read-bytes", "bytes read from the device", UNIT_BYTES, false,
				.side_key = "device.read_bytes" },
	[METRIC_DISCARDS] = { "discards", "device discards", UNIT_COUNT, false,
			      .side_key = "device.discards" },
	[METRIC_AMPLIFICATION] = { "amplification", "bytes written per payload byte", UNIT_FACTOR,
				   false, .aliases = "write-amplification" },
	[METRIC_SYNC_WRITES] = { "sync-writes", "sync writes", UNIT_COUNT, false,
				 .side_key = "requests.sync_writes" },
	[METRIC_ASYNC_WRITES] = { "async-writes", "async writes", UNIT_COUNT, false,
				  .side_key = "requests.async_writes" },
	[METRIC_METADATA_WRITES] = { "metadata-writes", "metadata writes", UNIT_COUNT, false,
				     .side_key = "requests.metadata_writes" },
	[METRIC_SEEKS] = { "seeks", "share of non-sequential requests", UNIT_SHARE, false,
			   .aliases = "nonsequential" },
	[METRIC_BACKWARD_SEEKS] = { "backward-seeks", "share of backward requests", UNIT_SHARE,
				    false, .aliases = "backward" },
	[METRIC_SEEK_DISTANCE] = { "seek-distance", "median seek distance", UNIT_BYTES, false,
				   .side_key = "seeks.median_distance_bytes" },
	[METRIC_MEAN_SEEK_DISTANCE] = { "mean-seek-distance", "mean seek distance", UNIT_BYTES,
					false, .side_key = "seeks.mean_distance_bytes" },
	[METRIC_JOURNAL_COMMITS] = { "journal-commits", "journal commits", UNIT_COUNT, false,
				     .side_key = "filesystem.journal_commits" },
	[METRIC_LOG_FORCES] = { "log-forces", "log forces", UNIT_COUNT, false,
				.side_key = "filesystem.log_forces" },
	[METRIC_FAST_COMMITS] = { "fast-commits", "fast commits", UNIT_COUNT, false,
				  .side_key = "filesystem.fast_commits" },
	[METRIC_TRANSACTION_COMMITS] = { "transaction-commits", "transaction commits", UNIT_COUNT,
					 false, .side_key = "filesystem.transaction_commits" },
	[METRIC_RECLAIM] = { "reclaim", "time until the space is back", UNIT_NS, false,
			     .side_key = "space.reclaim_ns" },
	[METRIC_SPACE_USED] = { "space", "growth of used space", UNIT_BYTES, false,
				.side_key = "space.used_bytes" },
	[METRIC_SPACE_PER_BYTE] = { "space-per-byte", "space used per payload byte", UNIT_FACTOR,
				    .higher_is_better = false },
	EACH_CALL_KIND(CALL)
};

/* Is the name one of the words? Case does not count, and _ stands for -. */
static bool among(const char *name, const char *words)
{
	while (words && *words) {
		size_t length = strcspn(words, " "), i = 0;

		while (i < length && !strncasecmp(name[i] == '_' ? "-" : &name[i], &words[i], 1))
			i++;
		if (i == length && !name[i])
			return true;
		words += length + (words[length] == ' ');
	}
	return false;
}

/* "p95" or "sync-p99.99". Takes a free slot unless the table has that percentile already. */
static enum metric_id find_percentile(const char *name)
{
	static struct {
		char name[32], title[40];
	} texts[METRIC_SLOTS - METRIC_FIRST_ASKED];
	bool of_sync = !strncasecmp(name, "sync-", 5) || !strncasecmp(name, "sync_", 5);
	const char *rest = name + (of_sync ? 5 : 0);
	double percentile;
	char *end;

	if (strncasecmp(rest, "p", 1) != 0 || rest[1 + strspn(rest + 1, "0123456789.")])
		return METRIC_COUNT;
	percentile = strtod(rest + 1, &end);
	if (*end || !(percentile > 0 && percentile <= 100))
		return METRIC_COUNT;
	for (enum metric_id id = 0; id < METRIC_SLOTS; id++) {
		size_t slot = id - METRIC_FIRST_ASKED;

		if (metrics[id].percentile == percentile && metrics[id].of_sync == of_sync)
			return id;
		if (id < METRIC_FIRST_ASKED || metrics[id].name)
			continue;
		snprintf(texts[slot].name, sizeof(texts[slot].name), "%sp%.10g",
			 of_sync ? "sync-" : "", percentile);
		snprintf(texts[slot].title, sizeof(texts[slot].title), "p%.10g %slatency",
			 percentile, of_sync ? "fsync " : "");
		metrics[id] = (struct metric){ texts[slot].name, texts[slot].title, UNIT_NS,
					       .percentile = percentile, .of_sync = of_sync };
		return id;
	}
	return METRIC_COUNT;
}

enum metric_id metric_find(const char *name)
{
	for (enum metric_id id = 0; id < METRIC_COUNT; id++)
		if (among(name, metrics[id].name) || among(name, metrics[id].aliases))
			return id;
	return find_percentile(name);
}

bool metric_grows_with_work(enum metric_id id)
{
	const struct metric *metric = &metrics[id];

	if (metric->percentile > 0 || metric->of_sync || id == METRIC_LATENCY ||
	    id == METRIC_SEEK_DISTANCE || id == METRIC_MEAN_SEEK_DISTANCE)
		return false;
	return !metric->higher_is_better && metric->unit != UNIT_FACTOR &&
	       metric->unit != UNIT_SHARE;
}

bool metric_is_timed(enum metric_id id)
{
	enum unit unit = metrics[id].unit;

	return id != METRIC_DRIVE_TIME &&
	       (unit == UNIT_NS || unit == UNIT_PER_SECOND || unit == UNIT_BYTES_PER_SECOND);
}

bool metric_is_call(enum metric_id id)
{
	return id >= METRIC_FIRST_CALL && id <= METRIC_LAST_CALL;
}
