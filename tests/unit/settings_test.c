#include "base/process/environment.h"
#include "base/settings.h"
#include "format/record/records.h"
#include "tests/unit/support.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void variables_are_named_after_options(void **state)
{
    (void)state;
    for (size_t i = 0; i < clc_setting_count; i++) {
        char name[64];
        (void)snprintf(name, sizeof(name), "clcapture-%s", clc_setting_table[i].option);
        for (char *c = name; *c; c++)
            *c = (char)(*c == '-' ? '_' : toupper(*c));
        assert_string_equal(clc_setting_table[i].variable, name);
    }
}

static void values_are_read_and_a_bad_one_spoils_no_other(void **state)
{
    (void)state;
    struct clc_settings settings;
    clearenv();
    setenv("CLCAPTURE_MAX_SIZE", "1.5G", 1);
    setenv("CLCAPTURE_API", "openmp", 1);
    setenv("CLCAPTURE_TOGGLE_SIGNAL", "sigrtmin+2", 1);
    setenv("CLCAPTURE_FORCE", "Yes", 1);
    setenv("CLCAPTURE_PAUSED", "0", 1);
    setenv("CLCAPTURE_OUTPUT", "", 1);
    setenv("CLCAPTURE_MEMORY", "some", 1);
    assert_fails(clc_settings_from_environment(&settings), CLC_INVALID,
                 "CLCAPTURE_MEMORY needs full, uploads, digests or none, not 'some'");
    assert_int_equal(settings.max_size, (uint64_t)3 << 29);
    assert_int_equal(settings.apis, 1 << CLC_DOMAIN_OPENMP | 1 << CLC_DOMAIN_MARKER);
    assert_int_equal(settings.toggle_signal, SIGRTMIN + 2);
    assert_true(settings.force && !settings.paused && settings.process_fraction == 1);
    assert_string_equal(settings.output, "capture");
}

static void only_runtime_variables_matter(void **state)
{
    (void)state;
    assert_true(clc_environment_matters("POCL_DEVICES=cpu"));
    assert_true(clc_environment_matters("CUDA_VISIBLE_DEVICES="));
    assert_false(clc_environment_matters("HOME=POCL_"));
    assert_false(clc_environment_matters("NVIDIA_API_KEY=x"));
    assert_false(clc_environment_matters("OCL_Password=x"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(variables_are_named_after_options),
        cmocka_unit_test(values_are_read_and_a_bad_one_spoils_no_other),
        cmocka_unit_test(only_runtime_variables_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
