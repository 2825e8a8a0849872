#include "base/source/declarations.h"
#include "format/source/tree.h"
