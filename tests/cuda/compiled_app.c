/* usage: cuda_compiled_app compiled [FACTOR]
 * Compiles its kernels through NVRTC, with one header from the call and one from ./include. */
#include "tests/cuda/scene.h"

#include <dlfcn.h>

static const char source[] =
    "#include \"given.h\"\n"
    "#include <found.h>\n"
    "namespace demo {\n"
    "__global__ void scale(float *x, float by) { x[INDEX] *= by * GAIN; }\n"
    "}\n"
    "template <typename T> __global__ void shift(T *x) { x[INDEX] += STEP; }\n";

/* All that they take are pointers and integers. */
#define NVRTC(name, ...) CHECK(((CUresult(*)(void *, ...))dlsym(nvrtc, "nvrtc" #name))(__VA_ARGS__))

static void compiled(void)
{
    static char image[1 << 16];
    void *nvrtc = dlopen("libnvrtc.so.13", RTLD_NOW), *program;
    const char *header = "#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)\n";
    const char *options[] = {"-arch=sm_90", "-DGAIN=(2 - 1)", "--include-path=include"};
    if (!nvrtc) {
        fprintf(stderr, "%s\n", dlerror());
        exit(1);
    }
    NVRTC(CreateProgram, &program, source, "kernels.cu", 1, &header, (const char *[]){"given.h"});
    NVRTC(AddNameExpression, program, "shift<float>");
    NVRTC(CompileProgram, program, 3, options);
    NVRTC(GetCUBIN, program, image);
    NVRTC(DestroyProgram, &program, NULL);
    CHECK(cuModuleLoadData(&module, image));
    launch(function(module, SCALE), scale_arguments);
    launch(function(module, "_Z5shiftIfEvPT_"), scale_arguments);
    read_back(data);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {SCENE(compiled)};
    return play(argc, argv, scenes, 1);
}
