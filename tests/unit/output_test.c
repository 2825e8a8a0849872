#include "tests/unit/support.h"
#include "tools/common/output.h"

#include <dirent.h>
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int count_entries(const char *path)
{
    int count = -2;
    DIR *folder = opendir(path);
    if (!folder)
        return -1;
    while (readdir(folder))
        count++;
    closedir(folder);
    return count;
}

static void assert_holds(const char *path, const char *expected)
{
    char text[32] = {0};
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    assert_int_equal(fread(text, 1, sizeof text - 1, file), strlen(expected));
    fclose(file);
    assert_string_equal(text, expected);
}

static void start_directory(struct clc_output *directory, const char *path, const char *name)
{
    struct clc_output member = {0};
    assert_ok(clc_output_directory(directory, path));
    assert_ok(clc_output_member(&member, directory, name));
    fputs("new", member.file);
    assert_ok(clc_output_commit(&member));
    clc_output_close(&member);
}

static void a_file_is_replaced_only_on_commit(void **state)
{
    assert_int_equal(chdir(*state), 0);
    assert_ok(clc_output_bytes("file", "old", 3));
    assert_int_equal(symlink("file", "link"), 0);
    struct clc_output output = {0};
    assert_ok(clc_output_file(&output, "link"));
    fputs("half", output.file);
    clc_output_close(&output);
    assert_holds("file", "old");
    assert_ok(clc_output_bytes("link", "new", 3));
    assert_holds("file", "new");
    assert_int_equal(count_entries("."), 2);
}

static void a_directory_keeps_the_files_that_it_had(void **state)
{
    assert_int_equal(chdir(*state), 0);
    struct clc_output output = {0};
    for (int round = 0; round < 2; round++) {
        start_directory(&output, "out/", round ? "second" : "first");
        assert_ok(clc_output_commit(&output));
        clc_output_close(&output);
    }
    assert_holds("out/first", "new");
    assert_holds("out/second", "new");
    assert_int_equal(count_entries("out"), 2);
    assert_fails(clc_output_new_directory(&output, "out"), CLC_INVALID, "not empty");
}

static void errors_name_the_path_and_the_cause(void **state)
{
    assert_int_equal(chdir(*state), 0);
    assert_fails(clc_output_bytes("none/file", "", 0), CLC_SYSTEM, "'none/file': its parent");
    assert_fails(clc_output_bytes(".", "", 0), CLC_INVALID, "is a directory");
    assert_fails(clc_output_bytes("/dev/full", "x", 1), CLC_SYSTEM, "No space left");
}

static void an_interrupt_leaves_nothing_behind(void **state)
{
    assert_int_equal(chdir(*state), 0);
    pid_t child = fork();
    if (child == 0) {
        struct clc_output file = {0}, directory = {0};
        signal(SIGINT, SIG_DFL);
        assert_ok(clc_output_file(&file, "file"));
        start_directory(&directory, "out", "member");
        if (count_entries(".") == 2)
            raise(SIGINT);
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    assert_int_equal(count_entries("."), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_file_is_replaced_only_on_commit),
        scratch_test(a_directory_keeps_the_files_that_it_had),
        scratch_test(errors_name_the_path_and_the_cause),
        scratch_test(an_interrupt_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
