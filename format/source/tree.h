#include "format/headers.h"
#if __has_include("analysis/source/load.h")
#include "analysis/source/load.h"
#endif
