/* What the unit tests share: cmocka, seeded random numbers and scratch directories. */
#ifndef CLC_TESTS_SUPPORT_H
#define CLC_TESTS_SUPPORT_H

#include "base/status.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define assert_ok(expression) check_status((expression), CLC_OK, "", __FILE__, __LINE__)
/* The failure has this code, and its message holds this text. */
#define assert_fails(expression, code, text)                                                       \
    check_status((expression), (code), (text), __FILE__, __LINE__)
void check_status(clc_status status, enum clc_code code, const char *text, const char *file,
                  int line);

uint64_t random_next(uint64_t *seed);
void random_fill(uint64_t *seed, void *data, size_t size);

/* A cmocka set-up and tear-down: the state is the path of an empty directory. */
int scratch_create(void **state);
int scratch_remove(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, scratch_create, scratch_remove)

#endif
