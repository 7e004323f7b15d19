/*
 * fio's I/O loop takes a third as long as a stat does. So where no option needs that loop, most
 * entries are done in bursts between its turns, and are booked just as fio would book them.
 */
#ifndef ENGINES_ADAPTER_BURST_H
#define ENGINES_ADAPTER_BURST_H

#include "engines/adapter/adapter.h"

bool burst_is_allowed(struct thread_data *td, enum fio_ddir direction, const struct job *job);
/* From prep(): does some entries, and adds them to fio's figures. */
void burst_run(struct thread_data *td, enum fio_ddir direction, struct job *job);

#endif
