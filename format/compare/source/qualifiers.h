/* The words around a type, and what those among them that are attributes do to its layout. */
#ifndef CLC_FORMAT_SOURCE_QUALIFIERS_H
#define CLC_FORMAT_SOURCE_QUALIFIERS_H

#include "format/compare/source/tokens.h"

struct clc_attributes {
    bool packed, unknown;
    int64_t alignment, lanes;
};

/* Steps over qualifiers and attributes, and adds to `attributes`. */
void clc_read_qualifiers(struct clc_tokens *tokens, struct clc_attributes *attributes);

#endif
