/* The public reader, on the sample capture, whole and damaged. */
#include "clcapture/reader.h"
#include "format/stream/layout.h"
#include "tests/fuzz/sample.h"
#include "tests/unit/support.h"

#include <string.h>

static void reads_calls_launches_and_memory(void **state)
{
    struct clcapture_reader *reader;
    const struct clcapture_call *call;
    const struct clcapture_launch *launch;
    const struct clcapture_argument *argument;
    const char *source;
    uint8_t byte;
    sample_write(*state, true);
    assert_int_equal(clcapture_reader_open(*state, &reader), CLCAPTURE_OK);
    assert_true(clcapture_reader_complete(reader));
    for (uint64_t id = 0; id < SAMPLE_LAUNCHES; id++) {
        assert_int_equal(clcapture_reader_next_call(reader, &call), CLCAPTURE_OK);
        assert_int_equal(call->id, id);
        assert_string_equal(call->function, "enqueue");
    }
    assert_int_equal(clcapture_reader_next_call(reader, &call), CLCAPTURE_END);
    assert_int_equal(clcapture_reader_source(reader, &source), CLCAPTURE_FAILED);

    clcapture_reader_seek_launch(reader, 2);
    assert_int_equal(clcapture_reader_next_launch(reader, &launch), CLCAPTURE_OK);
    assert_true(launch->id == 2 && launch->global[0] == 8 && launch->duration_ns == 4);
    assert_int_equal(clcapture_reader_source(reader, &source), CLCAPTURE_OK);
    assert_non_null(strstr(source, "kernel void k"));
    assert_int_equal(clcapture_reader_argument(reader, 1, &argument), CLCAPTURE_OK);
    assert_true(argument->has_memory && argument->size == 16);
    assert_int_equal(clcapture_reader_memory(reader, 1, CLCAPTURE_AFTER, 1, 1, &byte),
                     CLCAPTURE_OK);
    assert_int_equal(byte, (uint8_t)((8 + 1) * 37 + 2 * 2 + CLC_RECORD_OUTPUTS));
    assert_int_equal(clcapture_reader_memory(reader, 1, CLCAPTURE_AFTER, 16, 1, &byte),
                     CLCAPTURE_FAILED);
    assert_int_equal(clcapture_reader_argument(reader, 3, &argument), CLCAPTURE_NOT_FOUND);
    assert_int_equal(clcapture_reader_next_launch(reader, &launch), CLCAPTURE_END);
    assert_int_equal(clcapture_reader_select_process(reader, 1), CLCAPTURE_NOT_FOUND);
    clcapture_reader_close(reader);
}

static void goes_on_after_damage(void **state)
{
    struct clcapture_reader *reader;
    const struct clcapture_launch *launch;
    struct clc_buffer records = {0};
    sample_write(*state, true);
    sample_load(*state, "process-0/" RECORDS_FILE, &records);
    records.data[records.size - 1] ^= 1;
    sample_store(*state, "process-0/" RECORDS_FILE, clc_buffer_bytes(&records));
    clc_buffer_free(&records);

    unsigned whole = 0;
    assert_int_equal(clcapture_reader_open(*state, &reader), CLCAPTURE_OK);
    for (enum clcapture_result result;
         (result = clcapture_reader_next_launch(reader, &launch)) != CLCAPTURE_END;)
        whole += result == CLCAPTURE_OK;
    assert_int_equal(whole, SAMPLE_LAUNCHES - 1);
    assert_non_null(strstr(clcapture_reader_error(), RECORDS_FILE));
    clcapture_reader_close(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(reads_calls_launches_and_memory),
        scratch_test(goes_on_after_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
