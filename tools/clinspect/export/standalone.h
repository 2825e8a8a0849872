/* What the exports of one launch share. One thread at a time, as for the capture. */
#ifndef CLC_TOOLS_CLINSPECT_EXPORT_STANDALONE_H
#define CLC_TOOLS_CLINSPECT_EXPORT_STANDALONE_H

#include "analysis/clang/types.h"
#include "tools/clinspect/clinspect.h"

/* Zero-initialise it, and always end it with standalone_close(). */
struct standalone {
    struct clc_reader *reader;
    struct clc_launch_view view;
    struct clc_types types;
    struct clc_arena arena;
};

/* Fails, with the reason, unless the selection is one launch that can run from its inputs alone. */
CLC_CHECKED clc_status standalone_open(struct standalone *standalone,
                                       const struct clc_export *request);
void standalone_close(struct standalone *standalone);
CLC_CHECKED clc_status standalone_refuse(const struct standalone *standalone, const char *why);

/* A build's source with its headers inlined, and the options for it. */
CLC_CHECKED clc_status standalone_source(struct standalone *standalone,
                                         const struct clc_build *build, const char **source,
                                         const char **options);
void standalone_type(struct standalone *standalone, size_t index, struct clc_type *type);
/* Appends text from a capture so that it cannot end, or continue, a comment or a line. */
void standalone_remark(struct clc_buffer *out, const char *text);
/* Appends an argument's type and name, likewise. */
void standalone_declaration(const struct standalone *standalone, size_t index,
                            struct clc_buffer *out);

#endif
