/* Writes the data that the report's script draws. page/data.js describes its shape. */
#ifndef CLC_TOOLS_CLINSPECT_EXPORT_HTML_REPORT_H
#define CLC_TOOLS_CLINSPECT_EXPORT_HTML_REPORT_H

#include "analysis/data/array.h"
#include "analysis/timeline/totals.h"
#include "tools/clinspect/clinspect.h"

struct report {
    const struct clc_export *request;
    struct clc_json json;
    struct clc_dictionary strings, pictures;
    size_t string_bytes, picture_bytes;
    uint64_t pictured_bytes; /* of memory, read for the pictures */
    bool damaged;            /* some of it was */
};

/* Writes a text as its number in the table of strings, or in place once that table is full. */
void report_string(struct report *report, const char *text);

/* Each writes members of the open object. `kernels` are totals, whose chosen launches come first
 * when there is no room for all. */
CLC_CHECKED clc_status report_write_timeline(struct report *report);
CLC_CHECKED clc_status report_write_launches(struct report *report,
                                             const struct clc_dictionary *kernels);
void report_write_pictures(struct report *report);

/* The number of the array's picture, or -1 where it has none or there is no more room. */
int64_t report_picture(struct report *report, const struct clc_array *array,
                       const struct clc_launch *launch, bool (*is_private)(void *), void *context);
void report_free_pictures(struct report *report);

#endif
