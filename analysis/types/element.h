/* What the bytes of an argument mean: scalars, vectors, structs and pixels. Types are plain values
 * that own nothing. Any thread may call these functions. */
#ifndef CLC_ANALYSIS_TYPES_ELEMENT_H
#define CLC_ANALYSIS_TYPES_ELEMENT_H

#include "format/record/records.h"

enum clc_scalar {
    CLC_SCALAR_BYTE, /* of memory whose type is not known */
    CLC_SCALAR_CHAR,
    CLC_SCALAR_UCHAR,
    CLC_SCALAR_SHORT,
    CLC_SCALAR_USHORT,
    CLC_SCALAR_INT,
    CLC_SCALAR_UINT,
    CLC_SCALAR_LONG,
    CLC_SCALAR_ULONG,
    CLC_SCALAR_HALF,
    CLC_SCALAR_FLOAT,
    CLC_SCALAR_DOUBLE,
    CLC_SCALAR_BFLOAT16, /* these three are in neither OpenCL C nor NumPy */
    CLC_SCALAR_FLOAT8_E4M3,
    CLC_SCALAR_FLOAT8_E5M2,
    CLC_SCALAR_SNORM8, /* image channels that a kernel sees as -1 to 1, or 0 to 1 */
    CLC_SCALAR_UNORM8,
    CLC_SCALAR_SNORM16,
    CLC_SCALAR_UNORM16,
    CLC_SCALAR_UNORM_BITS, /* a channel of a packed pixel; its member says which bits */
    CLC_SCALAR_POINTER,
};

enum clc_scalar_class {
    CLC_CLASS_OPAQUE, /* bytes and pointers */
    CLC_CLASS_INTEGER,
    CLC_CLASS_FLOAT,
    CLC_CLASS_NORMALIZED,
};

struct clc_scalar_info {
    const char *name;
    uint8_t size;
    enum clc_scalar_class class;
    bool is_signed;
    const char *numpy; /* its form in a .npy file, such as "<f4"; see clc_scalar_widened() */
};

const struct clc_scalar_info *clc_scalar_info(enum clc_scalar scalar);

/* Whether NumPy has no such type, so that a .npy file holds its values as floats. */
static inline bool clc_scalar_widened(enum clc_scalar scalar)
{
    return scalar >= CLC_SCALAR_BFLOAT16 && scalar <= CLC_SCALAR_FLOAT8_E5M2;
}

static inline bool clc_scalar_is_small_float(enum clc_scalar scalar)
{
    return scalar == CLC_SCALAR_HALF || clc_scalar_widened(scalar);
}

#define CLC_MAX_MEMBERS 256
#define CLC_MAX_ITEM_SIZE 65536

/* `count` scalars in a row, `offset` bytes into an item. */
struct clc_member {
    char name[32]; /* "" unless the type is a struct or a packed pixel */
    enum clc_scalar scalar;
    uint32_t offset, count;
    uint32_t first;            /* the number of its first scalar within the item */
    uint8_t size, shift, bits; /* of one scalar; `bits` is 0 unless it is CLC_SCALAR_UNORM_BITS */
};

static inline bool clc_member_is_float(const struct clc_member *member)
{
    return clc_scalar_info(member->scalar)->class == CLC_CLASS_FLOAT;
}

/* An item is what the kernel's pointer points to, or a pixel. Scalars, vectors and most pixels have
 * one member. Bytes that no member covers are padding. */
struct clc_type {
    char name[64]; /* "float4", "struct particle", "unorm8 x 4", "byte" */
    uint32_t size, alignment;
    uint32_t scalars; /* how far an item advances the element index: 4 for a 3-vector */
    uint32_t member_count;
    struct clc_member members[CLC_MAX_MEMBERS];
};

/* `lanes` is 1, 2, 3, 4, 8 or 16. */
void clc_type_of_scalar(enum clc_scalar scalar, unsigned lanes, struct clc_type *type);
/* Reads a built-in type of OpenCL C, such as "float4" or "unsigned int". False: it is none. */
bool clc_type_parse(const char *name, struct clc_type *type);
/* The same for a name that a person wrote: in any case, or as NumPy, PyTorch, CUDA or <stdint.h>
 * has it. A name such as "float16" is OpenCL's vector, and `other` then gets what NumPy means by
 * it; else NULL. */
bool clc_type_read(const char *text, struct clc_type *type, const char **other);
/* Bytes, for a format that this version does not know. */
void clc_type_of_image(const struct clc_image *image, struct clc_type *type);
uint32_t clc_pixel_size(uint64_t channel_order, uint64_t channel_type);
static inline bool clc_type_known(const struct clc_type *type)
{
    return type->member_count > 1 || type->members[0].scalar != CLC_SCALAR_BYTE;
}

bool clc_type_has_padding(const struct clc_type *type);

/* Lays out a struct: zero it, place each member after the last, then end it. `count` is an array's
 * length, or 1. False: too many members, too large, or none. */
bool clc_type_place(struct clc_type *type, const char *name, const struct clc_type *member,
                    uint64_t count, uint64_t offset);
/* Adds what one line of a struct declares, such as "float3 position, velocity" or "int id[4]". */
bool clc_type_add_declared(struct clc_type *type, const char *text);
bool clc_type_end(struct clc_type *type, const char *name);

/* Scalar `lane` of a member of the item at `item`, which need not be aligned: as stored, with a
 * signed integer's sign extended; as the number that a kernel sees; and as the shortest text that
 * reads back the same. */
#define CLC_SCALAR_TEXT 32
uint64_t clc_member_bits(const struct clc_member *member, const void *item, uint32_t lane);
double clc_member_number(const struct clc_member *member, uint64_t bits);
void clc_member_format(const struct clc_member *member, uint64_t bits, char text[CLC_SCALAR_TEXT]);

/* Appends a whole item: "1.5", "(1, 2, 3)" or "{mass = 1.5, id = 7}". */
void clc_item_format(const struct clc_type *type, const void *item, struct clc_buffer *out);
/* Reads an item from one number for each scalar, separated by commas, or one for all of them.
 * Writes `type->size` bytes. A number that does not fit is an error. */
CLC_CHECKED clc_status clc_item_parse(const struct clc_type *type, const char *text, void *item);

/* For a scalar that clc_scalar_is_small_float(). A number is rounded to the nearest, ties to even;
 * one that is too large becomes an infinity, or NaN where the type has none. */
double clc_small_float_value(enum clc_scalar scalar, uint16_t bits);
uint16_t clc_small_float_bits(enum clc_scalar scalar, double number);

#endif
