/* The former names of plan/history.h. */
#ifndef PLUGINS_MATRIX_SAMPLE_TREES_H
#define PLUGINS_MATRIX_SAMPLE_TREES_H

#include "plugins/matrix/plan/history.h"

#define known_trees history
#define trees_follow history_add

#endif
