/* The results, as results.c lists them and pieces.c finds their writers. */
#ifndef CLC_ANALYSIS_HISTORY_ENTRIES_H
#define CLC_ANALYSIS_HISTORY_ENTRIES_H

#include "analysis/history/history.h"
#include "analysis/history/results.h"
#include "base/dictionary.h"

struct entry {
    struct clc_result result;
    bool recorded, write_only;
    /* Bytes that came from no known allocation belong to a launch as a whole, if to any. */
    struct clc_question question;
    bool has_launch;
    uint64_t launch, number;
};

struct clc_results {
    struct clc_reader *reader;
    struct clc_buffer entries;
    struct clc_history *history;
    struct clc_arena arena, scratch;
    /* For the walk. */
    struct clc_dictionary threads, mappings, shared;
    struct clc_launch_view view;
    struct entry offloaded; /* the next transfer after an OpenMP launch */
    bool blind;
};

static inline struct entry *entry_at(const struct clc_results *results, size_t index)
{
    return (struct entry *)results->entries.data + index;
}

#endif
