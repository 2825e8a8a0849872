/* The host's side of transfers. Its arrays hold junk until they are due, and are unmapped as soon
 * as the app may, so bytes that are taken too early are wrong and too late crash. */
#include "tests/random_programs/play.h"

#include <sys/mman.h>

_Atomic uint64_t digest;

struct touch {
    struct operation operation;
    struct rows rows;
    uint32_t *seen, *given;
    bool release;
};

struct rows rows_create(const struct operation *operation, size_t padding)
{
    struct rows rows = {.pitch = operation->width + (operation->height > 1 ? padding : 0)};
    rows.owned = rows.pitch * operation->height * WORD;
    rows.start = mmap(NULL, rows.owned, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(rows.start != MAP_FAILED);
    memset(rows.start, 0xee, rows.owned);
    return rows;
}

static void touch_now(void *context)
{
    struct touch *touch = context;
    size_t width = touch->operation.width, count = width * touch->operation.height;
    for (size_t i = 0; i < count; i++) {
        uint32_t *word = &touch->rows.start[i / width * touch->rows.pitch + i % width];
        if (touch->seen && *word != touch->seen[i]) {
            fprintf(stderr, "verb %d, from kind %d view %u, %zu x %zu: word %zu is %x, not %x\n",
                    touch->operation.verb, kind_of(&touch->operation.from),
                    touch->operation.from.view, width, touch->operation.height, i, *word,
                    touch->seen[i]);
            _Exit(1);
        }
        if (touch->given)
            *word = touch->given[i];
    }
    if (touch->seen)
        digest += digest_words(touch->operation.style, touch->seen, count);
    if (touch->release)
        munmap(touch->rows.start, touch->rows.owned);
    free(touch->seen);
    free(touch->given);
    free(touch);
}

static void *copy_of(const void *data, size_t size)
{
    void *copy = data ? malloc(size) : NULL;
    EXPECT(copy || !data);
    return copy ? memcpy(copy, data, size) : NULL;
}

struct node rows_touch(struct waits *waits, const struct operation *operation, struct rows rows,
                       const uint32_t *seen, const uint32_t *given, bool release)
{
    size_t size = operation->width * operation->height * WORD;
    struct touch touch = {*operation, rows, copy_of(seen, size), copy_of(given, size), release};
    return on_host(waits, touch_now, copy_of(&touch, sizeof touch));
}
