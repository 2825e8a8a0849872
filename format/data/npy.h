/* NumPy's .npy files. Any thread may call these functions. */
#ifndef CLC_FORMAT_NPY_H
#define CLC_FORMAT_NPY_H

#include "format/compare/element.h"
#include "format/data/shape.h"

/* Appends all that precedes the data of an array of items. A struct becomes a structured dtype. For
 * any other type the dtype is its scalar's, so a vector's lanes belong in `shape`. */
void clc_npy_header(const struct clc_type *type, const struct clc_shape *shape,
                    struct clc_buffer *out);
/* How many of the dtype's elements make one item of this type. */
uint32_t clc_npy_lanes(const struct clc_type *type);

struct clc_npy {
    char kind;        /* NumPy's letter: f, i, u, b or c; V for records */
    size_t item_size; /* in bytes */
    struct clc_shape shape;
    struct clc_buffer data; /* little-endian, in C order, whatever the file had */
};

/* Free `array->data` in either case. */
CLC_CHECKED clc_status clc_npy_parse(struct clc_bytes file, struct clc_npy *array);
/* Whether the array's numbers are those that make up this type. Records and bytes fit any. */
bool clc_npy_holds(const struct clc_npy *array, const struct clc_type *type);

/* Reads a type as OpenCL C or NumPy names it: "float4", "float32". */
CLC_CHECKED clc_status clc_npy_parse_type(const char *name, struct clc_type *type);
/* Such as "float32". The text lasts as a status message does. */
const char *clc_npy_type_name(char kind, size_t item_size);

#endif
