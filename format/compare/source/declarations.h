/* The typedefs and structs that a program declares at file scope. A name whose layout is not
 * certain, such as one that is declared in two ways, is not known. One thread at a
 * time. */
#ifndef CLC_FORMAT_SOURCE_DECLARATIONS_H
#define CLC_FORMAT_SOURCE_DECLARATIONS_H

#include "format/compare/element.h"
#include "format/compare/source/tokens.h"

/* Zero-initialise it. */
struct clc_declarations {
    struct clc_declaration *table;
    struct clc_arena arena;
};

void clc_declarations_read(struct clc_declarations *declarations,
                           const struct clc_translation_unit *unit);
void clc_declarations_free(struct clc_declarations *declarations);

/* Reads a type as source spells it: "const real4", "struct node *". False: not known. */
bool clc_declarations_type(struct clc_declarations *declarations, const char *text,
                           struct clc_type *type);

#endif
