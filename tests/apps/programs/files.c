/* Builds a program from files, runs kernels that take a `global int *`, and prints each one's first
 * int. Several sources are compiled apart and linked; NAME=FILE is a header given to the call.
 *     files OPTIONS KERNEL[,KERNEL...] {SOURCE | NAME=FILE}... */
#include "tests/apps/support/app.h"

enum {
    MOST = 16
};

static cl_program load(const struct app *app, const char *path)
{
    FILE *file = fopen(path, "rb");
    char *text = NULL;
    size_t room = 0;
    EXPECT(file && getdelim(&text, &room, '\0', file) > 0 && fclose(file) == 0);
    cl_program program =
        CREATE(clCreateProgramWithSource, app->context, 1, (const char **)&text, NULL);
    free(text);
    return program;
}

static cl_program build(const struct app *app, const char *options, char **files)
{
    cl_program sources[MOST] = {0}, headers[MOST];
    const char *names[MOST];
    cl_uint source_count = 0, count = 0;
    for (; *files; files++) {
        char *equals = strchr(*files, '=');
        EXPECT(source_count < MOST && count < MOST);
        *(equals ? &headers[count] : &sources[source_count++]) =
            load(app, equals ? equals + 1 : *files);
        if (equals) {
            *equals = '\0';
            names[count++] = *files;
        }
    }
    if (source_count == 1 && !count) {
        app_check_build(app, *sources, clBuildProgram(*sources, 0, NULL, options, NULL, NULL));
        return *sources;
    }
    for (cl_uint i = 0; i < source_count; i++)
        app_check_build(app, sources[i],
                        clCompileProgram(sources[i], 0, NULL, options, count,
                                         count ? headers : NULL, count ? names : NULL, NULL, NULL));
    return CREATE(clLinkProgram, app->context, 0, NULL, "", source_count, sources, NULL, NULL);
}

int main(int argc, char **argv)
{
    EXPECT(argc > 3);
    struct app app = app_open();
    cl_program program = build(&app, argv[1], argv + 3);
    for (const char *name; (name = strsep(&argv[2], ","));) {
        cl_kernel kernel = CREATE(clCreateKernel, program, name);
        cl_mem out = app_buffer(&app, 64 * sizeof(cl_int), NULL);
        cl_int first;
        ARG(kernel, 0, out);
        app_launch(&app, kernel, 1);
        app_read(&app, out, sizeof first, &first);
        printf("%d\n", first);
    }
    return 0;
}
