#include "analysis/waste/holders.h"

enum {
    MOST_HOLDERS = 50000,
    LARGEST_COMPARED_PART = 16 << 20,
};

static const uint64_t no_epoch = UINT64_MAX;

struct holder *holders_find(struct holder **holders, uint64_t allocation)
{
    struct holder *holder;
    HASH_FIND(hh, *holders, &allocation, sizeof allocation, holder);
    return holder;
}

struct holder *holders_add(struct holder **holders, uint64_t allocation)
{
    struct holder *holder = holders_find(holders, allocation);
    if (holder || !allocation || HASH_COUNT(*holders) >= MOST_HOLDERS ||
        !(holder = calloc(1, sizeof *holder)))
        return holder;
    holder->allocation = allocation;
    HASH_ADD(hh, *holders, allocation, sizeof allocation, holder);
    if (holder->hh.tbl)
        return holder;
    free(holder);
    return NULL;
}

void holder_lose_track(struct holder *holder, bool for_certain)
{
    holder->whole.size = 0;
    for (size_t i = 0; i < PIECES; i++) {
        holder->pieces[i].epoch = no_epoch;
        if (for_certain)
            holder->pieces[i].content.size = 0;
    }
}

static bool overlap(const struct clc_box *a, const struct clc_box *b)
{
    return a->size && b->size && a->offset <= clc_box_offset(b, b->size - 1) &&
           b->offset <= clc_box_offset(a, a->size - 1);
}

static bool same_place(const struct clc_box *a, const struct clc_box *b)
{
    return a->offset == b->offset && a->row_size == b->row_size && a->rows == b->rows &&
           a->row_pitch == b->row_pitch && a->slice_pitch == b->slice_pitch;
}

struct piece *holder_find_piece(struct holder *holder, const struct piece *wanted)
{
    for (struct piece *piece = holder->pieces; piece < holder->pieces + PIECES; piece++)
        if (same_place(&piece->box, &wanted->box) &&
            clc_content_equal(&piece->content, &wanted->content))
            return piece;
    return NULL;
}

bool holder_whole_holds(const struct holder *holder, const struct clc_reader *reader,
                        const struct piece *piece)
{
    uint64_t size = piece->content.size;
    struct clc_box unwritten = clc_flat_box(0, holder->unwritten.offset, holder->unwritten.size);
    if (overlap(&piece->box, &unwritten))
        return false;
    if (size >= holder->whole.size)
        return clc_content_equal(&holder->whole, &piece->content);
    void *part = piece->box.row_size < size || size > LARGEST_COMPARED_PART ? NULL : malloc(size);
    bool held =
        part &&
        !clc_failed(clc_reader_content(reader, &holder->whole, piece->box.offset, size, part)) &&
        clc_hash_equal(clc_content_of(part, size).root.hash, piece->content.root.hash);
    free(part);
    return held;
}

void holder_overwrite(struct holder *holder, const struct clc_box *box)
{
    holder->whole.size = 0;
    for (size_t i = 0; i < PIECES; i++)
        if (overlap(&holder->pieces[i].box, box))
            holder->pieces[i] = (struct piece){0};
}

void holder_remember(struct holder *holder, const struct piece *piece, bool changes_it)
{
    struct piece *slot = holder_find_piece(holder, piece);
    if (changes_it)
        holder_overwrite(holder, &piece->box);
    *(slot ? slot : &holder->pieces[holder->next_piece++ % PIECES]) = *piece;
}

void holders_remove(struct holder **holders, struct holder *holder)
{
    HASH_DEL(*holders, holder);
    free(holder);
}

void holders_free(struct holder **holders)
{
    struct holder *holder = *holders;
    HASH_CLEAR(hh, *holders);
    for (struct holder *next; holder; holder = next) {
        next = holder->hh.next;
        free(holder);
    }
}
