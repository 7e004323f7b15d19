/* Parses gen:PROFILE[,NAME=NUMBER]... */
#ifndef CORE_SOURCES_RECIPE_H
#define CORE_SOURCES_RECIPE_H

#include "base/fault.h"
#include "core/sources/profile.h"

/* Returns the profile, or NULL. */
const struct profile *recipe_parse(const char *spec, struct recipe *recipe, struct fault *fault);

#endif
