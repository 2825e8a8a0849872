/* Contents come back as they went in, and cost only what is new. */
#include "format/stream/reader.h"
#include "format/stream/writer_state.h"
#include "tests/unit/support.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NODE_BYTES (CLC_CHUNK_SIZE * CLC_NODE_FANOUT)

/* Stretches of noise, zeros and slowly rising words, so that every codec is used. */
static uint8_t *mixed_bytes(uint64_t *seed, size_t size)
{
    uint8_t *data = calloc(size + sizeof(uint64_t), 1);
    assert_non_null(data);
    for (size_t at = 0; at < size;) {
        size_t length = 1 + random_next(seed) % (3 * CLC_CHUNK_SIZE);
        length = length < size - at ? length : size - at;
        uint64_t kind = random_next(seed) % 4;
        if (kind == 0)
            random_fill(seed, data + at, length);
        for (size_t i = 0; kind == 1 && i < length; i += sizeof(uint32_t))
            memcpy(data + at + i, &(uint32_t){(uint32_t)(at + 7 * i)}, sizeof(uint32_t));
        for (size_t i = 0; kind == 2 && i < length; i += sizeof(double))
            memcpy(data + at + i, &(double){1000 + (double)i / 7e4}, sizeof(double));
        at += length;
    }
    return data;
}

static void any_range_of_any_size_comes_back(void **state)
{
    const size_t sizes[] = {1,
                            3,
                            255,
                            CLC_CHUNK_SIZE - 1,
                            CLC_CHUNK_SIZE,
                            CLC_CHUNK_SIZE + 1,
                            NODE_BYTES,
                            NODE_BYTES + 1,
                            NODE_BYTES + CLC_CHUNK_SIZE + 5};
    struct clc_content contents[CLC_COUNT(sizes)];
    uint8_t *data[CLC_COUNT(sizes)];
    uint64_t seed = 1;
    struct clc_writer *writer;
    assert_ok(clc_writer_open(*state, &writer));
    for (size_t i = 0; i < CLC_COUNT(sizes); i++) {
        data[i] = mixed_bytes(&seed, sizes[i]);
        assert_ok(clc_writer_content(writer, data[i], sizes[i], &contents[i]));
        struct clc_content hashed = clc_content_of(data[i], sizes[i]);
        assert_true(clc_content_equal(&hashed, &contents[i]) && !clc_content_stored(&hashed));
    }
    assert_ok(clc_writer_close(writer));
    struct clc_reader *reader;
    assert_ok(clc_reader_open(*state, 0, &reader));
    for (size_t i = 0; i < CLC_COUNT(sizes); i++) {
        uint8_t *back = malloc(sizes[i]);
        for (int round = 0; round < 8; round++) {
            size_t offset = round ? random_next(&seed) % sizes[i] : 0;
            size_t size = round ? 1 + random_next(&seed) % (sizes[i] - offset) : sizes[i];
            assert_ok(clc_reader_content(reader, &contents[i], offset, size, back));
            assert_int_equal(memcmp(back, data[i] + offset, size), 0);
        }
        assert_fails(clc_reader_content(reader, &contents[i], 1, sizes[i], back), CLC_INVALID,
                     "outside");
        free(back);
        free(data[i]);
    }
    clc_reader_close(reader);
}

static void a_change_costs_its_chunk_and_its_path(void **state)
{
    uint64_t seed = 2;
    size_t size = NODE_BYTES + 9 * CLC_CHUNK_SIZE;
    uint8_t *data = malloc(size);
    random_fill(&seed, data, size);
    struct clc_writer *writer;
    struct clc_content first, again, changed;
    assert_ok(clc_writer_open(*state, &writer));
    assert_ok(clc_writer_content(writer, data, size, &first));
    uint64_t stored = clc_writer_size(writer);
    assert_in_range(stored, size, size + size / 1000);
    assert_ok(clc_writer_content(writer, data, size, &again));
    assert_int_equal(clc_writer_size(writer), stored);
    assert_int_equal(again.root.location, first.root.location);
    data[size / 2] ^= 1;
    assert_ok(clc_writer_content(writer, data, size, &changed));
    assert_false(clc_content_equal(&changed, &first));
    assert_in_range(clc_writer_size(writer) - stored, CLC_CHUNK_SIZE, CLC_CHUNK_SIZE + 4096);
    assert_ok(clc_writer_close(writer));
    free(data);
}

/* Names alone are enough for a tree of three levels, which 1 GiB of bytes would need. */
static void chunks_are_listed_through_three_levels(void **state)
{
    size_t count = CLC_NODE_FANOUT * CLC_NODE_FANOUT + CLC_NODE_FANOUT + 1;
    struct clc_chunk *chunks = calloc(count, sizeof *chunks), *back = calloc(count, sizeof *back);
    for (size_t i = 0; i < count; i++)
        chunks[i] = (struct clc_chunk){{i, ~i}, i + 1};
    struct clc_writer *writer;
    struct clc_content content;
    assert_ok(clc_writer_open(*state, &writer));
    assert_ok(clc_writer_tree(writer, chunks, count * CLC_CHUNK_SIZE - 7, &content));
    assert_ok(clc_writer_close(writer));
    struct clc_reader *reader;
    assert_ok(clc_reader_open(*state, 0, &reader));
    uint64_t seed = 3;
    for (int round = 0; round < 50; round++) {
        size_t first = round ? random_next(&seed) % count : 0;
        size_t length = round % 2 ? 1 + random_next(&seed) % (count - first) : count - first;
        assert_ok(clc_reader_chunks(reader, &content, first, length, back));
        assert_int_equal(memcmp(back, chunks + first, length * sizeof *back), 0);
    }
    clc_reader_close(reader);
    free(chunks);
    free(back);
}

static void a_chunk_that_changed_after_it_was_hashed_is_still_sound(void **state)
{
    char data[] = "before", back[sizeof data];
    struct clc_chunk chunk = {clc_hash_bytes(data, sizeof data), 0};
    struct clc_content content;
    struct clc_writer *writer;
    struct clc_reader *reader;
    memcpy(data, "after!", sizeof data);
    assert_ok(clc_writer_open(*state, &writer));
    assert_ok(clc_writer_chunk(writer, data, sizeof data, &chunk));
    assert_ok(clc_writer_tree(writer, &chunk, sizeof data, &content));
    assert_ok(clc_writer_close(writer));
    assert_ok(clc_reader_open(*state, 0, &reader));
    assert_ok(clc_reader_content(reader, &content, 0, sizeof back, back));
    assert_string_equal(back, "after!");
    clc_reader_close(reader);
}

enum {
    STORERS = PACK_FILES + 4,
    EACH = 40
};

struct storer {
    struct clc_writer *writer;
    uint64_t seed;
    struct clc_chunk chunks[EACH];
    clc_status status;
};

static size_t make_chunk(uint64_t *seed, uint8_t data[CLC_CHUNK_SIZE])
{
    size_t size = 1 + random_next(seed) % CLC_CHUNK_SIZE;
    memset(data, 0, size);
    random_fill(seed, data, 1 + random_next(seed) % size);
    return size;
}

static void *store_some(void *argument)
{
    struct storer *storer = argument;
    uint8_t data[CLC_CHUNK_SIZE];
    uint64_t seed = storer->seed;
    for (size_t i = 0; i < EACH && !clc_failed(storer->status); i++) {
        size_t size = make_chunk(&seed, data);
        storer->chunks[i].hash = clc_hash_bytes(data, size);
        storer->status = clc_writer_steady_chunk(storer->writer, data, size, &storer->chunks[i]);
    }
    return NULL;
}

/* There are more threads than files, and each two store the same bytes. */
static void threads_store_into_several_files(void **state)
{
    static struct storer storers[STORERS];
    pthread_t threads[STORERS];
    struct clc_writer *writer;
    struct clc_log *log;
    assert_ok(clc_writer_open(*state, &writer));
    assert_ok(clc_log_open(writer, 1, &log));
    assert_ok(clc_log_spread(log, 1, STORERS));
    assert_ok(clc_log_close(log));
    writer->pack.desks[0].is_taken = true;
    for (size_t i = 0; i < STORERS; i++) {
        storers[i] = (struct storer){.writer = writer, .seed = 1 + i / 2};
        assert_int_equal(pthread_create(&threads[i], NULL, store_some, &storers[i]), 0);
    }
    for (size_t i = 0; i < STORERS; i++)
        pthread_join(threads[i], NULL);
    uint64_t stored = writer->pack.size;
    assert_ok(clc_writer_close(writer));

    struct clc_reader *reader;
    static uint8_t data[CLC_CHUNK_SIZE], back[CLC_CHUNK_SIZE];
    assert_ok(clc_reader_open(*state, 0, &reader));
    assert_ok(clc_reader_damage(reader));
    assert_int_equal(clc_reader_info(reader)->version, 2);
    assert_int_equal(clc_reader_info(reader)->pack_bytes, stored);
    struct clc_chunk later = {0};
    size_t later_size = 0;
    for (struct storer *storer = storers; storer < storers + STORERS; storer++) {
        assert_ok(storer->status);
        for (size_t i = 0; i < EACH; i++) {
            size_t size = make_chunk(&storer->seed, data);
            assert_ok(clc_reader_chunk(reader, &storer->chunks[i], size, back));
            assert_int_equal(memcmp(back, data, size), 0);
            if (pack_file_of(storer->chunks[i].location) == 1)
                later = storer->chunks[i], later_size = size;
        }
    }
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/process-0/chunks.pack-1", (char *)*state);
    assert_int_equal(unlink(path), 0);
    assert_fails(clc_reader_chunk(reader, &later, later_size, back), CLC_DAMAGED,
                 "chunks.pack-1 is missing");
    clc_reader_close(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(any_range_of_any_size_comes_back),
        scratch_test(a_change_costs_its_chunk_and_its_path),
        scratch_test(chunks_are_listed_through_three_levels),
        scratch_test(a_chunk_that_changed_after_it_was_hashed_is_still_sound),
        scratch_test(threads_store_into_several_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
