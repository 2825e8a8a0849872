#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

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

clc_status clc_parse_unsigned(const char *text, uint64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (!isdigit((unsigned char)text[0]) || *end)
        return clc_fail(CLC_INVALID, "'%s' is not a whole number, such as 0 or 42", text);
    if (errno)
        return clc_fail(CLC_INVALID, "%s is too large", text);
    return clc_ok();
}

clc_status clc_parse_real(const char *text, double *value)
{
    const char *end = text;
    if (!clc_take_double(&end, value) || *end)
        return clc_fail(CLC_INVALID, "'%s' is not a number, such as 0.5 or 1e-6", text);
    return clc_ok();
}

/* Reads a number that is not negative. Returns its unit, or NULL. */
static const char *take_quantity(const char *text, double *value)
{
    bool unsigned_number = isdigit((unsigned char)text[0]) || text[0] == '.';
    return unsigned_number && clc_take_double(&text, value) ? text + strspn(text, " ") : NULL;
}

clc_status clc_parse_size(const char *text, uint64_t *bytes)
{
    static const char prefixes[] = "KMGTP";
    double value = 0;
    const char *unit = take_quantity(text, &value);
    const char *prefix = unit && *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (prefix) {
        value = ldexp(value, 10 * (int)(prefix - prefixes + 1));
        unit += tolower((unsigned char)unit[1]) == 'i' ? 2 : 1;
    }
    if (!unit || (*unit && strcasecmp(unit, "B") != 0) || (!prefix && value != floor(value)))
        return clc_fail(CLC_INVALID, "'%s' is not a size, such as 4096, 500M or 20G", text);
    if (value >= 0x1p64)
        return clc_fail(CLC_INVALID, "%s is too large", text);
    *bytes = (uint64_t)value;
    return clc_ok();
}

clc_status clc_parse_seconds(const char *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1},      {"s", 1},  {"ms", 1e-3}, {"us", 1e-6}, {"\u00b5s", 1e-6},
                 {"ns", 1e-9}, {"m", 60}, {"min", 60},  {"h", 3600}};
    double value = 0;
    const char *unit = take_quantity(text, &value);
    for (size_t i = 0; unit && i < CLC_COUNT(units); i++) {
        if (strcmp(unit, units[i].name) != 0)
            continue;
        /* Callers may turn the result into 64 bits of nanoseconds. */
        if (value * units[i].seconds > 1e9)
            return clc_fail(CLC_INVALID, "%s is too long a time", text);
        *seconds = value * units[i].seconds;
        return clc_ok();
    }
    return clc_fail(CLC_INVALID, "'%s' is not a time, such as 30 (seconds), 1.5s or 20ms", text);
}
