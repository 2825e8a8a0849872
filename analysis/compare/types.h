/* Moved. */
#include "analysis/clang/types.h"
