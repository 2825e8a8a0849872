# OpenCL's functions that make and query objects. An id is on disk: never change or reuse one.
# A function of the loader's table has its place there, counted from 1, as its id.

functions:
  clGetPlatformIDs: {id: 1, loader: 1.0,
    takes: [num_entries: cl_uint,
      platforms: {out: cl_platform_id, count: num_entries, written: num_platforms},
      num_platforms: {out: cl_uint}]}
  clGetPlatformInfo: {id: 2, loader: 1.0, takes: [platform, param_name: cl_platform_info, info]}
  clGetDeviceIDs: {id: 3, loader: 1.0,
    takes: [platform, device_type: cl_device_type, found_devices]}
  clGetDeviceInfo: {id: 4, loader: 1.0, takes: [device, param_name: cl_device_info, info]}
  clCreateSubDevices: {id: 94, loader: 1.2,
    takes: [in_device: cl_device_id, properties: {properties: cl_device_partition_property},
      num_devices: cl_uint,
      out_devices: {out: cl_device_id, count: num_devices, written: num_devices_ret},
      num_devices_ret: {out: cl_uint}]}
  clRetainDevice: {id: 95, loader: 1.2, takes: [device]}
  clReleaseDevice: {id: 96, loader: 1.2, takes: [device]}
  clGetDeviceAndHostTimer: {id: 141, loader: 2.1,
    takes: [device, device_timestamp: {out: cl_ulong}, host_timestamp: {out: cl_ulong}]}
  clGetHostTimer: {id: 142, loader: 2.1, takes: [device, host_timestamp: {out: cl_ulong}]}
  clGetExtensionFunctionAddress: {id: 66, loader: 1.0, returns: address, takes: [func_name: string]}
  clGetExtensionFunctionAddressForPlatform: {id: 108, loader: 1.2, returns: address,
    takes: [platform, func_name: string]}

  # Contexts and queues
  clCreateContext: {id: 5, loader: 1.0, returns: cl_context,
    takes: [properties: {properties: cl_context_properties}, num_devices: cl_uint,
      devices: {in: cl_device_id, count: num_devices}, pfn_notify: clcapture_context_error_callback,
      user_data, errcode]}
  clCreateContextFromType: {id: 6, loader: 1.0, returns: cl_context,
    takes: [properties: {properties: cl_context_properties}, device_type: cl_device_type,
      pfn_notify: clcapture_context_error_callback, user_data, errcode]}
  clRetainContext: {id: 7, loader: 1.0, takes: [context]}
  clReleaseContext: {id: 8, loader: 1.0, takes: [context]}
  clGetContextInfo: {id: 9, loader: 1.0, takes: [context, param_name: cl_context_info, info]}
  clSetContextDestructorCallback: {id: 149, loader: 3.0,
    takes: [context, pfn_notify: clcapture_context_callback, user_data]}
  clCreateCommandQueue: {id: 10, loader: 1.0, returns: cl_command_queue,
    takes: [context, device, properties: cl_command_queue_properties, errcode]}
  clCreateCommandQueueWithProperties: {id: 124, loader: 2.0, returns: cl_command_queue,
    takes: [context, device, properties: {properties: cl_queue_properties}, errcode]}
  clRetainCommandQueue: {id: 11, loader: 1.0, takes: [queue]}
  clReleaseCommandQueue: {id: 12, loader: 1.0, takes: [queue]}
  clGetCommandQueueInfo: {id: 13, loader: 1.0,
    takes: [queue, param_name: cl_command_queue_info, info]}
  clSetCommandQueueProperty: {id: 14, loader: 1.0,
    takes: [queue, properties: cl_command_queue_properties, enable: cl_bool,
      old_properties: {out: cl_command_queue_properties}]}
  clSetDefaultDeviceCommandQueue: {id: 144, loader: 2.1, takes: [context, device, queue]}
  clFlush: {id: 47, loader: 1.0, takes: [queue]}
  clFinish: {id: 48, does: wait, loader: 1.0, takes: [queue]}

  # Memory objects and samplers
  clCreateBuffer: {id: 15, loader: 1.0, returns: cl_mem,
    takes: [context, flags, size, host_ptr: host_memory, errcode]}
  clCreateBufferWithProperties: {id: 147, loader: 3.0, returns: cl_mem,
    takes: [context, properties: {properties: cl_mem_properties}, flags, size,
      host_ptr: host_memory, errcode]}
  clCreateSubBuffer: {id: 83, loader: 1.1, returns: cl_mem,
    takes: [buffer: cl_mem, flags, buffer_create_type: cl_buffer_create_type,
      buffer_create_info: {in: cl_buffer_region, as: const void *}, errcode]}
  clCreateImage: {id: 97, loader: 1.2, returns: cl_mem,
    takes: [context, flags, image_shape, errcode]}
  clCreateImageWithProperties: {id: 148, loader: 3.0, returns: cl_mem,
    takes: [context, properties: {properties: cl_mem_properties}, flags, image_shape, errcode]}
  clCreateImage2D: {id: 16, loader: 1.0, returns: cl_mem,
    takes: [context, flags, image_format, image_width: size_t, image_height: size_t,
      image_row_pitch: size_t, host_ptr: host_memory, errcode]}
  clCreateImage3D: {id: 17, loader: 1.0, returns: cl_mem,
    takes: [context, flags, image_format, image_width: size_t, image_height: size_t,
      image_depth: size_t, image_row_pitch: size_t, image_slice_pitch: size_t,
      host_ptr: host_memory, errcode]}
  clCreatePipe: {id: 125, loader: 2.0, returns: cl_mem,
    takes: [context, flags, pipe_packet_size: cl_uint, pipe_max_packets: cl_uint,
      properties: {properties: cl_pipe_properties}, errcode]}
  clRetainMemObject: {id: 18, loader: 1.0, takes: [memobj]}
  clReleaseMemObject: {id: 19, loader: 1.0, takes: [memobj]}
  clGetSupportedImageFormats: {id: 20, loader: 1.0,
    takes: [context, flags, image_type: cl_mem_object_type, num_entries: cl_uint,
      image_formats: {out: cl_image_format, count: num_entries, written: num_image_formats},
      num_image_formats: {out: cl_uint}]}
  clGetMemObjectInfo: {id: 21, loader: 1.0, takes: [memobj, param_name: cl_mem_info, info]}
  clGetImageInfo: {id: 22, loader: 1.0, takes: [image: cl_mem, param_name: cl_image_info, info]}
  clGetPipeInfo: {id: 126, loader: 2.0, takes: [pipe: cl_mem, param_name: cl_pipe_info, info]}
  clSetMemObjectDestructorCallback: {id: 84, does: watch, loader: 1.1,
    takes: [memobj, pfn_notify: clcapture_mem_callback, user_data]}
  clSVMAlloc: {id: 127, loader: 2.0, returns: pointer,
    takes: [context, flags, size, alignment: cl_uint]}
  clSVMFree: {id: 128, does: free,
    loader: 2.0, returns: nothing, takes: [context, svm_pointer: pointer]}
  clCreateSampler: {id: 23, loader: 1.0, returns: cl_sampler,
    takes: [context, normalized_coords: cl_bool, addressing_mode: cl_addressing_mode,
      filter_mode: cl_filter_mode, errcode]}
  clCreateSamplerWithProperties: {id: 134, loader: 2.0, returns: cl_sampler,
    takes: [context, sampler_properties: {properties: cl_sampler_properties}, errcode]}
  clRetainSampler: {id: 24, loader: 1.0, takes: [sampler]}
  clReleaseSampler: {id: 25, loader: 1.0, takes: [sampler]}
  clGetSamplerInfo: {id: 26, loader: 1.0, takes: [sampler, param_name: cl_sampler_info, info]}

  # Programs
  clCreateProgramWithSource: {id: 27, loader: 1.0, returns: cl_program,
    takes: [context, count: cl_uint, strings: {sources: count, lengths: lengths},
      lengths: {in: size_t, count: count}, errcode]}
  clCreateProgramWithBinary: {id: 28, loader: 1.0, returns: cl_program,
    takes: [context, device_list, lengths: {in: size_t, count: num_devices},
      binaries: {binaries: num_devices, lengths: lengths},
      binary_status: {out: cl_error, count: num_devices, always: true}, errcode]}
  clCreateProgramWithBuiltInKernels: {id: 98, loader: 1.2, returns: cl_program,
    takes: [context, device_list, kernel_names: string, errcode]}
  clCreateProgramWithIL: {id: 139, loader: 2.1, returns: cl_program, takes: [context, il, errcode]}
  clRetainProgram: {id: 29, loader: 1.0, takes: [program]}
  clReleaseProgram: {id: 30, loader: 1.0, takes: [program]}
  clBuildProgram: {id: 31, loader: 1.0,
    takes: [program, device_list, options: string, program_callback]}
  clCompileProgram: {id: 99, loader: 1.2,
    takes: [program, device_list, options: string, num_input_headers: cl_uint,
      input_headers: {in: cl_program, count: num_input_headers},
      header_include_names: {in: string, count: num_input_headers, as: const char **},
      program_callback]}
  clLinkProgram: {id: 100, loader: 1.2, returns: cl_program,
    takes: [context, device_list, options: string, num_input_programs: cl_uint,
      input_programs: {in: cl_program, count: num_input_programs}, program_callback, errcode]}
  clSetProgramReleaseCallback: {id: 145, loader: 2.2, takes: [program, program_callback]}
  clSetProgramSpecializationConstant: {id: 146, loader: 2.2,
    takes: [program, spec_id: cl_uint, spec_size: size_t, spec_value: {bytes: spec_size}]}
  clUnloadCompiler: {id: 32, loader: 1.0}
  clUnloadPlatformCompiler: {id: 101, loader: 1.2, takes: [platform]}
  clGetProgramInfo: {id: 33, loader: 1.0, takes: [program, param_name: cl_program_info, info]}
  clGetProgramBuildInfo: {id: 34, loader: 1.0,
    takes: [program, device, param_name: cl_program_build_info, info]}

  # Kernels
  clCreateKernel: {id: 35, loader: 1.0, returns: cl_kernel,
    takes: [program, kernel_name: string, errcode]}
  clCreateKernelsInProgram: {id: 36, loader: 1.0,
    takes: [program, num_kernels: cl_uint,
      kernels: {out: cl_kernel, count: num_kernels, written: num_kernels_ret},
      num_kernels_ret: {out: cl_uint}]}
  clCloneKernel: {id: 138, loader: 2.1, returns: cl_kernel,
    takes: [source_kernel: cl_kernel, errcode]}
  clRetainKernel: {id: 37, loader: 1.0, takes: [kernel]}
  clReleaseKernel: {id: 38, loader: 1.0, takes: [kernel]}
  clSetKernelArg: {id: 39, loader: 1.0,
    takes: [kernel, arg_index: cl_uint, arg_size: size_t, arg_value: {argument: arg_size}]}
  clSetKernelArgSVMPointer: {id: 135, loader: 2.0,
    takes: [kernel, arg_index: cl_uint, arg_value: const_pointer]}
  clSetKernelExecInfo: {id: 136, loader: 2.0,
    takes: [kernel, param_name: cl_kernel_exec_info, param_value_size: size_t,
      param_value: {setting: param_value_size, selector: param_name}]}
  clGetKernelInfo: {id: 40, loader: 1.0, takes: [kernel, param_name: cl_kernel_info, info]}
  clGetKernelArgInfo: {id: 102, loader: 1.2,
    takes: [kernel, arg_index: cl_uint, param_name: cl_kernel_arg_info, info]}
  clGetKernelWorkGroupInfo: {id: 41, loader: 1.0,
    takes: [kernel, device, param_name: cl_kernel_work_group_info, info]}
  clGetKernelSubGroupInfo: {id: 143, loader: 2.1, takes: [kernel, device, sub_group_query]}

  # Events
  clWaitForEvents: {id: 42, does: wait, loader: 1.0, takes: [event_list]}
  clGetEventInfo: {id: 43, does: watch,
    loader: 1.0, takes: [event, param_name: cl_event_info, info]}
  clCreateUserEvent: {id: 85, does: watch,
    loader: 1.1, returns: cl_event, takes: [context, errcode]}
  clRetainEvent: {id: 44, loader: 1.0, takes: [event]}
  clReleaseEvent: {id: 45, loader: 1.0, takes: [event]}
  clSetUserEventStatus: {id: 86, loader: 1.1, takes: [event, execution_status: cl_execution_status]}
  clSetEventCallback: {id: 82, does: watch, loader: 1.1,
    takes: [event, command_exec_callback_type: cl_execution_status,
      pfn_notify: clcapture_event_callback, user_data]}
  clGetEventProfilingInfo: {id: 46, loader: 1.0,
    takes: [event, param_name: cl_profiling_info, info]}
