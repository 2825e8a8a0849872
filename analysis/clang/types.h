/* Finds the type of a launch's argument: by the driver's name if that is a built-in one, and else
 * by what libclang makes of the program's source. One thread at a time. */
#ifndef CLC_ANALYSIS_CLANG_TYPES_H
#define CLC_ANALYSIS_CLANG_TYPES_H

#include "analysis/data/operand.h"
#include "analysis/types/element.h"
#include "base/dictionary.h"
#include "format/launch.h"

/* Remembers the programs that were parsed, by their content. Zero-initialise it. */
struct clc_types {
    struct clc_dictionary programs;
    const char *trouble; /* why the program that was last asked about gave no answers, or NULL */
};

/* The type of a value, of what a pointer points to, or of an image's pixel. Where that cannot be
 * told for certain, the type is bytes: see clc_type_known(). */
void clc_argument_type(struct clc_types *types, struct clc_reader *reader,
                       const struct clc_launch_view *view, size_t index, struct clc_type *type);

/* What a kernel's source lets it do to memory. All are set where that cannot be told. */
enum {
    CLC_OPENS_STRUCTS = 1,    /* it treats a struct that has padding as another type */
    CLC_OPENS_VECTORS = 2,    /* the same for a 3-vector */
    CLC_FOLLOWS_POINTERS = 4, /* it takes pointers from memory, or makes them of numbers */
    CLC_ALL_HABITS = 7,
    CLC_READS_ADDRESSES = 8, /* it makes a number of a pointer; set only where that is certain */
};

unsigned clc_kernel_habits(struct clc_types *types, struct clc_reader *reader,
                           const struct clc_launch_view *view);
void clc_types_free(struct clc_types *types);

#endif
