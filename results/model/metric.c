#include "results/model/metric.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The unit and the traits of each kind of metric. */
#define TIME UNIT_NS, METRIC_GROWS | METRIC_TIMED
#define JOB_TIME UNIT_NS, METRIC_GROWS | METRIC_TIMED | METRIC_OF_CLOCK
#define RATE(unit) unit, METRIC_TIMED | METRIC_OF_CLOCK | METRIC_OF_IOS, .higher_is_better = true
#define LATENCY UNIT_NS, METRIC_TIMED
#define IO_LATENCY UNIT_NS, METRIC_TIMED | METRIC_OF_IOS
#define REQUESTS UNIT_COUNT, METRIC_GROWS
#define VOLUME UNIT_BYTES, METRIC_GROWS

/* A figure of the filesystem or its devices, which the job that settles has for all jobs. */
#define SHARED(group, key, rule, ...) \
	.side = { group "." key, rule, HOSTS_APART, .notes[0] = group "_note", __VA_ARGS__ }
#define CALL(id, kind)                                                                       \
	[METRIC_FIRST_CALL + CALL_##                                                         \
		id] = { "call-" kind, kind, TIME | METRIC_OF_CALL,                           \
			.side = { "calls." kind ".total_ns", .command_key = kind ".busy_ns", \
				  .notes[0] = kind "_note" } },

struct metric metrics[METRIC_SLOTS] = {
	[METRIC_TOTAL] = { "total", "total time", JOB_TIME | METRIC_IS_SPAN,
			   .side.over_hosts = HOSTS_SLOWEST, .aliases = "time runtime" },
	[METRIC_WORK] = { "work", "work time", JOB_TIME | METRIC_IS_SPAN,
			  .side = { "work_ns", JOBS_MAX, .over_hosts = HOSTS_SLOWEST } },
	[METRIC_SETTLE] = { "settle", "settle time", JOB_TIME,
			    .side = { "settle_ns", JOBS_MAX, .over_hosts = HOSTS_SLOWEST } },
	[METRIC_IOPS] = { "iops", "IOPS", RATE(UNIT_PER_SECOND) },
	[METRIC_ENTRY_RATE] = { "entries/s", "entry rate", RATE(UNIT_PER_SECOND),
				.aliases = "rate" },
	[METRIC_BANDWIDTH] = { "MB/s", "bandwidth", RATE(UNIT_BYTES_PER_SECOND),
			       .aliases = "bw bandwidth mbps" },
	[METRIC_USER] = { "user", "user CPU time", JOB_TIME, .side.key = "cpu.user_ns",
			  .aliases = "usr user-cpu" },
	[METRIC_SYSTEM] = { "system", "system CPU time", JOB_TIME, .side.key = "cpu.system_ns",
			    .aliases = "sys system-cpu" },
	[METRIC_ON_CPU] = { "on-cpu", "time on the CPU", JOB_TIME, .side.over_hosts = HOSTS_SLOWEST,
			    .aliases = "cpu" },
	[METRIC_WAITING] = { "waiting", "time spent waiting", JOB_TIME,
			     .side.over_hosts = HOSTS_SLOWEST, .aliases = "off-cpu" },
	[METRIC_DAEMON_CPU] = { "daemon-cpu", "daemon's CPU time", TIME,
				.higher_is_better = false },
	[METRIC_DRIVE_TIME] = { "drive-time", "modelled drive's busy time", UNIT_NS,
				.traits = METRIC_GROWS },
	[METRIC_LATENCY] = { "latency", "mean latency", IO_LATENCY,
			     .side = { "lines.total_ns", JOBS_RATIO, .base = "lines.count" },
			     .aliases = "clat" },
	[METRIC_P50] = { "p50", "p50 latency", IO_LATENCY, .percentile = 50 },
	[METRIC_P99] = { "p99", "p99 latency", IO_LATENCY, .percentile = 99 },
	[METRIC_P999] = { "p99.9", "p99.9 latency", IO_LATENCY, .aliases = "p999",
			  .percentile = 99.9 },
	[METRIC_DUE_LATENCY] = { "due-latency", "mean latency from the due time", IO_LATENCY,
				 .side = { "due_latency.total_ns", JOBS_RATIO,
					   .base = "due_latency.count" } },
	[METRIC_DUE_P99] = { "due-p99", "p99 latency from the due time", IO_LATENCY,
			     .side = { "due_latency.bins", JOBS_POOL, .percentile = 99 } },
	[METRIC_DUE_MAX] = { "due-max", "longest latency from the due time", IO_LATENCY,
			     .side = { "due_latency.max_ns", .over_jobs = JOBS_MAX } },
	[METRIC_SYNC_LATENCY] = { "sync-latency", "mean fsync latency", LATENCY,
				  .side = { "fsync.total_ns", JOBS_RATIO, .base = "fsync.count",
					    .notes[0] = "fsync_note" },
				  .of_sync = true },
	[METRIC_SYNC_P99] = { "sync-p99", "p99 fsync latency", LATENCY,
			      .side = { "fsync.bins", JOBS_POOL, .notes[0] = "fsync_note",
					.percentile = 99 },
			      .of_sync = true, .percentile = 99 },
	[METRIC_FSYNCS] = { "fsyncs", "fsync calls", REQUESTS,
			    .side = { "fsync.count", .notes[0] = "fsync_note" } },
	[METRIC_FSYNC_SHARE] = { "fsync-share", "share of the work time in fsync", UNIT_SHARE,
				 .side = { "calls.fsync.total_ns", JOBS_RATIO, .base = "work_ns",
					   .command_key = "fsync.busy_ns",
					   .notes[0] = "fsync_note" } },
	[METRIC_IOS] = { "ios", "I/Os", UNIT_COUNT, METRIC_OF_IOS, .side.key = "lines.count",
			 .aliases = "operations", .higher_is_better = true },
	[METRIC_ENTRIES] = { "entries", "entries", UNIT_COUNT, METRIC_OF_IOS,
			     .side = { "entries.total", .command_key = "lines.count" },
			     .higher_is_better = true },
	[METRIC_BYTES] = { "bytes", "bytes moved", UNIT_BYTES, .side.key = "bytes",
			   .higher_is_better = true },
	[METRIC_WRITES] = { "writes", "device writes", REQUESTS,
			    SHARED("device", "writes", JOBS_SUM), .aliases = "device-writes" },
	[METRIC_WRITE_BYTES] = { "write-bytes", "bytes written to the device", VOLUME,
				 SHARED("device", "write_bytes", JOBS_SUM) },
	[METRIC_FLUSHES] = { "flushes", "device flushes", REQUESTS,
			     SHARED("device", "flushes", JOBS_SUM,
				    .notes[1] = "device.flushes_note"),
			     .aliases = "device-flushes" },
	[METRIC_READS] = { "reads", "device reads", REQUESTS, SHARED("device", "reads", JOBS_SUM),
			   .aliases = "device-reads" },
	[METRIC_READ_BYTES] = { "read-bytes", "bytes read from the device", VOLUME,
				SHARED("device", "read_bytes", JOBS_SUM) },
	[METRIC_DISCARDS] = { "discards", "device discards", REQUESTS,
			      SHARED("device", "discards", JOBS_SUM) },
	[METRIC_AMPLIFICATION] = { "amplification", "bytes written per payload byte", UNIT_FACTOR,
				   .side.notes[0] = "device_note",
				   .aliases = "write-amplification" },
	[METRIC_SYNC_WRITES] = { "sync-writes", "sync writes", REQUESTS,
				 SHARED("requests", "sync_writes", JOBS_SUM) },
	[METRIC_ASYNC_WRITES] = { "async-writes", "async writes", REQUESTS,
				  SHARED("requests", "async_writes", JOBS_SUM) },
	[METRIC_METADATA_WRITES] = { "metadata-writes", "metadata writes", REQUESTS,
				     SHARED("requests", "metadata_writes", JOBS_SUM) },
	[METRIC_SEEKS] = { "seeks", "share of non-sequential requests", UNIT_SHARE,
			   SHARED("seeks", "nonsequential", JOBS_RATIO, .base = "seeks.requests"),
			   .aliases = "nonsequential" },
	[METRIC_BACKWARD_SEEKS] = { "backward-seeks", "share of backward requests", UNIT_SHARE,
				    SHARED("seeks", "backward", JOBS_RATIO,
					   .base = "seeks.requests"),
				    .aliases = "backward" },
	[METRIC_SEEK_DISTANCE] = { "seek-distance", "median seek distance", UNIT_BYTES,
				   SHARED("seeks", "median_distance_bytes", JOBS_ONLY_ONE) },
	[METRIC_MEAN_SEEK_DISTANCE] = { "mean-seek-distance", "mean seek distance", UNIT_BYTES,
					SHARED("seeks", "mean_distance_bytes", JOBS_MEAN,
					       .base = "seeks.nonsequential") },
	[METRIC_JOURNAL_COMMITS] = { "journal-commits", "journal commits", REQUESTS,
				     SHARED("filesystem", "journal_commits", JOBS_SUM) },
	[METRIC_LOG_FORCES] = { "log-forces", "log forces", REQUESTS,
				SHARED("filesystem", "log_forces", JOBS_SUM) },
	[METRIC_FAST_COMMITS] = { "fast-commits", "fast commits", REQUESTS,
				  SHARED("filesystem", "fast_commits", JOBS_SUM) },
	[METRIC_TRANSACTION_COMMITS] = { "transaction-commits", "transaction commits", REQUESTS,
					 SHARED("filesystem", "transaction_commits", JOBS_SUM) },
	[METRIC_RECLAIM] = { "reclaim", "time until the space is back", TIME,
			     SHARED("space", "reclaim_ns", JOBS_MAX,
				    .notes[1] = "space.reclaim_note") },
	[METRIC_SPACE_USED] = { "space", "growth of used space", VOLUME,
				SHARED("space", "used_bytes", JOBS_SUM) },
	[METRIC_SPACE_PER_BYTE] = { "space-per-byte", "space used per payload byte", UNIT_FACTOR,
				    .side.notes[0] = "space_note" },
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
		metrics[id] = metrics[of_sync ? METRIC_SYNC_P99 : METRIC_P99];
		metrics[id].name = texts[slot].name;
		metrics[id].title = texts[slot].title;
		metrics[id].percentile = metrics[id].side.percentile = percentile;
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
