/* A SPIR-V module, built with the default of its specialization constant and with another value. */
#include "tests/apps/support/oracle.h"

#define OP(code, ...) (sizeof((uint32_t[]){0, __VA_ARGS__}) / 4) << 16 | (code), __VA_ARGS__

enum {
    VOID = 1,
    INT,
    POINTER,
    SIGNATURE,
    VALUE,
    KERNEL,
    OUT,
    BODY,
    BOUND
};
enum {
    CONSTANT_ID = 7,
    NAME = 's' | 'e' << 8 | 't' << 16
};

/* kernel void set(global int *out) { *out = VALUE; } */
/* clang-format off */
static const uint32_t module[] = {
    0x07230203, 0x00010000, 0, BOUND, 0,
    OP(17, 4),                            /* Capability Addresses */
    OP(17, 6),                            /* Capability Kernel */
    OP(14, 2, 2),                         /* MemoryModel Physical64 OpenCL */
    OP(15, 6, KERNEL, NAME),              /* EntryPoint Kernel */
    OP(71, VALUE, 1, CONSTANT_ID),        /* Decorate SpecId */
    OP(19, VOID),                         /* TypeVoid */
    OP(21, INT, 32, 0),                   /* TypeInt */
    OP(32, POINTER, 5, INT),              /* TypePointer CrossWorkgroup */
    OP(33, SIGNATURE, VOID, POINTER),     /* TypeFunction */
    OP(50, INT, VALUE, 11),               /* SpecConstant */
    OP(54, VOID, KERNEL, 0, SIGNATURE),   /* Function */
    OP(55, POINTER, OUT),                 /* FunctionParameter */
    OP(248, BODY),                        /* Label */
    OP(62, OUT, VALUE),                   /* Store */
    1 << 16 | 253,                        /* Return */
    1 << 16 | 56,                         /* FunctionEnd */
};
/* clang-format on */

static void run(const struct app *app, const cl_int *constant, cl_int expected)
{
    cl_program program = CREATE(clCreateProgramWithIL, app->context, module, sizeof module);
    if (constant)
        CHECK(clSetProgramSpecializationConstant(program, CONSTANT_ID, sizeof *constant, constant));
    app_check_build(app, program, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    oracle_run(app, program, "set", expected);
}

int main(void)
{
    struct app app = app_open();
    run(&app, NULL, 11);
    run(&app, &(cl_int){-5}, -5);
    return 0;
}
