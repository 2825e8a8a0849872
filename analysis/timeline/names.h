/* Names as people read them: C++ symbols demangled, and on request cut down to the function's own
 * name. Start with `{.shorten = ...}`. One thread at a time. */
#ifndef CLC_ANALYSIS_TIMELINE_NAMES_H
#define CLC_ANALYSIS_TIMELINE_NAMES_H

#include "base/dictionary.h"

struct names {
    bool shorten;
    struct clc_dictionary known, known_bare;
};

/* Either `symbol` itself, or text that lasts until names_free(). */
const char *names_readable(struct names *names, const char *symbol);
/* Likewise, but always without template arguments and parameters: "ns::gemm". */
const char *names_bare(struct names *names, const char *symbol);
void names_free(struct names *names);

#endif
