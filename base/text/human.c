#include "base/text/human.h"

#include "base/number.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Three significant digits, in the first unit that keeps the number below 1000. */
static struct clc_human scaled(uint64_t count, double step, const char *const *units)
{
    struct clc_human result;
    double value = (double)count;
    size_t unit = 0;
    for (; value >= 999.5 && units[unit + 1]; unit++)
        value /= step;
    int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
    snprintf(result.text, sizeof result.text, "%.*f %s", decimals, value, units[unit]);
    return result;
}

struct clc_human clc_human_size(uint64_t bytes)
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", NULL};
    return scaled(bytes, 1024, units);
}

struct clc_human clc_human_duration(uint64_t ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s", NULL};
    uint64_t seconds = ns / 1000000000;
    if (seconds < 100)
        return scaled(ns, 1000, units);
    struct clc_human result;
    if (seconds < 3600)
        snprintf(result.text, sizeof result.text, "%" PRIu64 " min %" PRIu64 " s", seconds / 60,
                 seconds % 60);
    else
        snprintf(result.text, sizeof result.text, "%" PRIu64 " h %" PRIu64 " min", seconds / 3600,
                 seconds / 60 % 60);
    return result;
}

struct clc_human clc_human_count(uint64_t count)
{
    struct clc_human result = {{0}};
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            result.text[at++] = ',';
        result.text[at++] = digits[i];
    }
    return result;
}

struct clc_human clc_human_plural(uint64_t count, const char *one, const char *many)
{
    struct clc_human result = clc_human_count(count);
    size_t at = strlen(result.text);
    snprintf(result.text + at, sizeof result.text - at, " %s", count == 1 ? one : many);
    return result;
}

struct clc_human clc_human_shape(const uint64_t *sizes, size_t n)
{
    struct clc_human result = {{0}};
    for (size_t i = 0; i < n && i < 3; i++) {
        size_t at = strlen(result.text);
        snprintf(result.text + at, sizeof result.text - at, "%s%" PRIu64, i ? "x" : "", sizes[i]);
    }
    return result;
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
