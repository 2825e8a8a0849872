#include "base/source/pool.h"
