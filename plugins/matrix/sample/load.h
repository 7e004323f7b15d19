/* What else the machine is doing. */
#ifndef PLUGINS_MATRIX_SAMPLE_LOAD_H
#define PLUGINS_MATRIX_SAMPLE_LOAD_H

#include <math.h>

#include "base/json.h"

/* Totals so far, or what two of them differ by. NAN where the kernel does not say. */
struct load {
	double wall_ns;
	double others_cpu_ns; /* without system time, as a filesystem's own threads would count */
	double others_io_bytes;
	double stolen_ns; /* that the host of this virtual machine gave to others */
};

#define LOAD_UNKNOWN ((struct load){ NAN, NAN, NAN, NAN })

struct load load_now(void);
struct load load_since(const struct load *before);
/* The `noise` of a phase in sample.json. */
struct json_object *load_to_json(const struct load *load);
/* A sentence for each kind of load that was heavy. */
struct words load_warnings(const struct load *load);

#endif
