#pragma once
#include "deep/inner.h"
#define OUTER 20
