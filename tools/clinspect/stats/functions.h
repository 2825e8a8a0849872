/* Adds up samples by function. Zero-initialise it. One thread at a time. */
#ifndef CLC_TOOLS_CLINSPECT_STATS_FUNCTIONS_H
#define CLC_TOOLS_CLINSPECT_STATS_FUNCTIONS_H

#include "base/dictionary.h"

struct function_time {
    uint64_t self_ns;  /* in its own code */
    uint64_t total_ns; /* and in all that it called */
    uint64_t last_sample;
};

struct functions {
    struct clc_dictionary times; /* by name */
    uint64_t samples, ns;
};

/* `folded` has the outermost frame first. */
void functions_add_sample(struct functions *functions, const char *folded, uint64_t ns);
/* The longest own time first. */
CLC_CHECKED clc_status functions_sort(struct functions *functions);

#endif
