/* Hands findings to every output that was asked for, as they come. */
#ifndef CLC_TOOLS_CLDIFF_REPORT_REPORT_H
#define CLC_TOOLS_CLDIFF_REPORT_REPORT_H

#include "tools/cldiff/finding.h"
#include "tools/cldiff/options.h"

/* One kind of output. Its state starts as zeros, and `close` is called whatever happens. */
struct report_format {
    size_t state_size;
    bool (*wanted)(const struct options *options);
    clc_status (*open)(void *state, const struct options *options);
    clc_status (*add)(void *state, const struct finding *finding, struct clc_comparer *comparer);
    /* `outcome` is that of the comparison. It returns only its own failure. */
    clc_status (*finish)(void *state, const struct summary *summary, clc_status outcome);
    void (*close)(void *state);
};

extern const struct report_format text_report, json_report, junit_report, png_report, html_report,
    rules_report;

#define REPORT_FORMAT_COUNT 6

/* Zero-initialise it, and always end it with report_close(). */
struct report {
    struct summary summary;
    void *states[REPORT_FORMAT_COUNT];
};

CLC_CHECKED clc_status report_open(struct report *report, const struct options *options);
CLC_CHECKED clc_status report_add(struct report *report, const struct finding *finding,
                                  struct clc_comparer *comparer);
/* Returns `outcome` if that is a failure. */
CLC_CHECKED clc_status report_finish(struct report *report, clc_status outcome);
void report_close(struct report *report);

#endif
