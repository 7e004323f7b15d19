#include "base/secrets.h"
