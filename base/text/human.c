#include "base/text/human.h"

#include <inttypes.h>
#include <stdio.h>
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
