/* The times at which some device was at work, in bounded memory. Zero-initialise it.
 * With very many commands the shortest gaps are closed; `busy_ns` still leaves them out. */
#ifndef CLC_ANALYSIS_TIMELINE_BUSY_H
#define CLC_ANALYSIS_TIMELINE_BUSY_H

#include "base/buffer.h"

struct interval {
    uint64_t start_ns, end_ns;
};

struct busy {
    /* After busy_finish(): sorted, and apart. */
    struct interval *intervals;
    size_t count;
    uint64_t busy_ns;
    /* Private. */
    struct clc_buffer storage;
    uint64_t closed_ns;
};

void busy_add(struct busy *busy, uint64_t start_ns, uint64_t end_ns);
CLC_CHECKED clc_status busy_finish(struct busy *busy);
bool busy_at(const struct busy *busy, uint64_t time_ns);
void busy_free(struct busy *busy);

#endif
