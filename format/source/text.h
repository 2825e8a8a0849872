#include "base/source/text.h"
