/* Times fsync and its kin in the processes that the calling thread starts from now on. */
#ifndef CORE_PROBE_SYNC_CALLS_H
#define CORE_PROBE_SYNC_CALLS_H

#include <stdint.h>

#include "base/fault.h"

struct sync_calls;

typedef void sync_call_fn(void *context, uint64_t spent_ns);

/* `book` is called from another thread. NULL, with the reason in `note`, if it cannot be done. */
struct sync_calls *sync_calls_start(sync_call_fn *book, void *context, struct fault *note);
/* Frees it. Returns the time during which any such call ran; void if that sets `note`. */
uint64_t sync_calls_stop(struct sync_calls *calls, struct fault *note);

#endif
