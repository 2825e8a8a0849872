/* Generated from format/api/opencl. */
/* The ids and typed arguments of a tracer's calls. Where `call->function_id` is
 * CLCAPTURE_ID_<name>, CLCAPTURE_ARGS(call, <name>) points to the arguments. */
#pragma once
#include <clcapture/tracer.h>
#include <CL/cl_icd.h>
#define CLCAPTURE_ARGS(call, name) \
    ((const struct clcapture_##name##_args *)(const void *)(call)->arguments)
enum {
    CLCAPTURE_ID_clGetPlatformIDs = 1,
    CLCAPTURE_ID_clGetPlatformInfo = 2,
    CLCAPTURE_ID_clGetDeviceIDs = 3,
    CLCAPTURE_ID_clGetDeviceInfo = 4,
    CLCAPTURE_ID_clCreateSubDevices = 94,
    CLCAPTURE_ID_clRetainDevice = 95,
    CLCAPTURE_ID_clReleaseDevice = 96,
    CLCAPTURE_ID_clGetDeviceAndHostTimer = 141,
    CLCAPTURE_ID_clGetHostTimer = 142,
    CLCAPTURE_ID_clGetExtensionFunctionAddress = 66,
    CLCAPTURE_ID_clGetExtensionFunctionAddressForPlatform = 108,
    CLCAPTURE_ID_clCreateContext = 5,
    CLCAPTURE_ID_clCreateContextFromType = 6,
    CLCAPTURE_ID_clRetainContext = 7,
    CLCAPTURE_ID_clReleaseContext = 8,
    CLCAPTURE_ID_clGetContextInfo = 9,
    CLCAPTURE_ID_clSetContextDestructorCallback = 149,
    CLCAPTURE_ID_clCreateCommandQueue = 10,
    CLCAPTURE_ID_clCreateCommandQueueWithProperties = 124,
    CLCAPTURE_ID_clRetainCommandQueue = 11,
    CLCAPTURE_ID_clReleaseCommandQueue = 12,
    CLCAPTURE_ID_clGetCommandQueueInfo = 13,
    CLCAPTURE_ID_clSetCommandQueueProperty = 14,
    CLCAPTURE_ID_clSetDefaultDeviceCommandQueue = 144,
    CLCAPTURE_ID_clFlush = 47,
    CLCAPTURE_ID_clFinish = 48,
    CLCAPTURE_ID_clCreateBuffer = 15,
    CLCAPTURE_ID_clCreateBufferWithProperties = 147,
    CLCAPTURE_ID_clCreateSubBuffer = 83,
    CLCAPTURE_ID_clCreateImage = 97,
    CLCAPTURE_ID_clCreateImageWithProperties = 148,
    CLCAPTURE_ID_clCreateImage2D = 16,
    CLCAPTURE_ID_clCreateImage3D = 17,
    CLCAPTURE_ID_clCreatePipe = 125,
    CLCAPTURE_ID_clRetainMemObject = 18,
    CLCAPTURE_ID_clReleaseMemObject = 19,
    CLCAPTURE_ID_clGetSupportedImageFormats = 20,
    CLCAPTURE_ID_clGetMemObjectInfo = 21,
    CLCAPTURE_ID_clGetImageInfo = 22,
    CLCAPTURE_ID_clGetPipeInfo = 126,
    CLCAPTURE_ID_clSetMemObjectDestructorCallback = 84,
    CLCAPTURE_ID_clSVMAlloc = 127,
    CLCAPTURE_ID_clSVMFree = 128,
    CLCAPTURE_ID_clCreateSampler = 23,
    CLCAPTURE_ID_clCreateSamplerWithProperties = 134,
    CLCAPTURE_ID_clRetainSampler = 24,
    CLCAPTURE_ID_clReleaseSampler = 25,
    CLCAPTURE_ID_clGetSamplerInfo = 26,
    CLCAPTURE_ID_clCreateProgramWithSource = 27,
    CLCAPTURE_ID_clCreateProgramWithBinary = 28,
    CLCAPTURE_ID_clCreateProgramWithBuiltInKernels = 98,
    CLCAPTURE_ID_clCreateProgramWithIL = 139,
    CLCAPTURE_ID_clRetainProgram = 29,
    CLCAPTURE_ID_clReleaseProgram = 30,
    CLCAPTURE_ID_clBuildProgram = 31,
    CLCAPTURE_ID_clCompileProgram = 99,
    CLCAPTURE_ID_clLinkProgram = 100,
    CLCAPTURE_ID_clSetProgramReleaseCallback = 145,
    CLCAPTURE_ID_clSetProgramSpecializationConstant = 146,
    CLCAPTURE_ID_clUnloadCompiler = 32,
    CLCAPTURE_ID_clUnloadPlatformCompiler = 101,
    CLCAPTURE_ID_clGetProgramInfo = 33,
    CLCAPTURE_ID_clGetProgramBuildInfo = 34,
    CLCAPTURE_ID_clCreateKernel = 35,
    CLCAPTURE_ID_clCreateKernelsInProgram = 36,
    CLCAPTURE_ID_clCloneKernel = 138,
    CLCAPTURE_ID_clRetainKernel = 37,
    CLCAPTURE_ID_clReleaseKernel = 38,
    CLCAPTURE_ID_clSetKernelArg = 39,
    CLCAPTURE_ID_clSetKernelArgSVMPointer = 135,
    CLCAPTURE_ID_clSetKernelExecInfo = 136,
    CLCAPTURE_ID_clGetKernelInfo = 40,
    CLCAPTURE_ID_clGetKernelArgInfo = 102,
    CLCAPTURE_ID_clGetKernelWorkGroupInfo = 41,
    CLCAPTURE_ID_clGetKernelSubGroupInfo = 143,
    CLCAPTURE_ID_clWaitForEvents = 42,
    CLCAPTURE_ID_clGetEventInfo = 43,
    CLCAPTURE_ID_clCreateUserEvent = 85,
    CLCAPTURE_ID_clRetainEvent = 44,
    CLCAPTURE_ID_clReleaseEvent = 45,
    CLCAPTURE_ID_clSetUserEventStatus = 86,
    CLCAPTURE_ID_clSetEventCallback = 82,
    CLCAPTURE_ID_clGetEventProfilingInfo = 46,
    CLCAPTURE_ID_clEnqueueNDRangeKernel = 60,
    CLCAPTURE_ID_clEnqueueTask = 61,
    CLCAPTURE_ID_clEnqueueNativeKernel = 62,
    CLCAPTURE_ID_clEnqueueMarker = 63,
    CLCAPTURE_ID_clEnqueueBarrier = 65,
    CLCAPTURE_ID_clEnqueueWaitForEvents = 64,
    CLCAPTURE_ID_clEnqueueMarkerWithWaitList = 106,
    CLCAPTURE_ID_clEnqueueBarrierWithWaitList = 107,
    CLCAPTURE_ID_clEnqueueReadBuffer = 49,
    CLCAPTURE_ID_clEnqueueReadBufferRect = 87,
    CLCAPTURE_ID_clEnqueueWriteBuffer = 50,
    CLCAPTURE_ID_clEnqueueWriteBufferRect = 88,
    CLCAPTURE_ID_clEnqueueFillBuffer = 103,
    CLCAPTURE_ID_clEnqueueCopyBuffer = 51,
    CLCAPTURE_ID_clEnqueueCopyBufferRect = 89,
    CLCAPTURE_ID_clEnqueueMapBuffer = 57,
    CLCAPTURE_ID_clEnqueueUnmapMemObject = 59,
    CLCAPTURE_ID_clEnqueueMigrateMemObjects = 105,
    CLCAPTURE_ID_clEnqueueReadImage = 52,
    CLCAPTURE_ID_clEnqueueWriteImage = 53,
    CLCAPTURE_ID_clEnqueueFillImage = 104,
    CLCAPTURE_ID_clEnqueueCopyImage = 54,
    CLCAPTURE_ID_clEnqueueCopyImageToBuffer = 55,
    CLCAPTURE_ID_clEnqueueCopyBufferToImage = 56,
    CLCAPTURE_ID_clEnqueueMapImage = 58,
    CLCAPTURE_ID_clEnqueueSVMFree = 129,
    CLCAPTURE_ID_clEnqueueSVMMemcpy = 130,
    CLCAPTURE_ID_clEnqueueSVMMemFill = 131,
    CLCAPTURE_ID_clEnqueueSVMMap = 132,
    CLCAPTURE_ID_clEnqueueSVMUnmap = 133,
    CLCAPTURE_ID_clEnqueueSVMMigrateMem = 140,
    CLCAPTURE_ID_clCreateFromGLBuffer = 67,
    CLCAPTURE_ID_clCreateFromGLTexture = 109,
    CLCAPTURE_ID_clCreateFromGLTexture2D = 68,
    CLCAPTURE_ID_clCreateFromGLTexture3D = 69,
    CLCAPTURE_ID_clCreateFromGLRenderbuffer = 70,
    CLCAPTURE_ID_clGetGLObjectInfo = 71,
    CLCAPTURE_ID_clGetGLTextureInfo = 72,
    CLCAPTURE_ID_clEnqueueAcquireGLObjects = 73,
    CLCAPTURE_ID_clEnqueueReleaseGLObjects = 74,
    CLCAPTURE_ID_clGetGLContextInfoKHR = 75,
    CLCAPTURE_ID_clCreateEventFromGLsyncKHR = 93,
    CLCAPTURE_ID_clCreateFromEGLImageKHR = 120,
    CLCAPTURE_ID_clEnqueueAcquireEGLObjectsKHR = 121,
    CLCAPTURE_ID_clEnqueueReleaseEGLObjectsKHR = 122,
    CLCAPTURE_ID_clCreateEventFromEGLSyncKHR = 123,
    CLCAPTURE_ID_clGetDeviceIDsFromD3D10KHR = 76,
    CLCAPTURE_ID_clCreateFromD3D10BufferKHR = 77,
    CLCAPTURE_ID_clCreateFromD3D10Texture2DKHR = 78,
    CLCAPTURE_ID_clCreateFromD3D10Texture3DKHR = 79,
    CLCAPTURE_ID_clEnqueueAcquireD3D10ObjectsKHR = 80,
    CLCAPTURE_ID_clEnqueueReleaseD3D10ObjectsKHR = 81,
    CLCAPTURE_ID_clGetDeviceIDsFromD3D11KHR = 110,
    CLCAPTURE_ID_clCreateFromD3D11BufferKHR = 111,
    CLCAPTURE_ID_clCreateFromD3D11Texture2DKHR = 112,
    CLCAPTURE_ID_clCreateFromD3D11Texture3DKHR = 113,
    CLCAPTURE_ID_clEnqueueAcquireD3D11ObjectsKHR = 115,
    CLCAPTURE_ID_clEnqueueReleaseD3D11ObjectsKHR = 116,
    CLCAPTURE_ID_clGetDeviceIDsFromDX9MediaAdapterKHR = 117,
    CLCAPTURE_ID_clCreateFromDX9MediaSurfaceKHR = 114,
    CLCAPTURE_ID_clEnqueueAcquireDX9MediaSurfacesKHR = 118,
    CLCAPTURE_ID_clEnqueueReleaseDX9MediaSurfacesKHR = 119,
    CLCAPTURE_ID_clCreateSubDevicesEXT = 90,
    CLCAPTURE_ID_clRetainDeviceEXT = 91,
    CLCAPTURE_ID_clReleaseDeviceEXT = 92,
    CLCAPTURE_ID_clGetKernelSubGroupInfoKHR = 137,
    CLCAPTURE_ID_clCreateCommandQueueWithPropertiesKHR = 256,
    CLCAPTURE_ID_clCreateProgramWithILKHR = 257,
    CLCAPTURE_ID_clCreateBufferWithPropertiesINTEL = 258,
    CLCAPTURE_ID_clTerminateContextKHR = 259,
    CLCAPTURE_ID_clGetKernelSuggestedLocalWorkSizeKHR = 260,
    CLCAPTURE_ID_clEnqueueMigrateMemObjectEXT = 261,
    CLCAPTURE_ID_clEnqueueAcquireExternalMemObjectsKHR = 262,
    CLCAPTURE_ID_clEnqueueReleaseExternalMemObjectsKHR = 263,
    CLCAPTURE_ID_clSetContentSizeBufferPoCL = 264,
    CLCAPTURE_ID_clHostMemAllocINTEL = 265,
    CLCAPTURE_ID_clDeviceMemAllocINTEL = 266,
    CLCAPTURE_ID_clSharedMemAllocINTEL = 267,
    CLCAPTURE_ID_clMemFreeINTEL = 268,
    CLCAPTURE_ID_clMemBlockingFreeINTEL = 269,
    CLCAPTURE_ID_clGetMemAllocInfoINTEL = 270,
    CLCAPTURE_ID_clSetKernelArgMemPointerINTEL = 271,
    CLCAPTURE_ID_clEnqueueMemsetINTEL = 272,
    CLCAPTURE_ID_clEnqueueMemFillINTEL = 273,
    CLCAPTURE_ID_clEnqueueMemcpyINTEL = 274,
    CLCAPTURE_ID_clEnqueueMigrateMemINTEL = 275,
    CLCAPTURE_ID_clEnqueueMemAdviseINTEL = 276,
    CLCAPTURE_ID_clCreateCommandBufferKHR = 277,
    CLCAPTURE_ID_clFinalizeCommandBufferKHR = 278,
    CLCAPTURE_ID_clRetainCommandBufferKHR = 279,
    CLCAPTURE_ID_clReleaseCommandBufferKHR = 280,
    CLCAPTURE_ID_clGetCommandBufferInfoKHR = 281,
    CLCAPTURE_ID_clEnqueueCommandBufferKHR = 282,
    CLCAPTURE_ID_clCommandNDRangeKernelKHR = 283,
    CLCAPTURE_ID_clCommandBarrierWithWaitListKHR = 284,
    CLCAPTURE_ID_clCommandBarrierWithWaitListKHR_0_9_0 = 285,
    CLCAPTURE_ID_clCommandCopyBufferKHR = 286,
    CLCAPTURE_ID_clCommandCopyBufferKHR_0_9_0 = 287,
    CLCAPTURE_ID_clCommandCopyBufferRectKHR = 288,
    CLCAPTURE_ID_clCommandCopyBufferRectKHR_0_9_0 = 289,
    CLCAPTURE_ID_clCommandCopyBufferToImageKHR = 290,
    CLCAPTURE_ID_clCommandCopyBufferToImageKHR_0_9_0 = 291,
    CLCAPTURE_ID_clCommandCopyImageKHR = 292,
    CLCAPTURE_ID_clCommandCopyImageKHR_0_9_0 = 293,
    CLCAPTURE_ID_clCommandCopyImageToBufferKHR = 294,
    CLCAPTURE_ID_clCommandCopyImageToBufferKHR_0_9_0 = 295,
    CLCAPTURE_ID_clCommandFillBufferKHR = 296,
    CLCAPTURE_ID_clCommandFillBufferKHR_0_9_0 = 297,
    CLCAPTURE_ID_clCommandFillImageKHR = 298,
    CLCAPTURE_ID_clCommandFillImageKHR_0_9_0 = 299,
    CLCAPTURE_ID_clCommandSVMMemcpyKHR = 300,
    CLCAPTURE_ID_clCommandSVMMemcpyKHR_0_9_4 = 301,
    CLCAPTURE_ID_clCommandSVMMemFillKHR = 302,
    CLCAPTURE_ID_clCommandSVMMemFillKHR_0_9_4 = 303,
    CLCAPTURE_ID_clUpdateMutableCommandsKHR = 304,
    CLCAPTURE_ID_clUpdateMutableCommandsKHR_0_9_0 = 305,
    CLCAPTURE_ID_clRemapCommandBufferKHR = 306,
};
typedef void (*clcapture_context_error_callback)(const char *, const void *, size_t, void *);
typedef void (*clcapture_context_callback)(cl_context, void *);
typedef void (*clcapture_mem_callback)(cl_mem, void *);
typedef void (*clcapture_program_callback)(cl_program, void *);
typedef void (*clcapture_event_callback)(cl_event, cl_int, void *);
typedef void (*clcapture_svm_free_callback)(cl_command_queue, cl_uint, void **, void *);
typedef void (*clcapture_native_kernel)(void *);
struct __attribute__((may_alias)) clcapture_clGetPlatformIDs_args {
    cl_uint num_entries __attribute__((aligned(8)));
    cl_platform_id * platforms __attribute__((aligned(8)));
    cl_uint * num_platforms __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetPlatformInfo_args {
    cl_platform_id platform __attribute__((aligned(8)));
    cl_platform_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetDeviceIDs_args {
    cl_platform_id platform __attribute__((aligned(8)));
    cl_device_type device_type __attribute__((aligned(8)));
    cl_uint num_entries __attribute__((aligned(8)));
    cl_device_id * devices __attribute__((aligned(8)));
    cl_uint * num_devices __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetDeviceInfo_args {
    cl_device_id device __attribute__((aligned(8)));
    cl_device_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateSubDevices_args {
    cl_device_id in_device __attribute__((aligned(8)));
    cl_device_partition_property const * properties __attribute__((aligned(8)));
    cl_uint num_devices __attribute__((aligned(8)));
    cl_device_id * out_devices __attribute__((aligned(8)));
    cl_uint * num_devices_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainDevice_args {
    cl_device_id device __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseDevice_args {
    cl_device_id device __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetDeviceAndHostTimer_args {
    cl_device_id device __attribute__((aligned(8)));
    cl_ulong * device_timestamp __attribute__((aligned(8)));
    cl_ulong * host_timestamp __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetHostTimer_args {
    cl_device_id device __attribute__((aligned(8)));
    cl_ulong * host_timestamp __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetExtensionFunctionAddress_args {
    const char * func_name __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetExtensionFunctionAddressForPlatform_args {
    cl_platform_id platform __attribute__((aligned(8)));
    const char * func_name __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateContext_args {
    cl_context_properties const * properties __attribute__((aligned(8)));
    cl_uint num_devices __attribute__((aligned(8)));
    cl_device_id const * devices __attribute__((aligned(8)));
    clcapture_context_error_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateContextFromType_args {
    cl_context_properties const * properties __attribute__((aligned(8)));
    cl_device_type device_type __attribute__((aligned(8)));
    clcapture_context_error_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainContext_args {
    cl_context context __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseContext_args {
    cl_context context __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetContextInfo_args {
    cl_context context __attribute__((aligned(8)));
    cl_context_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetContextDestructorCallback_args {
    cl_context context __attribute__((aligned(8)));
    clcapture_context_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateCommandQueue_args {
    cl_context context __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_command_queue_properties properties __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateCommandQueueWithProperties_args {
    cl_context context __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_queue_properties const * properties __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainCommandQueue_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseCommandQueue_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetCommandQueueInfo_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_command_queue_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetCommandQueueProperty_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_command_queue_properties properties __attribute__((aligned(8)));
    cl_bool enable __attribute__((aligned(8)));
    cl_command_queue_properties * old_properties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetDefaultDeviceCommandQueue_args {
    cl_context context __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clFlush_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clFinish_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateBuffer_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    void * host_ptr __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateBufferWithProperties_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_properties const * properties __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    void * host_ptr __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateSubBuffer_args {
    cl_mem buffer __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_buffer_create_type buffer_create_type __attribute__((aligned(8)));
    const void * buffer_create_info __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateImage_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_image_format const * image_format __attribute__((aligned(8)));
    cl_image_desc const * image_desc __attribute__((aligned(8)));
    void * host_ptr __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateImageWithProperties_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_properties const * properties __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_image_format const * image_format __attribute__((aligned(8)));
    cl_image_desc const * image_desc __attribute__((aligned(8)));
    void * host_ptr __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateImage2D_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_image_format const * image_format __attribute__((aligned(8)));
    size_t image_width __attribute__((aligned(8)));
    size_t image_height __attribute__((aligned(8)));
    size_t image_row_pitch __attribute__((aligned(8)));
    void * host_ptr __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateImage3D_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_image_format const * image_format __attribute__((aligned(8)));
    size_t image_width __attribute__((aligned(8)));
    size_t image_height __attribute__((aligned(8)));
    size_t image_depth __attribute__((aligned(8)));
    size_t image_row_pitch __attribute__((aligned(8)));
    size_t image_slice_pitch __attribute__((aligned(8)));
    void * host_ptr __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreatePipe_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_uint pipe_packet_size __attribute__((aligned(8)));
    cl_uint pipe_max_packets __attribute__((aligned(8)));
    cl_pipe_properties const * properties __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainMemObject_args {
    cl_mem memobj __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseMemObject_args {
    cl_mem memobj __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetSupportedImageFormats_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_mem_object_type image_type __attribute__((aligned(8)));
    cl_uint num_entries __attribute__((aligned(8)));
    cl_image_format * image_formats __attribute__((aligned(8)));
    cl_uint * num_image_formats __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetMemObjectInfo_args {
    cl_mem memobj __attribute__((aligned(8)));
    cl_mem_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetImageInfo_args {
    cl_mem image __attribute__((aligned(8)));
    cl_image_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetPipeInfo_args {
    cl_mem pipe __attribute__((aligned(8)));
    cl_pipe_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetMemObjectDestructorCallback_args {
    cl_mem memobj __attribute__((aligned(8)));
    clcapture_mem_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSVMAlloc_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint alignment __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSVMFree_args {
    cl_context context __attribute__((aligned(8)));
    void * svm_pointer __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateSampler_args {
    cl_context context __attribute__((aligned(8)));
    cl_bool normalized_coords __attribute__((aligned(8)));
    cl_addressing_mode addressing_mode __attribute__((aligned(8)));
    cl_filter_mode filter_mode __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateSamplerWithProperties_args {
    cl_context context __attribute__((aligned(8)));
    cl_sampler_properties const * sampler_properties __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainSampler_args {
    cl_sampler sampler __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseSampler_args {
    cl_sampler sampler __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetSamplerInfo_args {
    cl_sampler sampler __attribute__((aligned(8)));
    cl_sampler_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateProgramWithSource_args {
    cl_context context __attribute__((aligned(8)));
    cl_uint count __attribute__((aligned(8)));
    const char ** strings __attribute__((aligned(8)));
    size_t const * lengths __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateProgramWithBinary_args {
    cl_context context __attribute__((aligned(8)));
    cl_uint num_devices __attribute__((aligned(8)));
    cl_device_id const * device_list __attribute__((aligned(8)));
    size_t const * lengths __attribute__((aligned(8)));
    const unsigned char ** binaries __attribute__((aligned(8)));
    cl_int * binary_status __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateProgramWithBuiltInKernels_args {
    cl_context context __attribute__((aligned(8)));
    cl_uint num_devices __attribute__((aligned(8)));
    cl_device_id const * device_list __attribute__((aligned(8)));
    const char * kernel_names __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateProgramWithIL_args {
    cl_context context __attribute__((aligned(8)));
    const void * il __attribute__((aligned(8)));
    size_t length __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainProgram_args {
    cl_program program __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseProgram_args {
    cl_program program __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clBuildProgram_args {
    cl_program program __attribute__((aligned(8)));
    cl_uint num_devices __attribute__((aligned(8)));
    cl_device_id const * device_list __attribute__((aligned(8)));
    const char * options __attribute__((aligned(8)));
    clcapture_program_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCompileProgram_args {
    cl_program program __attribute__((aligned(8)));
    cl_uint num_devices __attribute__((aligned(8)));
    cl_device_id const * device_list __attribute__((aligned(8)));
    const char * options __attribute__((aligned(8)));
    cl_uint num_input_headers __attribute__((aligned(8)));
    cl_program const * input_headers __attribute__((aligned(8)));
    const char ** header_include_names __attribute__((aligned(8)));
    clcapture_program_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clLinkProgram_args {
    cl_context context __attribute__((aligned(8)));
    cl_uint num_devices __attribute__((aligned(8)));
    cl_device_id const * device_list __attribute__((aligned(8)));
    const char * options __attribute__((aligned(8)));
    cl_uint num_input_programs __attribute__((aligned(8)));
    cl_program const * input_programs __attribute__((aligned(8)));
    clcapture_program_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetProgramReleaseCallback_args {
    cl_program program __attribute__((aligned(8)));
    clcapture_program_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetProgramSpecializationConstant_args {
    cl_program program __attribute__((aligned(8)));
    cl_uint spec_id __attribute__((aligned(8)));
    size_t spec_size __attribute__((aligned(8)));
    const void * spec_value __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clUnloadPlatformCompiler_args {
    cl_platform_id platform __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetProgramInfo_args {
    cl_program program __attribute__((aligned(8)));
    cl_program_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetProgramBuildInfo_args {
    cl_program program __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_program_build_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateKernel_args {
    cl_program program __attribute__((aligned(8)));
    const char * kernel_name __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateKernelsInProgram_args {
    cl_program program __attribute__((aligned(8)));
    cl_uint num_kernels __attribute__((aligned(8)));
    cl_kernel * kernels __attribute__((aligned(8)));
    cl_uint * num_kernels_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCloneKernel_args {
    cl_kernel source_kernel __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainKernel_args {
    cl_kernel kernel __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseKernel_args {
    cl_kernel kernel __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetKernelArg_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint arg_index __attribute__((aligned(8)));
    size_t arg_size __attribute__((aligned(8)));
    const void * arg_value __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetKernelArgSVMPointer_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint arg_index __attribute__((aligned(8)));
    const void * arg_value __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetKernelExecInfo_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_kernel_exec_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    const void * param_value __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetKernelInfo_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_kernel_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetKernelArgInfo_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint arg_index __attribute__((aligned(8)));
    cl_kernel_arg_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetKernelWorkGroupInfo_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_kernel_work_group_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetKernelSubGroupInfo_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_kernel_sub_group_info param_name __attribute__((aligned(8)));
    size_t input_value_size __attribute__((aligned(8)));
    const void * input_value __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clWaitForEvents_args {
    cl_uint num_events __attribute__((aligned(8)));
    cl_event const * event_list __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetEventInfo_args {
    cl_event event __attribute__((aligned(8)));
    cl_event_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateUserEvent_args {
    cl_context context __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainEvent_args {
    cl_event event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseEvent_args {
    cl_event event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetUserEventStatus_args {
    cl_event event __attribute__((aligned(8)));
    cl_int execution_status __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetEventCallback_args {
    cl_event event __attribute__((aligned(8)));
    cl_int command_exec_callback_type __attribute__((aligned(8)));
    clcapture_event_callback pfn_notify __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetEventProfilingInfo_args {
    cl_event event __attribute__((aligned(8)));
    cl_profiling_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueNDRangeKernel_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint work_dim __attribute__((aligned(8)));
    size_t const * global_work_offset __attribute__((aligned(8)));
    size_t const * global_work_size __attribute__((aligned(8)));
    size_t const * local_work_size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueTask_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueNativeKernel_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    clcapture_native_kernel user_func __attribute__((aligned(8)));
    void * args __attribute__((aligned(8)));
    size_t cb_args __attribute__((aligned(8)));
    cl_uint num_mem_objects __attribute__((aligned(8)));
    cl_mem const * mem_list __attribute__((aligned(8)));
    const void ** args_mem_loc __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMarker_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueBarrier_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueWaitForEvents_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_events __attribute__((aligned(8)));
    cl_event const * event_list __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMarkerWithWaitList_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueBarrierWithWaitList_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReadBuffer_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    cl_bool blocking_read __attribute__((aligned(8)));
    size_t offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReadBufferRect_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    cl_bool blocking_read __attribute__((aligned(8)));
    size_t const * buffer_origin __attribute__((aligned(8)));
    size_t const * host_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t buffer_row_pitch __attribute__((aligned(8)));
    size_t buffer_slice_pitch __attribute__((aligned(8)));
    size_t host_row_pitch __attribute__((aligned(8)));
    size_t host_slice_pitch __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueWriteBuffer_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    cl_bool blocking_write __attribute__((aligned(8)));
    size_t offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueWriteBufferRect_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    cl_bool blocking_write __attribute__((aligned(8)));
    size_t const * buffer_origin __attribute__((aligned(8)));
    size_t const * host_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t buffer_row_pitch __attribute__((aligned(8)));
    size_t buffer_slice_pitch __attribute__((aligned(8)));
    size_t host_row_pitch __attribute__((aligned(8)));
    size_t host_slice_pitch __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueFillBuffer_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueCopyBuffer_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t src_offset __attribute__((aligned(8)));
    size_t dst_offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueCopyBufferRect_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t src_row_pitch __attribute__((aligned(8)));
    size_t src_slice_pitch __attribute__((aligned(8)));
    size_t dst_row_pitch __attribute__((aligned(8)));
    size_t dst_slice_pitch __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMapBuffer_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    cl_bool blocking_map __attribute__((aligned(8)));
    cl_map_flags map_flags __attribute__((aligned(8)));
    size_t offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueUnmapMemObject_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem memobj __attribute__((aligned(8)));
    void * mapped_ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMigrateMemObjects_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_mem_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_mem_migration_flags flags __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReadImage_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem image __attribute__((aligned(8)));
    cl_bool blocking_read __attribute__((aligned(8)));
    size_t const * origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t row_pitch __attribute__((aligned(8)));
    size_t slice_pitch __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueWriteImage_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem image __attribute__((aligned(8)));
    cl_bool blocking_write __attribute__((aligned(8)));
    size_t const * origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t input_row_pitch __attribute__((aligned(8)));
    size_t input_slice_pitch __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueFillImage_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem image __attribute__((aligned(8)));
    const void * fill_color __attribute__((aligned(8)));
    size_t const * origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueCopyImage_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_image __attribute__((aligned(8)));
    cl_mem dst_image __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueCopyImageToBuffer_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_image __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t dst_offset __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueCopyBufferToImage_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_image __attribute__((aligned(8)));
    size_t src_offset __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMapImage_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem image __attribute__((aligned(8)));
    cl_bool blocking_map __attribute__((aligned(8)));
    cl_map_flags map_flags __attribute__((aligned(8)));
    size_t const * origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t * image_row_pitch __attribute__((aligned(8)));
    size_t * image_slice_pitch __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueSVMFree_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_svm_pointers __attribute__((aligned(8)));
    void ** svm_pointers __attribute__((aligned(8)));
    clcapture_svm_free_callback pfn_free_func __attribute__((aligned(8)));
    void * user_data __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueSVMMemcpy_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_bool blocking_copy __attribute__((aligned(8)));
    void * dst_ptr __attribute__((aligned(8)));
    const void * src_ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueSVMMemFill_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    void * svm_ptr __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueSVMMap_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_bool blocking_map __attribute__((aligned(8)));
    cl_map_flags flags __attribute__((aligned(8)));
    void * svm_ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueSVMUnmap_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    void * svm_ptr __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueSVMMigrateMem_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_svm_pointers __attribute__((aligned(8)));
    const void ** svm_pointers __attribute__((aligned(8)));
    size_t const * sizes __attribute__((aligned(8)));
    cl_mem_migration_flags flags __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromGLBuffer_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_uint bufobj __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromGLTexture_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_uint target __attribute__((aligned(8)));
    cl_int miplevel __attribute__((aligned(8)));
    cl_uint texture __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromGLTexture2D_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_uint target __attribute__((aligned(8)));
    cl_int miplevel __attribute__((aligned(8)));
    cl_uint texture __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromGLTexture3D_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_uint target __attribute__((aligned(8)));
    cl_int miplevel __attribute__((aligned(8)));
    cl_uint texture __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromGLRenderbuffer_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_uint renderbuffer __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetGLObjectInfo_args {
    cl_mem memobj __attribute__((aligned(8)));
    cl_uint * gl_object_type __attribute__((aligned(8)));
    cl_uint * gl_object_name __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetGLTextureInfo_args {
    cl_mem memobj __attribute__((aligned(8)));
    cl_gl_texture_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueAcquireGLObjects_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReleaseGLObjects_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetGLContextInfoKHR_args {
    cl_context_properties const * properties __attribute__((aligned(8)));
    cl_gl_context_info param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateEventFromGLsyncKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_GLsync sync __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromEGLImageKHR_args {
    cl_context context __attribute__((aligned(8)));
    void * egldisplay __attribute__((aligned(8)));
    void * eglimage __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_egl_image_properties_khr const * properties __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueAcquireEGLObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReleaseEGLObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateEventFromEGLSyncKHR_args {
    cl_context context __attribute__((aligned(8)));
    void * sync __attribute__((aligned(8)));
    void * display __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetDeviceIDsFromD3D10KHR_args {
    cl_platform_id platform __attribute__((aligned(8)));
    cl_uint d3d_device_source __attribute__((aligned(8)));
    void * d3d_object __attribute__((aligned(8)));
    cl_uint d3d_device_set __attribute__((aligned(8)));
    cl_uint num_entries __attribute__((aligned(8)));
    cl_device_id * devices __attribute__((aligned(8)));
    cl_uint * num_devices __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromD3D10BufferKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    void * resource __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromD3D10Texture2DKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    void * resource __attribute__((aligned(8)));
    cl_uint subresource __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromD3D10Texture3DKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    void * resource __attribute__((aligned(8)));
    cl_uint subresource __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueAcquireD3D10ObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReleaseD3D10ObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetDeviceIDsFromD3D11KHR_args {
    cl_platform_id platform __attribute__((aligned(8)));
    cl_uint d3d_device_source __attribute__((aligned(8)));
    void * d3d_object __attribute__((aligned(8)));
    cl_uint d3d_device_set __attribute__((aligned(8)));
    cl_uint num_entries __attribute__((aligned(8)));
    cl_device_id * devices __attribute__((aligned(8)));
    cl_uint * num_devices __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromD3D11BufferKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    void * resource __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromD3D11Texture2DKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    void * resource __attribute__((aligned(8)));
    cl_uint subresource __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromD3D11Texture3DKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    void * resource __attribute__((aligned(8)));
    cl_uint subresource __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueAcquireD3D11ObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReleaseD3D11ObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetDeviceIDsFromDX9MediaAdapterKHR_args {
    cl_platform_id platform __attribute__((aligned(8)));
    cl_uint num_media_adapters __attribute__((aligned(8)));
    cl_uint const * media_adapter_type __attribute__((aligned(8)));
    void * media_adapters __attribute__((aligned(8)));
    cl_uint media_adapter_set __attribute__((aligned(8)));
    cl_uint num_entries __attribute__((aligned(8)));
    cl_device_id * devices __attribute__((aligned(8)));
    cl_uint * num_devices __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateFromDX9MediaSurfaceKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    cl_uint adapter_type __attribute__((aligned(8)));
    void * surface_info __attribute__((aligned(8)));
    cl_uint plane __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueAcquireDX9MediaSurfacesKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReleaseDX9MediaSurfacesKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateSubDevicesEXT_args {
    cl_device_id in_device __attribute__((aligned(8)));
    cl_device_partition_property_ext const * properties __attribute__((aligned(8)));
    cl_uint num_entries __attribute__((aligned(8)));
    cl_device_id * out_devices __attribute__((aligned(8)));
    cl_uint * num_devices __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainDeviceEXT_args {
    cl_device_id device __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseDeviceEXT_args {
    cl_device_id device __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetKernelSubGroupInfoKHR_args {
    cl_kernel in_kernel __attribute__((aligned(8)));
    cl_device_id in_device __attribute__((aligned(8)));
    cl_kernel_sub_group_info param_name __attribute__((aligned(8)));
    size_t input_value_size __attribute__((aligned(8)));
    const void * input_value __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateCommandQueueWithPropertiesKHR_args {
    cl_context context __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_queue_properties const * properties __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateProgramWithILKHR_args {
    cl_context context __attribute__((aligned(8)));
    const void * il __attribute__((aligned(8)));
    size_t length __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateBufferWithPropertiesINTEL_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_properties const * properties __attribute__((aligned(8)));
    cl_mem_flags flags __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    void * host_ptr __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clTerminateContextKHR_args {
    cl_context context __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetKernelSuggestedLocalWorkSizeKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint work_dim __attribute__((aligned(8)));
    size_t const * global_work_offset __attribute__((aligned(8)));
    size_t const * global_work_size __attribute__((aligned(8)));
    size_t * suggested_local_work_size __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMigrateMemObjectEXT_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_mem_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_mem_migration_flags flags __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueAcquireExternalMemObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_mem_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueReleaseExternalMemObjectsKHR_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_mem_objects __attribute__((aligned(8)));
    cl_mem const * mem_objects __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetContentSizeBufferPoCL_args {
    cl_mem buffer __attribute__((aligned(8)));
    cl_mem content_size_buffer __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clHostMemAllocINTEL_args {
    cl_context context __attribute__((aligned(8)));
    cl_mem_properties const * properties __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint alignment __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clDeviceMemAllocINTEL_args {
    cl_context context __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_mem_properties const * properties __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint alignment __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSharedMemAllocINTEL_args {
    cl_context context __attribute__((aligned(8)));
    cl_device_id device __attribute__((aligned(8)));
    cl_mem_properties const * properties __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint alignment __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clMemFreeINTEL_args {
    cl_context context __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clMemBlockingFreeINTEL_args {
    cl_context context __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetMemAllocInfoINTEL_args {
    cl_context context __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    cl_mem_info_intel param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clSetKernelArgMemPointerINTEL_args {
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint arg_index __attribute__((aligned(8)));
    const void * arg_value __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMemsetINTEL_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    void * dst_ptr __attribute__((aligned(8)));
    cl_int value __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMemFillINTEL_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    void * dst_ptr __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMemcpyINTEL_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_bool blocking __attribute__((aligned(8)));
    void * dst_ptr __attribute__((aligned(8)));
    const void * src_ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMigrateMemINTEL_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_mem_migration_flags flags __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueMemAdviseINTEL_args {
    cl_command_queue command_queue __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint advice __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCreateCommandBufferKHR_args {
    cl_uint num_queues __attribute__((aligned(8)));
    cl_command_queue const * queues __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clFinalizeCommandBufferKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRetainCommandBufferKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clReleaseCommandBufferKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clGetCommandBufferInfoKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_buffer_info_khr param_name __attribute__((aligned(8)));
    size_t param_value_size __attribute__((aligned(8)));
    void * param_value __attribute__((aligned(8)));
    size_t * param_value_size_ret __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clEnqueueCommandBufferKHR_args {
    cl_uint num_queues __attribute__((aligned(8)));
    cl_command_queue const * queues __attribute__((aligned(8)));
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_uint num_events_in_wait_list __attribute__((aligned(8)));
    cl_event const * event_wait_list __attribute__((aligned(8)));
    cl_event * event __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandNDRangeKernelKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_kernel kernel __attribute__((aligned(8)));
    cl_uint work_dim __attribute__((aligned(8)));
    size_t const * global_work_offset __attribute__((aligned(8)));
    size_t const * global_work_size __attribute__((aligned(8)));
    size_t const * local_work_size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandBarrierWithWaitListKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandBarrierWithWaitListKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyBufferKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t src_offset __attribute__((aligned(8)));
    size_t dst_offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyBufferKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t src_offset __attribute__((aligned(8)));
    size_t dst_offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyBufferRectKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t src_row_pitch __attribute__((aligned(8)));
    size_t src_slice_pitch __attribute__((aligned(8)));
    size_t dst_row_pitch __attribute__((aligned(8)));
    size_t dst_slice_pitch __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyBufferRectKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t src_row_pitch __attribute__((aligned(8)));
    size_t src_slice_pitch __attribute__((aligned(8)));
    size_t dst_row_pitch __attribute__((aligned(8)));
    size_t dst_slice_pitch __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyBufferToImageKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_image __attribute__((aligned(8)));
    size_t src_offset __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyBufferToImageKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_buffer __attribute__((aligned(8)));
    cl_mem dst_image __attribute__((aligned(8)));
    size_t src_offset __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyImageKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_mem src_image __attribute__((aligned(8)));
    cl_mem dst_image __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyImageKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_image __attribute__((aligned(8)));
    cl_mem dst_image __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * dst_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyImageToBufferKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_mem src_image __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t dst_offset __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandCopyImageToBufferKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem src_image __attribute__((aligned(8)));
    cl_mem dst_buffer __attribute__((aligned(8)));
    size_t const * src_origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    size_t dst_offset __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandFillBufferKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandFillBufferKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem buffer __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t offset __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandFillImageKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    cl_mem image __attribute__((aligned(8)));
    const void * fill_color __attribute__((aligned(8)));
    size_t const * origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandFillImageKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_mem image __attribute__((aligned(8)));
    const void * fill_color __attribute__((aligned(8)));
    size_t const * origin __attribute__((aligned(8)));
    size_t const * region __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandSVMMemcpyKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    void * dst_ptr __attribute__((aligned(8)));
    const void * src_ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandSVMMemcpyKHR_0_9_4_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    void * dst_ptr __attribute__((aligned(8)));
    const void * src_ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandSVMMemFillKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    cl_ulong const * properties __attribute__((aligned(8)));
    void * svm_ptr __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clCommandSVMMemFillKHR_0_9_4_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_command_queue command_queue __attribute__((aligned(8)));
    void * svm_ptr __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    cl_uint num_sync_points_in_wait_list __attribute__((aligned(8)));
    cl_uint const * sync_point_wait_list __attribute__((aligned(8)));
    cl_uint * sync_point __attribute__((aligned(8)));
    cl_mutable_command_khr * mutable_handle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clUpdateMutableCommandsKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_uint num_configs __attribute__((aligned(8)));
    cl_uint const * config_types __attribute__((aligned(8)));
    const void ** configs __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clUpdateMutableCommandsKHR_0_9_0_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    const void * mutable_config __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_clRemapCommandBufferKHR_args {
    cl_command_buffer_khr command_buffer __attribute__((aligned(8)));
    cl_bool automatic __attribute__((aligned(8)));
    cl_uint num_queues __attribute__((aligned(8)));
    cl_command_queue const * queues __attribute__((aligned(8)));
    cl_uint num_handles __attribute__((aligned(8)));
    cl_mutable_command_khr const * handles __attribute__((aligned(8)));
    cl_mutable_command_khr * handles_ret __attribute__((aligned(8)));
    cl_int * errcode_ret __attribute__((aligned(8)));
};
