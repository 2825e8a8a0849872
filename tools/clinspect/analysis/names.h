/* Names as people read them: C++ symbols demangled, and on request cut down to the function's own
 * name. Start with `{.shorten = ...}`. One thread at a time. */
#ifndef CLC_TOOLS_CLINSPECT_ANALYSIS_NAMES_H
#define CLC_TOOLS_CLINSPECT_ANALYSIS_NAMES_H

#include "tools/common/dictionary.h"
#include "tools/common/options.h"

struct names {
    bool shorten;
    struct clc_dictionary known, known_bare;
};

/* --short-names. Its struct is a bool. */
extern const struct clc_option_group short_names_option;

/* Either `symbol` itself, or text that lasts until names_free(). */
const char *names_readable(struct names *names, const char *symbol);
/* Likewise, but always without template arguments and parameters: "ns::gemm". */
const char *names_bare(struct names *names, const char *symbol);
void names_free(struct names *names);

#endif
