#include "analysis/diff/pairing.h"

#include "analysis/diff/window.h"
#include "base/dictionary.h"

/* For each read-back: how far into each thread to look, and how many to compare in full. */
#define MAX_DEPTH 16
#define MAX_TRIALS 16

/* The read-backs of one thread. */
struct strand {
    struct paired *first, *last;
    size_t count;
    struct clc_hash hashes[2]; /* of its read-backs in order, and in any order */
    bool done;
    struct paired *head;     /* while they are matched one by one: the first that is left */
    struct strand *favorite; /* where its last one was found */
    struct strand *twin;     /* the next with the same hash */
};

/* The read-backs that two threads, one of each run, were found to share. */
struct bond {
    size_t count;
    const struct paired *last; /* of the actual thread */
};

struct pairing {
    struct clc_buffer *lists;
    struct clc_dictionary strands[2], bonds;
    agree_test agree;
    void *context;
};

static void join(struct paired *expected, struct paired *actual)
{
    expected->partner = actual;
    actual->partner = expected;
}

static struct strand *strand_at(struct pairing *pairing, enum side side, size_t index)
{
    return index < pairing->strands[side].count ? clc_dictionary_at(&pairing->strands[side], index)
                                                : NULL;
}

static void extend(struct strand *strand, struct paired *item)
{
    struct clc_hash both[] = {strand->hashes[0], item->result->content.root.hash};
    both[1].low += item->result->host_layout[0];
    strand->hashes[0] = clc_hash_bytes(both, sizeof both);
    strand->hashes[1].low += both[1].low;
    *(strand->last ? &strand->last->next : &strand->first) = item;
    strand->last = item;
    strand->head = strand->first;
    strand->count++;
    item->next = NULL;
}

/* Where the sizes show it, the longer one has read-backs to spare. */
static void pair_in_order(struct strand *expected, struct strand *actual)
{
    struct paired *items[] = {expected->first, actual->first};
    size_t left[] = {expected->count, actual->count};
    while (left[EXPECTED] && left[ACTUAL]) {
        bool fit = items[EXPECTED]->result->size == items[ACTUAL]->result->size ||
                   left[EXPECTED] == left[ACTUAL];
        enum side longer = left[ACTUAL] > left[EXPECTED];
        if (fit)
            join(items[EXPECTED], items[ACTUAL]);
        for (enum side side = EXPECTED; side <= ACTUAL; side++) {
            if (fit || side == longer) {
                items[side] = items[side]->next;
                left[side]--;
            }
        }
    }
    expected->done = actual->done = true;
}

static clc_status pair_equal_threads(struct pairing *pairing, bool any_order)
{
    struct clc_dictionary twins = {.value_size = sizeof(struct strand *)};
    for (size_t i = pairing->strands[ACTUAL].count; i-- > 0;) {
        struct strand *strand = strand_at(pairing, ACTUAL, i);
        struct strand **first =
            strand->done
                ? NULL
                : clc_dictionary_add(&twins, &strand->hashes[any_order], sizeof(struct clc_hash));
        if (first) {
            strand->twin = *first;
            *first = strand;
        }
    }
    struct strand *strand;
    for (size_t i = 0; (strand = strand_at(pairing, EXPECTED, i)); i++) {
        struct strand **first =
            clc_dictionary_find(&twins, &strand->hashes[any_order], sizeof(struct clc_hash));
        if (!strand->done && first && *first) {
            pair_in_order(strand, *first);
            *first = (*first)->twin;
        }
    }
    bool failed = twins.failed;
    clc_dictionary_free(&twins);
    return failed ? clc_no_memory() : clc_ok();
}

static struct bond *bond_of(struct pairing *pairing, const struct strand *expected,
                            const struct strand *actual, bool add)
{
    const struct strand *key[] = {expected, actual};
    return add ? clc_dictionary_add(&pairing->bonds, key, sizeof key)
               : clc_dictionary_find(&pairing->bonds, key, sizeof key);
}

/* Two read-backs that share a thread in both runs must keep their order. Without `trials`, only
 * hashes are looked at. */
static bool look_in(struct pairing *pairing, struct paired *item, struct strand *strand,
                    size_t depth, size_t *trials)
{
    if (!strand || strand->done)
        return false;
    while (strand->head && strand->head->partner)
        strand->head = strand->head->next;
    for (struct paired *other = strand->head; other && depth-- > 0; other = other->next) {
        if (other->partner || other->result->size != item->result->size ||
            !laid_alike(other->result, item->result) ||
            (trials ? !*trials
                    : !clc_content_equal(&other->result->content, &item->result->content)))
            continue;
        struct bond *bond = bond_of(pairing, item->strand, strand, false);
        if (bond && bond->last > other)
            continue;
        if (trials && (--*trials, !pairing->agree(item, other, pairing->context)))
            continue;
        if ((bond = bond_of(pairing, item->strand, strand, true)))
            *bond = (struct bond){bond->count + 1, other};
        item->strand->favorite = strand;
        join(item, other);
        return true;
    }
    return false;
}

static bool find_one(struct pairing *pairing, struct paired *item)
{
    size_t threads = pairing->strands[ACTUAL].count, trials = MAX_TRIALS + threads;
    const struct {
        size_t depth, *trials;
    } rounds[] = {{1, NULL}, {MAX_DEPTH, NULL}, {1, &trials}, {MAX_DEPTH, &trials}};
    for (size_t round = 0; round < CLC_COUNT(rounds); round++)
        for (size_t i = 0; i <= threads; i++)
            if (look_in(pairing, item,
                        i ? strand_at(pairing, ACTUAL, i - 1) : item->strand->favorite,
                        rounds[round].depth, rounds[round].trials))
                return true;
    return false;
}

/* Of the actual threads that are left and are as long, the one that shares the most with it. */
static struct strand *closest_thread(struct pairing *pairing, const struct strand *expected,
                                     size_t at_least)
{
    struct strand *best = NULL, *strand;
    for (size_t i = 0; (strand = strand_at(pairing, ACTUAL, i)); i++) {
        const struct bond *bond = bond_of(pairing, expected, strand, false);
        if (!strand->done && strand->count == expected->count &&
            (bond ? bond->count : 0) >= at_least) {
            best = strand;
            at_least = (bond ? bond->count : 0) + 1;
        }
    }
    return best;
}

/* Whether the threads that are left have the same lengths in both runs. */
static bool same_shape(struct pairing *pairing, size_t left[2])
{
    uint64_t sums[2] = {0};
    struct strand *strand;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        for (size_t i = 0; (strand = strand_at(pairing, side, i)); i++) {
            left[side] += !strand->done;
            sums[side] += strand->done ? 0 : clc_hash_bytes(&strand->count, sizeof(size_t)).low;
        }
    }
    return sums[EXPECTED] == sums[ACTUAL];
}

static void pair_whole_threads(struct pairing *pairing)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        for (struct paired *item = first_of(&pairing->lists[side]);
             item != end_of(&pairing->lists[side]); item++)
            item->partner = item->strand->done ? item->partner : NULL;
    struct strand *strand, *other;
    for (size_t at_least = 2; at_least-- > 0;)
        for (size_t i = 0; (strand = strand_at(pairing, EXPECTED, i)); i++)
            if (!strand->done && (other = closest_thread(pairing, strand, at_least)))
                pair_in_order(strand, other);
}

static clc_status pair(struct pairing *pairing)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        for (struct paired *item = first_of(&pairing->lists[side]);
             item != end_of(&pairing->lists[side]); item++) {
            const uint32_t *thread = &item->result->thread;
            item->strand = clc_dictionary_add(&pairing->strands[side], thread, sizeof *thread);
            if (!item->strand)
                return clc_no_memory();
            extend(item->strand, item);
        }
    }
    CLC_TRY(pair_equal_threads(pairing, false));
    CLC_TRY(pair_equal_threads(pairing, true));
    size_t left[2] = {0};
    bool alike = same_shape(pairing, left), all_found = true;
    for (struct paired *item = first_of(&pairing->lists[EXPECTED]);
         item != end_of(&pairing->lists[EXPECTED]); item++)
        if (!item->strand->done && (left[EXPECTED] > 1 || left[ACTUAL] > 1))
            all_found &= find_one(pairing, item);
    if (alike && !all_found)
        pair_whole_threads(pairing);

    struct strand rests[2] = {0};
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        for (struct paired *item = first_of(&pairing->lists[side]);
             item != end_of(&pairing->lists[side]); item++)
            if (!item->partner)
                extend(&rests[side], item);
    pair_in_order(&rests[EXPECTED], &rests[ACTUAL]);
    return pairing->bonds.failed ? clc_no_memory() : clc_ok();
}

clc_status pair_read_backs(struct clc_buffer lists[2], agree_test agree, void *context)
{
    struct pairing pairing = {
        .lists = lists,
        .strands = {{.value_size = sizeof(struct strand)}, {.value_size = sizeof(struct strand)}},
        .bonds.value_size = sizeof(struct bond),
        .agree = agree,
        .context = context,
    };
    clc_status status = pair(&pairing);
    clc_dictionary_free(&pairing.strands[EXPECTED]);
    clc_dictionary_free(&pairing.strands[ACTUAL]);
    clc_dictionary_free(&pairing.bonds);
    return status;
}
