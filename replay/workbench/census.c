#include "replay/workbench/census.h"

#include <math.h>
#include <string.h>

static void count_item(const struct clc_type *type, const uint8_t *before, const uint8_t *after,
                       bool nan, uint64_t position, struct clc_census *census)
{
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        if (clc_scalar_info(member->scalar)->class != CLC_CLASS_FLOAT)
            continue;
        for (uint32_t lane = 0; lane < member->count; lane++) {
            uint64_t bits = clc_member_bits(member, after, lane);
            double number = clc_member_number(member, bits);
            if (nan ? !isnan(number) : !isinf(number))
                continue;
            if (bits == clc_member_bits(member, before, lane))
                census->kept++;
            else if (!census->written++)
                census->first = position + member->offset + (uint64_t)lane * member->size;
        }
    }
}

struct clc_census clc_census_of(const struct clc_type *type, const uint8_t *before,
                                const uint8_t *after, uint64_t size, bool nan)
{
    struct clc_census census = {.changed = size && memcmp(before, after, size) != 0};
    for (uint64_t at = 0; at + type->size <= size; at += type->size)
        count_item(type, before + at, after + at, nan, at, &census);
    return census;
}
