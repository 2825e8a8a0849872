/* Adds up durations by name. A table of totals is a dictionary of struct total, keyed by name. */
#ifndef CLC_ANALYSIS_TIMELINE_TOTALS_H
#define CLC_ANALYSIS_TIMELINE_TOTALS_H

#include "base/dictionary.h"
#include "base/text/json.h"
#include "format/launch.h"

/* Names past this many are added up under one, so that memory stays bounded. */
#define MOST_TOTALS 100000

struct launch_choice {
    unsigned process;
    uint64_t id, ns;
    bool saved;
};

struct total {
    uint64_t count, timed; /* all, and those whose duration is known */
    uint64_t ns, min_ns, max_ns;
    uint64_t bytes;
    uint64_t device_ns;          /* of the launches inside a marker range */
    struct launch_choice choice; /* of a kernel: its slowest launch, a saved one if there is any */
};

/* NULL when memory runs out, which the dictionary remembers. */
struct total *totals_row(struct clc_dictionary *totals, const char *name);
/* These two accept NULL. */
void total_add(struct total *total, bool timed, uint64_t ns);
void total_add_launch(struct total *total, unsigned process, const struct clc_launch_view *view);

/* The longest first. */
void totals_sort(struct clc_dictionary *totals);
uint64_t totals_sum(const struct clc_dictionary *totals);

static inline const char *total_name(const struct total *total)
{
    return clc_dictionary_key(total);
}

static inline uint64_t total_mean(const struct total *total)
{
    return total->timed ? total->ns / total->timed : 0;
}

static inline double percent(uint64_t part, uint64_t whole)
{
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

/* Writes the count and the times as members of an open object. */
void total_write_json(struct clc_json *json, const struct total *total);
void total_write_choice(struct clc_json *json, const struct total *kernel);

#endif
