/* Turns the table of settings into options, and given options into their variables. */
#ifndef CLC_TOOLS_CLCAPTURE_OPTIONS_H
#define CLC_TOOLS_CLCAPTURE_OPTIONS_H

#include "base/settings.h"
#include "tools/common/tool.h"

/* One for each row of the table. */
struct option_values {
    union {
        bool flag;
        const char *text;
        struct clc_option_list list;
    } of[CLC_MAX_OPTIONS];
};

const struct clc_option_use *options_describe(void);
/* An option overrides its variable. `settings` is what the app's processes will read. */
CLC_CHECKED clc_status options_export(const struct option_values *values,
                                      struct clc_settings *settings);

#endif
