#include "parts.h"
kernel void answer(global int *out) { *out = BASE + tens() + ones(); }