#include "base/values.h"
