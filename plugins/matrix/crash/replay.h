/* fiotree-run --replay-cut SAMPLE_FOLDER SEED */
#ifndef PLUGINS_MATRIX_CRASH_REPLAY_H
#define PLUGINS_MATRIX_CRASH_REPLAY_H

#include "base/fault.h"

/*
 * Takes the arguments after the flag. Writes the cut's images and its recovered trees into the
 * working folder, and prints the verdict. Returns 0; 1 when the cut is unsafe; or -1.
 */
int replay_cut(char *const *arguments, struct fault *fault);

#endif
