/* --samples: one flat record for each job and direction. */
#ifndef RESULTS_RENDER_SAMPLES_H
#define RESULTS_RENDER_SAMPLES_H

#include <stdio.h>

#include "results/read/read.h"

void render_samples(FILE *out, const struct reader *reader, bool csv);

#endif
