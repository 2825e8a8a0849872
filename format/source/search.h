#include "base/source/search.h"
#include "format/source/tree.h"
