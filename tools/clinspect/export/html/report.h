/* Writes a capture as the data of a page. */
#ifndef CLC_TOOLS_CLINSPECT_EXPORT_HTML_REPORT_H
#define CLC_TOOLS_CLINSPECT_EXPORT_HTML_REPORT_H

#include "analysis/clang/types.h"
#include "analysis/history/history.h"
#include "tools/clinspect/clinspect.h"
#include "tools/common/report/arrays.h"

struct launch_key {
    uint64_t process, id;
};

/* The launch that is being written, and what is known of its process. */
struct shown {
    struct clc_page *page;
    struct clc_reader *reader;
    struct clc_launch_view view;
    bool important;
    struct clc_types types;
    struct clc_junk_finder finder;
    struct clc_history *history; /* opened for the first array that needs it */
    bool no_history;
    uint64_t stretches; /* of writers, in the whole page */
};

/* Each writes members of the data. The `first` launches get their memory before all others. */
CLC_CHECKED clc_status report_write_timeline(struct clc_page *page,
                                             const struct clc_export *request);
CLC_CHECKED clc_status report_write_launches(struct clc_page *page,
                                             const struct clc_export *request,
                                             const struct launch_key *first, size_t count);
/* Writes the number of a list that has a row for each operand. */
void report_write_arguments(struct shown *shown);

#endif
