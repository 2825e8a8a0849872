/* binary save|load FILE: saves a program's binary, or runs the program from that binary alone. */
#include "tests/apps/support/oracle.h"

static unsigned char binary[1 << 22];

static void save(const struct app *app, FILE *file)
{
    cl_program program = app_program(app, app_scale_add_source, NULL);
    size_t size;
    unsigned char *start = binary;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    EXPECT(size <= sizeof binary);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof start, &start, NULL));
    EXPECT(fwrite(binary, size, 1, file) == 1);
}

static void load(const struct app *app, FILE *file)
{
    size_t size = fread(binary, 1, sizeof binary, file);
    const unsigned char *start = binary;
    cl_program program =
        CREATE(clCreateProgramWithBinary, app->context, 1, &app->device, &size, &start, NULL);
    memset(binary, 0, size);
    app_check_build(app, program, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    oracle_observe(app, CREATE(clCreateKernel, program, "scale_add"), app_ramp(app, 3, 4, 1),
                   (cl_int[]){4, 5, 6}, 3);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 3);
    bool saving = strcmp(argv[1], "save") == 0;
    struct app app = app_open();
    FILE *file = fopen(argv[2], saving ? "wb" : "rb");
    EXPECT(file);
    (saving ? save : load)(&app, file);
    EXPECT(fclose(file) == 0);
    return 0;
}
