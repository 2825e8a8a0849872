#include "analysis/data/shape.h"

#include "base/number.h"

#include <inttypes.h>
#include <string.h>

clc_status clc_shape_parse(const char *text, struct clc_shape *shape)
{
    *shape = (struct clc_shape){0};
    unsigned open_sizes = 0;
    const char *at = text + strspn(text, " ([");
    /* The last place is kept for a vector's lanes. */
    while (shape->count < CLC_MAX_DIMENSIONS - 1) {
        uint64_t size = 0;
        if (strncmp(at, "-1", 2) == 0 && !open_sizes++)
            at += 2;
        else if (!clc_take_decimal(&at, &size) || size == 0)
            break;
        shape->sizes[shape->count++] = size;
        size_t separators = strspn(at, " ,xX");
        at += separators;
        if (!at[strspn(at, " )]")])
            return clc_ok();
        if (!separators)
            break;
    }
    return clc_fail(CLC_INVALID,
                    "'%s' is not a shape: give up to %d positive sizes, such as 480,640; one may "
                    "be -1",
                    text, CLC_MAX_DIMENSIONS - 1);
}

uint64_t clc_shape_elements(const struct clc_shape *shape)
{
    uint64_t product = 1;
    for (size_t i = 0; i < shape->count; i++) {
        if (__builtin_mul_overflow(product, shape->sizes[i], &product))
            return UINT64_MAX;
    }
    return product;
}

bool clc_shape_fit(struct clc_shape *shape, uint64_t elements)
{
    struct clc_shape fitted = *shape;
    for (size_t i = 0; i < fitted.count; i++) {
        if (fitted.sizes[i] == 0) {
            fitted.sizes[i] = 1;
            uint64_t others = clc_shape_elements(&fitted);
            fitted.sizes[i] = others ? elements / others : 0;
        }
    }
    if (clc_shape_elements(&fitted) != elements)
        return false;
    *shape = fitted;
    return true;
}

void clc_shape_format(const struct clc_shape *shape, struct clc_buffer *out)
{
    clc_buffer_printf(out, "(");
    for (size_t i = 0; i < shape->count; i++)
        clc_buffer_printf(out, "%s%" PRIu64, i ? ", " : "", shape->sizes[i]);
    clc_buffer_printf(out, shape->count == 1 ? ",)" : ")");
}
