/* Moved. */
#include "analysis/types/element.h"
