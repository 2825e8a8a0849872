#include "here.h"
#include "../outer.h"
#define INNER 300
