#include <a.h>
#if __has_include("b.h")
#define NAME "b.h"
#include NAME
#endif
kernel void k(global int *out) { *out = A + B + C; }
