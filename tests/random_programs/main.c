/* random_program SEED [planted]: runs a valid, race-free OpenCL program, checks all that it reads
 * back against a model, and prints a digest of that. With `planted`, it first makes one change that
 * alters the digest, and names it. The program uses only what the first device has. */
#include "tests/random_programs/play.h"

#include <inttypes.h>

enum {
    NVIDIA = 0x10de
};

struct app app;
struct program program;

static struct features find_features(void)
{
    cl_bool images = CL_FALSE;
    cl_uint vendor = 0;
    cl_device_svm_capabilities svm = 0;
    cl_command_queue_properties queues = 0;
    clGetDeviceInfo(app.device, CL_DEVICE_IMAGE_SUPPORT, sizeof images, &images, NULL);
    clGetDeviceInfo(app.device, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    clGetDeviceInfo(app.device, CL_DEVICE_QUEUE_ON_HOST_PROPERTIES, sizeof queues, &queues, NULL);
    clGetDeviceInfo(app.device, CL_DEVICE_VENDOR_ID, sizeof vendor, &vendor, NULL);
    /* Behind a user event, NVIDIA's driver 580 has been seen to report a read as complete
     * before all of its bytes had arrived. */
    return (struct features){images, svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER,
                             svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER,
                             queues & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, vendor != NVIDIA};
}

int main(int argc, char **argv)
{
    static struct model model;
    EXPECT(argc == 2 || argc == 3);
    uint64_t seed = strtoull(argv[1], NULL, 10);
    app = app_open();
    struct features features = find_features();
    draw_program(&program, seed, features);
    const char *change = argc == 3 ? plant_change(&program, seed) : "nothing";
    play_open(features);
    for (size_t i = 0; i < program.count; i++)
        if (model_apply(&model, &program, &program.operations[i]))
            play(&program.operations[i], &model);
    schedule_finish();
    EXPECT(digest == model.digest);
    printf("%016" PRIx64 " changed: %s\n", (uint64_t)digest, change);
    return 0;
}
