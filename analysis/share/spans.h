#include "base/spans.h"
#include "format/record/records.h"
