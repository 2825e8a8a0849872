/* Finds the type of a launch's argument, through the typedefs, structs and macros of its program's
 * source where the driver gives only a name. One thread at a time. */
#ifndef CLC_FORMAT_TYPES_H
#define CLC_FORMAT_TYPES_H

#include "format/compare/element.h"
#include "format/launch.h"

/* Remembers the programs that it has read. Zero-initialise it; it must not outlive a reader that it
 * was used with. */
struct clc_types {
    struct clc_types_program *programs;
};

/* The type of a value, of what a pointer points to, or of an image's pixel. Where that cannot be
 * told for certain, the type is bytes: see clc_type_known(). */
void clc_argument_type(struct clc_types *types, struct clc_reader *reader,
                       const struct clc_launch_view *view, size_t index, struct clc_type *type);

/* What a kernel's source lets it do to memory. All are set where that cannot be told. */
enum {
    CLC_REACHES_PADDING = 1,  /* it treats a type that has padding as another */
    CLC_FOLLOWS_POINTERS = 2, /* it takes pointers from memory, or makes them of numbers */
    CLC_ALL_HABITS = 3,
};

unsigned clc_kernel_habits(struct clc_types *types, struct clc_reader *reader,
                           const struct clc_launch_view *view);
void clc_types_free(struct clc_types *types);

#endif
