#include "analysis/source/units.h"
