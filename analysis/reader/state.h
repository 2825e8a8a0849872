/* What the files of the public reader share. */
#ifndef CLC_ANALYSIS_READER_STATE_H
#define CLC_ANALYSIS_READER_STATE_H

#include "analysis/clang/types.h"
#include "format/capture.h"
#include "include/clcapture/reader.h"

struct clcapture_reader {
    struct clc_capture *capture;
    struct clc_selector *selector;
    unsigned process;
    struct clc_cursor *calls;
    bool calls_ended, launches_ended, has_launch;
    uint64_t next_id;
    struct clc_launch_view view;
    struct clc_types types;
    struct clcapture_call call;
    struct clcapture_launch launch;
    struct clcapture_argument argument;
    struct clcapture_array array;
    struct clc_launch_operand operand; /* this and the rest are behind `array` */
    struct clc_type type;
    struct clc_buffer numpy;
    uint64_t shape[CLC_MAX_RANK + 1];
    int64_t strides[CLC_MAX_RANK + 1];
};

/* Keeps a failure's message for clcapture_reader_error(). */
enum clcapture_result result_of(clc_status status);

#define TRY(expression)                                                                            \
    do {                                                                                           \
        clc_status tried = (expression);                                                           \
        if (clc_failed(tried))                                                                     \
            return result_of(tried);                                                               \
    } while (0)

/* Fails unless there is a current launch, and it has this operand. */
CLC_CHECKED clc_status find_operand(struct clcapture_reader *reader, size_t index,
                                    struct clc_reader **stream);

#endif
