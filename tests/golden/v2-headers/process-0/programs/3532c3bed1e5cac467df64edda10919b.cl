#include_next <a.h>
#define A 1
