/* Hands findings to every output that was asked for, as they come. */
#ifndef CLC_TOOLS_CLDIFF_REPORT_H
#define CLC_TOOLS_CLDIFF_REPORT_H

#include "analysis/diff/diff.h"
#include "tools/common/comparison.h"
#include "tools/common/report/arrays.h"

/* What the user asked for. */
struct options {
    struct clc_diff_options diff;
    struct clc_comparison_options comparison;
    bool json, all;
    const char *png, *html, *suggest_rules;
};

/* One kind of output. A run has one of each, and `close` is called whatever happens. */
struct report_format {
    clc_status (*open)(struct options *options);
    clc_status (*add)(const struct finding *finding); /* may be NULL */
    /* `outcome` is that of the comparison. It returns only its own failure. */
    clc_status (*finish)(const struct summary *summary, clc_status outcome);
    void (*close)(void);
};

extern const struct report_format text_report, json_report, junit_report, png_report, html_report,
    rules_report;

#define REPORT_FORMAT_COUNT 6

/* Zero-initialise it, and always end it with report_close(). */
struct report {
    struct summary summary;
    const struct report_format *opened[REPORT_FORMAT_COUNT];
    size_t count;
};

CLC_CHECKED clc_status report_open(struct report *report, struct options *options);
CLC_CHECKED clc_status report_add(const struct finding *finding, void *context);
/* Returns `outcome` if that is a failure. */
CLC_CHECKED clc_status report_finish(struct report *report, clc_status outcome);
void report_close(struct report *report);

/* Each appends text that is not escaped. A title and a verdict are phrases without a line end:
 * "launch 42 (jacobi)" and "equal inputs, different outputs". */
void describe_title(const struct finding *finding, struct clc_buffer *out);
void describe_verdict(const struct finding *finding, struct clc_buffer *out);
/* What wrote one of the differing inputs. False: that is not known. */
bool describe_source(const struct finding *finding, size_t input, enum side side,
                     struct clc_buffer *out);
/* Lines that say which inputs differ, and what else changed. */
void describe_circumstances(const struct finding *finding, struct clc_buffer *out);
/* Lines for the differing arguments, and then those. */
void describe_details(const struct finding *finding, struct clc_buffer *out);
/* One sentence without its end. */
void describe_summary(const struct summary *summary, struct clc_buffer *out);

/* Compares again, to tell `observer` of each element of one of the outputs, or of the inputs. */
bool can_observe(const struct finding *finding, const struct clc_difference *difference);
CLC_CHECKED clc_status observe_difference(const struct finding *finding,
                                          const struct clc_difference *difference, bool input,
                                          clc_observer observer, void *context);
/* Writes the members of a page's object that name the errors' array, and those of both runs. */
CLC_CHECKED clc_status write_layers(struct clc_page *page, struct clc_junk_finder finders[2],
                                    const struct clc_buffer junk[2], const struct finding *finding,
                                    const struct clc_difference *difference, bool input);
/* Appends a PNG file of where an argument differs, or nothing where there are no elements to show.
 */
CLC_CHECKED clc_status draw_difference(const struct finding *finding,
                                       const struct clc_difference *difference, size_t max_side,
                                       struct clc_buffer *png);

#endif
