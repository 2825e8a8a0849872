/* Compares two read-backs piece by piece, each by the type and the rules of its last writer. */
#ifndef CLC_ANALYSIS_DIFF_PIECES_H
#define CLC_ANALYSIS_DIFF_PIECES_H

#include "analysis/diff/state.h"

/* Set `diff` and zero the rest. What a comparison leaves here lasts until the next one. */
struct pieces {
    struct diff *diff;
    struct clc_result results[2];
    bool differs, judged, identical;  /* judged: the rules left something to compare */
    struct clc_difference difference; /* its indices count from the read-back's start */
    struct clc_piece_pair pair;       /* the last that was compared */
    size_t failed_pairs, pairs;
    char name[32]; /* by which rules can pick the read-back */
    struct clc_launch_view views[2];
    /* Private. */
    struct clc_side sides[2];
    struct clc_comparer *comparer;
    struct clc_differences outcome;
    struct clc_buffer rebuilt[2];
    struct clc_arena arenas[2];
    bool left_out; /* some bytes were not to be compared */
};

/* Loads one side's result. It forgets that side's last. */
CLC_CHECKED clc_status pieces_load(struct pieces *pieces, enum side side, size_t index);
/* Loads both, and fails where their bytes are not there to compare. */
CLC_CHECKED clc_status pieces_compare(struct pieces *pieces, struct clc_comparer *comparer,
                                      size_t expected, size_t actual);
/* Whether a loaded result has a piece that was asked about, and with `ruled`, is not ignored. */
CLC_CHECKED clc_status pieces_wanted(struct pieces *pieces, enum side side, bool ruled,
                                     bool *wanted);
/* Who wrote some bytes of a result last. With a size of 0, who wrote the piece that they lie in. */
CLC_CHECKED clc_status pieces_writer(struct pieces *pieces, enum side side, size_t index,
                                     struct clc_span bytes, struct writer *writer);
void pieces_free(struct pieces *pieces);

/* The piece that a byte lies in. */
const struct clc_piece *piece_at(const struct clc_result *result, uint64_t offset);
CLC_CHECKED clc_status pieces_load_view(struct pieces *pieces, enum side side,
                                        const struct clc_piece *piece);
/* result_bytes.c. The first fills a side of `pair.data`. The others ask what nothing wrote in
 * either run: of one element, or of some bytes, which the actual result then takes from the
 * expected one. */
CLC_CHECKED clc_status pieces_find_bytes(struct pieces *pieces, enum side side);
CLC_CHECKED clc_status pieces_unwritten(struct pieces *pieces, const struct clc_mismatch *element,
                                        bool *unwritten);
CLC_CHECKED clc_status pieces_pass_over_unwritten(struct pieces *pieces, struct clc_span span,
                                                  bool *differed);

#endif
