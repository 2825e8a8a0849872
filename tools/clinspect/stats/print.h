/* Presents where the time went, for `clinspect stats` and the report. */
#ifndef CLC_TOOLS_CLINSPECT_STATS_PRINT_H
#define CLC_TOOLS_CLINSPECT_STATS_PRINT_H

#include "analysis/stats/stats.h"
#include "base/text/json.h"

/* `top` limits the rows of each table; 0 prints them all. */
CLC_CHECKED clc_status stats_print(const struct stats *stats, uint64_t top, bool several_processes);
/* Writes the members of an open object. */
void stats_write_json(const struct stats *stats, uint64_t top, struct clc_json *json);

static inline size_t stats_rows(size_t count, uint64_t top)
{
    return top && top < count ? (size_t)top : count;
}

#endif
