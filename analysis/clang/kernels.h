/* What libclang can tell about a program's kernels. The visitors are for clc_parse_build(). Each
 * answers with a series of facts: a head, a function's name and its NUL, and a body. */
#ifndef CLC_ANALYSIS_CLANG_KERNELS_H
#define CLC_ANALYSIS_CLANG_KERNELS_H

#include "analysis/clang/parse.h"
#include "analysis/types/element.h"

struct clc_fact_head {
    uint32_t name_size, body_size;
};

/* A fact "NAME INDEX" for each parameter: the used part of the clc_type of its value, or of what it
 * points to. The body is empty where there is no such type. */
void clc_visit_layouts(CXTranslationUnit unit, void *context, struct clc_buffer *answer);
/* A fact "NAME" for each function: one byte, as clc_kernel_habits() gives it. It needs bodies. */
void clc_visit_habits(CXTranslationUnit unit, void *context, struct clc_buffer *answer);

/* These are for the visitors. */
bool clc_clang_layout(CXType given, struct clc_type *type);
void clc_add_fact(struct clc_buffer *answer, const char *name, const void *body, size_t size);

#endif
