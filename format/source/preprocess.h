#include "base/source/preprocess.h"
#include "format/source/tree.h"
