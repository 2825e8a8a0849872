#include "analysis/source/defines.h"
#include "format/source/tree.h"
