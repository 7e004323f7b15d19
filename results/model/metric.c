#include "results/model/metric.h"

#include <string.h>
#include <strings.h>

#define CALL(kind)                                                                  \
	{                                                                           \
		"call-" kind, kind, UNIT_NS, false, "calls." kind ".total_ns", NULL \
	}

const struct metric metrics[METRIC_COUNT] = {
	[METRIC_TOTAL] = { "total", "total time", UNIT_NS, false, NULL, "time runtime" },
	[METRIC_WORK] = { "work", "work time", UNIT_NS, false, NULL, NULL },
	[METRIC_SETTLE] = { "settle", "settle time", UNIT_NS, false, NULL, NULL },
	[METRIC_IOPS] = { "iops", "IOPS", UNIT_PER_SECOND, true, NULL, NULL },
	[METRIC_ENTRY_RATE] = { "entries/s", "entry rate", UNIT_PER_SECOND, true, NULL, "rate" },
	[METRIC_BANDWIDTH] = { "MB/s", "bandwidth", UNIT_BYTES_PER_SECOND, true, NULL,
			       "bw bandwidth mbps" },
	[METRIC_USER] = { "user", "user CPU time", UNIT_NS, false, "cpu.user_ns", "usr user-cpu" },
	[METRIC_SYSTEM] = { "system", "system CPU time", UNIT_NS, false, "cpu.system_ns",
			    "sys system-cpu" },
	[METRIC_LATENCY] = { "latency", "mean latency", UNIT_NS, false, NULL, "clat" },
	[METRIC_P50] = { "p50", "p50 latency", UNIT_NS, false, NULL, NULL },
	[METRIC_P99] = { "p99", "p99 latency", UNIT_NS, false, NULL, NULL },
	[METRIC_P999] = { "p99.9", "p99.9 latency", UNIT_NS, false, NULL, "p999" },
	[METRIC_ENTRIES] = { "entries", "entries", UNIT_COUNT, true, "entries.total", NULL },
	[METRIC_BYTES] = { "bytes", "bytes moved", UNIT_BYTES, true, "bytes", NULL },
	[METRIC_WRITES] = { "writes", "device writes", UNIT_COUNT, false, "device.writes",
			    "device-writes" },
	[METRIC_WRITE_BYTES] = { "write-bytes", "bytes written to the device", UNIT_BYTES, false,
				 "device.write_bytes", NULL },
	[METRIC_FLUSHES] = { "flushes", "device flushes", UNIT_COUNT, false, "device.flushes",
			     "device-flushes" },
	[METRIC_READS] = { "reads", "device reads", UNIT_COUNT, false, "device.reads",
			   "device-reads" },
	[METRIC_READ_BYTES] = { "read-bytes", "bytes read from the device", UNIT_BYTES, false,
				"device.read_bytes", NULL },
	[METRIC_DISCARDS] = { "discards", "device discards", UNIT_COUNT, false, "device.discards",
			      NULL },
	[METRIC_AMPLIFICATION] = { "amplification", "bytes written per payload byte", UNIT_FACTOR,
				   false, NULL, "write-amplification" },
	[METRIC_SYNC_WRITES] = { "sync-writes", "sync writes", UNIT_COUNT, false,
				 "requests.sync_writes", NULL },
	[METRIC_ASYNC_WRITES] = { "async-writes", "async writes", UNIT_COUNT, false,
				  "requests.async_writes", NULL },
	[METRIC_METADATA_WRITES] = { "metadata-writes", "metadata writes", UNIT_COUNT, false,
				     "requests.metadata_writes", NULL },
	[METRIC_SEEKS] = { "seeks", "share of non-sequential requests", UNIT_SHARE, false, NULL,
			   "nonsequential" },
	[METRIC_BACKWARD_SEEKS] = { "backward-seeks", "share of backward requests", UNIT_SHARE,
				    false, NULL, "backward" },
	[METRIC_SEEK_DISTANCE] = { "seek-distance", "median seek distance", UNIT_BYTES, false,
				   "seeks.median_distance_bytes", NULL },
	[METRIC_MEAN_SEEK_DISTANCE] = { "mean-seek-distance", "mean seek distance", UNIT_BYTES,
					false, "seeks.mean_distance_bytes", NULL },
	[METRIC_RECLAIM] = { "reclaim", "time until the space is back", UNIT_NS, false,
			     "space.reclaim_ns", NULL },
	[METRIC_SPACE_USED] = { "space", "growth of used space", UNIT_BYTES, false,
				"space.used_bytes", NULL },
	[METRIC_SPACE_PER_BYTE] = { "space-per-byte", "space used per payload byte", UNIT_FACTOR,
				    false, NULL, NULL },
	[METRIC_FIRST_CALL] = CALL("mkdir"),
	CALL("create"),
	CALL("write"),
	CALL("attributes"),
	CALL("close"),
	CALL("unlink"),
	CALL("rmdir"),
	CALL("fsync"),
	CALL("link"),
	CALL("open"),
	CALL("read"),
	CALL("readdir"),
	CALL("stat"),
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

enum metric_id metric_find(const char *name)
{
	enum metric_id id = 0;

	while (id < METRIC_COUNT && !among(name, metrics[id].name) &&
	       !among(name, metrics[id].aliases))
		id++;
	return id;
}
