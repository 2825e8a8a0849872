/* Reads the live log into a catalog. */
#include "base/file.h"
#include "format/stream/catalog.h"
#include "format/stream/frame.h"
#include "format/stream/layout.h"
#include "format/stream/live.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/param.h>

enum {
    MAX_LIVE_BYTES = 128 << 20,
    MAX_SLOTS = 1 << 16
};

static bool take_checked_word(const uint8_t *at, uint64_t *value)
{
    *value = wire_load64(at) >> 16;
    return live_checked_word(*value) == wire_load64(at);
}

static bool slot_is_whole(const struct catalog_block *slot, uint32_t expected)
{
    struct frame_walk walk = {.rest = {slot->live, slot->raw_size}};
    struct frame frame;
    uint32_t checksum = live_first_checksum(slot->serial, slot->thread);
    for (const uint8_t *start = slot->live; frame_next(&walk, &frame); start = walk.rest.data)
        checksum = live_next_checksum(checksum, start, (size_t)(walk.rest.data - start));
    return walk.rest.size == 0 && checksum == expected;
}

static bool read_slot(struct catalog *catalog, uint64_t offset, uint64_t newest,
                      struct live_contents *live)
{
    uint8_t head[SLOT_RECORDS];
    if (!clc_read_at(catalog->live, head, sizeof head, offset))
        return false;
    uint64_t state = wire_load64(head + SLOT_STATE);
    struct catalog_block slot = {.serial = wire_load64(head + SLOT_SERIAL),
                                 .thread = wire_load32(head + SLOT_THREAD),
                                 .raw_size = (uint32_t)state};
    if (!slot.raw_size || slot.raw_size > SLOT_CAPACITY || catalog->arena.total > MAX_LIVE_BYTES)
        return state == 0;
    if (slot.serial > newest)
        return false;
    uint8_t *records = clc_arena_array(&catalog->arena, slot.raw_size, 1);
    slot.live = records;
    if (!records || !clc_read_at(catalog->live, records, slot.raw_size, offset + SLOT_RECORDS) ||
        !slot_is_whole(&slot, (uint32_t)(state >> 32)))
        return false;
    clc_buffer_append(&live->slots, &slot, sizeof slot);
    return true;
}

static bool read_head(struct catalog *catalog, uint8_t head[LIVE_HEAD_SIZE], uint64_t *slot_count,
                      uint64_t *committed)
{
    return clc_read_at(catalog->live, head, LIVE_HEAD_SIZE, 0) &&
           memcmp(head, LIVE_MAGIC, LIVE_MAGIC_SIZE) == 0 &&
           take_checked_word(head + LIVE_SLOT_COUNT, slot_count) && *slot_count <= MAX_SLOTS &&
           take_checked_word(head + LIVE_COMMITTED, committed);
}

static uint64_t serial_of(struct catalog *catalog, uint64_t slot)
{
    uint8_t word[8] = {0};
    clc_read_at(catalog->live, word, sizeof word,
                LIVE_FIRST_SLOT + slot * LIVE_SLOT_SIZE + SLOT_SERIAL);
    return wire_load64(word);
}

/* A running process may move a slot into a block while it is being read, or go on in another. That
 * one is left out, since its thread's earlier records may have been missed. */
static void read_slots(struct catalog *catalog, uint64_t count, struct live_contents *live)
{
    uint64_t newest = catalog->running ? 0 : UINT64_MAX;
    for (uint64_t i = 0; catalog->running && i < count; i++) {
        uint64_t serial = serial_of(catalog, i);
        newest = MAX(newest, serial);
    }
    for (uint64_t i = 0; i < count; i++)
        catalog->missed_slot |=
            !read_slot(catalog, LIVE_FIRST_SLOT + i * LIVE_SLOT_SIZE, newest, live);
}

/* The writer holds the lock for as long as it lives. */
static bool is_running(struct catalog *catalog)
{
    if (flock(catalog->live, (catalog->exclusive ? LOCK_EX : LOCK_SH) | LOCK_NB) != 0)
        return errno == EWOULDBLOCK;
    if (!catalog->exclusive)
        flock(catalog->live, LOCK_UN);
    return false;
}

clc_status catalog_read_live(struct catalog *catalog, struct live_contents *live)
{
    uint64_t size, slot_count;
    clc_status status = clc_file_open(catalog->directory, LIVE_FILE,
                                      catalog_file(catalog, LIVE_FILE), &catalog->live, &size);
    if (clc_failed(status)) {
        if (status.code != CLC_NOT_FOUND)
            catalog_note_loss(catalog, status);
        return clc_ok();
    }
    catalog->running = is_running(catalog);
    uint8_t head[LIVE_HEAD_SIZE];
    live->whole = read_head(catalog, head, &slot_count, &live->committed);
    if (!live->whole) {
        catalog_note_loss(catalog, catalog_damaged(catalog, LIVE_FILE, "its head fails its check"));
        slot_count = size / LIVE_SLOT_SIZE < MAX_SLOTS ? size / LIVE_SLOT_SIZE : MAX_SLOTS;
    }
    read_slots(catalog, slot_count, live);
    if (catalog->missed_slot && !catalog->running)
        catalog_note_loss(
            catalog, catalog_damaged(catalog, LIVE_FILE, "a thread's records fail their checksum"));
    if (live->whole && catalog->running)
        live->whole = read_head(catalog, head, &slot_count, &live->committed);
    uint64_t check = live->whole ? wire_load64(head + LIVE_FAILURE_CHECK) : 0;
    if (check && check != live_failure_check(head))
        catalog_damaged(catalog, LIVE_FILE, "its note of a failure fails its checksum");
    else if (check)
        catalog->failure = clc_arena_copy(&catalog->arena, head + LIVE_FAILURE, LIVE_FAILURE_SIZE);
    return clc_buffer_status(&live->slots);
}
