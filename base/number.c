#include "base/number.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

bool clc_take_decimal(const char **text, uint64_t *number)
{
    if (!isdigit((unsigned char)**text))
        return false;
    for (*number = 0; isdigit((unsigned char)**text); ++*text)
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **text - '0', number))
            return false;
    return true;
}

bool clc_take_double(const char **text, double *number)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return false;
    char *end;
    *number = strtod_l(*text, &end, plain);
    freelocale(plain);
    bool taken = end != *text && isfinite(*number);
    *text = end;
    return taken;
}
