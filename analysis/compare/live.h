/* Moved. */
#include "analysis/compare/memory_source.h"
