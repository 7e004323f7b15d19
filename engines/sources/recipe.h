/* Parses gen:PROFILE[,NAME=NUMBER]... */
#ifndef ENGINES_SOURCES_RECIPE_H
#define ENGINES_SOURCES_RECIPE_H

#include "engines/base/fault.h"
#include "engines/sources/profile.h"

/* Returns the profile, or NULL. */
const struct profile *recipe_parse(const char *spec, struct recipe *recipe, struct fault *fault);

#endif
