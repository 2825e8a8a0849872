#include "base/number.h"

#include <ctype.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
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

/* The app that we are in may have set another. */
static locale_t plain;

static void make_locale(void)
{
    plain = newlocale(LC_ALL_MASK, "C", NULL);
}

bool clc_take_double(const char **text, double *number)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_locale);
    char *end;
    *number = strtod_l(*text, &end, plain);
    bool taken = end != *text && isfinite(*number);
    *text = end;
    return taken;
}
