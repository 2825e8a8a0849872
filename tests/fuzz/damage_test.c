/* Cuts each file of a capture at every length, and flips a bit in each byte. Reading must then give
 * what it gave before, or name that file. */
#include "format/stream/layout.h"
#include "tests/fuzz/sample.h"
#include "tests/unit/support.h"

#include <glob.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct trial {
    const char *path, *name;
    struct reading whole;
    unsigned noticed, survivors;
};

static const char *base_name(const struct trial *trial)
{
    const char *slash = strrchr(trial->name, '/');
    return slash ? slash + 1 : trial->name;
}

static void check(struct trial *trial, const char *what, size_t at)
{
    struct reading now;
    sample_read(trial->path, &now);
    if (*now.problem ? !strstr(now.problem, base_name(trial)) : now.digest != trial->whole.digest)
        fail_msg("%s %s at %zu gave '%s'", trial->name, what, at, now.problem);
    trial->noticed += *now.problem != '\0';
    for (size_t i = 0; i < SAMPLE_LAUNCHES; i++) {
        if (now.launches[i] && now.launches[i] != trial->whole.launches[i] && !*now.problem)
            fail_msg("%s %s at %zu changed launch %zu", trial->name, what, at, i);
        trial->survivors += *now.problem && now.launches[i] == trial->whole.launches[i];
    }
}

/* The live log is mostly unused room, of which a sample is enough. */
static bool is_padding(const struct clc_buffer *file, size_t at)
{
    static const uint8_t zeros[96];
    size_t start = at < 48 ? 0 : at - 48;
    return at % 4099 && start + sizeof(zeros) < file->size &&
           memcmp(file->data + start, zeros, sizeof(zeros)) == 0;
}

static struct trial damage_file(const char *path, const char *name)
{
    struct trial trial = {.path = path, .name = name};
    struct clc_buffer file = {0};
    uint64_t seed = 4;
    sample_read(path, &trial.whole);
    assert_string_equal(trial.whole.problem, "");
    sample_load(path, name, &file);
    for (size_t at = 0; at < file.size; at++) {
        if (is_padding(&file, at))
            continue;
        sample_store(path, name, (struct clc_bytes){file.data, at});
        check(&trial, "cut", at);
        uint8_t bit = (uint8_t)(1 << random_next(&seed) % 8);
        file.data[at] ^= bit;
        sample_store(path, name, clc_buffer_bytes(&file));
        check(&trial, "flipped", at);
        file.data[at] ^= bit;
    }
    sample_store(path, name, clc_buffer_bytes(&file));
    clc_buffer_free(&file);
    assert_true(trial.noticed > 0);
    return trial;
}

static void sealed_capture(void **state)
{
    sample_write(*state, true);
    assert_true(damage_file(*state, "process-0/" RECORDS_FILE).survivors > 0);
    assert_true(damage_file(*state, "process-0/" PACK_FILE).survivors > 0);
    assert_true(damage_file(*state, SAMPLE_LATER_FILE).survivors > 0);
    struct trial index = damage_file(*state, "process-0/" INDEX_FILE);
    assert_int_equal(index.survivors, index.noticed * SAMPLE_LAUNCHES);
    assert_true(damage_file(*state, "manifest.yaml").survivors > 0);

    char pattern[PATH_MAX];
    glob_t sources;
    (void)snprintf(pattern, sizeof(pattern), "%s/process-0/" TEXTS_DIRECTORY "/*", (char *)*state);
    assert_int_equal(glob(pattern, 0, NULL, &sources), 0);
    damage_file(*state, sources.gl_pathv[0] + strlen(*state) + 1);
    globfree(&sources);
}

static void capture_of_a_killed_process(void **state)
{
    sample_write(*state, false);
    assert_true(damage_file(*state, "process-0/" LIVE_FILE).survivors > 0);
    assert_true(damage_file(*state, "process-0/" RECORDS_FILE).survivors > 0);
}

/* The link leads to the very same bytes, so only a refusal to follow it can fail the reading. */
static void links_and_pipes_are_refused(void **state)
{
    static const char *const names[] = {"manifest.yaml",           "process-0",
                                        "process-0/" RECORDS_FILE, "process-0/" INDEX_FILE,
                                        "process-0/" PACK_FILE,    "process-0/" TEXTS_DIRECTORY,
                                        SAMPLE_LATER_FILE};
    char path[PATH_MAX], aside[PATH_MAX];
    struct reading reading;
    sample_write(*state, true);
    (void)snprintf(aside, sizeof(aside), "%s/aside", (char *)*state);
    for (size_t i = 0; i < 2 * CLC_COUNT(names); i++) {
        (void)snprintf(path, sizeof(path), "%s/%s", (char *)*state, names[i / 2]);
        assert_int_equal(rename(path, aside), 0);
        assert_int_equal(i % 2 ? mkfifo(path, 0600) : symlink(aside, path), 0);
        sample_read(*state, &reading);
        assert_non_null(strstr(reading.problem, names[i / 2]));
        assert_int_equal(unlink(path), 0);
        assert_int_equal(rename(aside, path), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(sealed_capture),
        scratch_test(capture_of_a_killed_process),
        scratch_test(links_and_pipes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
