#include "base/text/nearest.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum {
    COMPARED_LENGTH = 128
};

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours cost 1 each. Case is ignored. */
static unsigned edit_distance(const char *a, const char *b)
{
    unsigned rows[3][COMPARED_LENGTH + 1] = {{0}};
    unsigned a_size = (unsigned)strnlen(a, COMPARED_LENGTH);
    unsigned b_size = (unsigned)strnlen(b, COMPARED_LENGTH);
    for (unsigned j = 0; j <= b_size; j++)
        rows[0][j] = j;
    for (unsigned i = 1; i <= a_size; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (unsigned j = 1; j <= b_size; j++) {
            unsigned replaced = above[j - 1] + !same(a[i - 1], b[j - 1]);
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, replaced);
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_size % 3][b_size];
}

bool clc_nearest_offer(struct clc_nearest *nearest, const char *name)
{
    size_t length = strnlen(nearest->typed, COMPARED_LENGTH);
    unsigned distance = edit_distance(nearest->typed, name);
    bool is_within = length >= 3 && strcasestr(name, nearest->typed);
    if (!is_within && distance > (length + 1) / 3)
        return false;
    if (nearest->best && distance >= nearest->distance)
        return false;
    nearest->best = name;
    nearest->distance = distance;
    return true;
}
