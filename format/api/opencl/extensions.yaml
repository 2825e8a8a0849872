# Extensions. Those outside the loader's table have ids from 256.

functions:
  clCreateSubDevicesEXT: {id: 90, loader: 1.1,
    takes: [in_device: cl_device_id, properties: {properties: cl_device_partition_property_ext},
      num_entries: cl_uint,
      out_devices: {out: cl_device_id, count: num_entries, written: num_devices},
      num_devices: {out: cl_uint}]}
  clRetainDeviceEXT: {id: 91, loader: 1.1, takes: [device]}
  clReleaseDeviceEXT: {id: 92, loader: 1.1, takes: [device]}
  clGetKernelSubGroupInfoKHR: {id: 137, loader: 2.0,
    takes: [in_kernel: cl_kernel, in_device: cl_device_id, sub_group_query]}
  clCreateCommandQueueWithPropertiesKHR: {id: 256, returns: cl_command_queue,
    takes: [context, device, properties: {properties: cl_queue_properties}, errcode]}
  clCreateProgramWithILKHR: {id: 257, returns: cl_program, takes: [context, il, errcode]}
  clCreateBufferWithPropertiesINTEL: {id: 258, returns: cl_mem,
    takes: [context, properties: {properties: cl_mem_properties}, flags, size,
      host_ptr: host_memory, errcode]}
  clTerminateContextKHR: {id: 259, takes: [context]}
  clGetKernelSuggestedLocalWorkSize: {id: 150, loader: 3.1,
    takes: [queue, kernel, range, suggested_local_work_size: {out: size_t, count: work_dim}]}
  clGetKernelSuggestedLocalWorkSizeKHR: {id: 260,
    takes: [queue, kernel, range, suggested_local_work_size: {out: size_t, count: work_dim}]}
  clEnqueueMigrateMemObjectEXT: {id: 261,
    takes: [queue, mem_objects, flags: cl_mem_migration_flags, events],
    enqueue: migrate}
  clEnqueueAcquireExternalMemObjectsKHR: {id: 262, does: write_unsaid,
    takes: [queue, mem_objects, events],
    enqueue: other}
  clEnqueueReleaseExternalMemObjectsKHR: {id: 263,
    takes: [queue, mem_objects, events],
    enqueue: other}
  clSetContentSizeBufferPoCL: {id: 264, takes: [buffer: cl_mem, content_size_buffer: cl_mem]}

  # cl_intel_unified_shared_memory
  clHostMemAllocINTEL: {id: 265, returns: pointer, takes: [context, usm_shape]}
  clDeviceMemAllocINTEL: {id: 266, returns: pointer, takes: [context, device, usm_shape]}
  clSharedMemAllocINTEL: {id: 267, returns: pointer, takes: [context, device, usm_shape]}
  clMemFreeINTEL: {id: 268, does: free, takes: [context, ptr: pointer]}
  clMemBlockingFreeINTEL: {id: 269, does: free, takes: [context, ptr: pointer]}
  clGetMemAllocInfoINTEL: {id: 270,
    takes: [context, ptr: const_pointer, param_name: cl_mem_info_intel, info]}
  clSetKernelArgMemPointerINTEL: {id: 271,
    takes: [kernel, arg_index: cl_uint, arg_value: const_pointer]}
  clEnqueueMemsetINTEL: {id: 272,
    takes: [queue, dst_ptr: pointer, value: cl_int, size, events],
    enqueue: {kind: fill, target: dst_ptr, size: size}}
  clEnqueueMemFillINTEL: {id: 273,
    takes: [queue, dst_ptr: pointer, pattern, size, events],
    enqueue: {kind: fill, target: dst_ptr, size: size}}
  clEnqueueMemcpyINTEL: {id: 274,
    takes: [queue, blocking: cl_bool, copy_pointers, events],
    enqueue: {kind: copy, blocking: blocking, source: src_ptr, target: dst_ptr, size: size}}
  clEnqueueMigrateMemINTEL: {id: 275,
    takes: [queue, ptr: const_pointer, size, flags: cl_mem_migration_flags, events],
    enqueue: {kind: migrate, source: ptr, size: size}}
  clEnqueueMemAdviseINTEL: {id: 276,
    takes: [queue, ptr: const_pointer, size, advice: cl_uint, events],
    enqueue: other}

  # cl_khr_command_buffer
  clCreateCommandBufferKHR: {id: 277, returns: cl_command_buffer_khr,
    takes: [queues, properties: {properties: cl_command_buffer_properties_khr}, errcode]}
  clFinalizeCommandBufferKHR: {id: 278, takes: [command_buffer]}
  clRetainCommandBufferKHR: {id: 279, takes: [command_buffer]}
  clReleaseCommandBufferKHR: {id: 280, takes: [command_buffer]}
  clGetCommandBufferInfoKHR: {id: 281,
    takes: [command_buffer, param_name: cl_command_buffer_info_khr, info]}
  clEnqueueCommandBufferKHR: {id: 282, takes: [queues, command_buffer, events], enqueue: other}
  clCommandNDRangeKernelKHR: {id: 283, takes: [command, launch, sync_points]}
  clCommandBarrierWithWaitListKHR: {id: 284,
    takes: [command, sync_points],
    older: {id: 285, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandCopyBufferKHR: {id: 286,
    takes: [command, copy_buffer, sync_points],
    older: {id: 287, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandCopyBufferRectKHR: {id: 288,
    takes: [command, copy_rect, sync_points],
    older: {id: 289, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandCopyBufferToImageKHR: {id: 290,
    takes: [command, buffer_to_image, sync_points],
    older: {id: 291, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandCopyImageKHR: {id: 292,
    takes: [command, copy_image, sync_points],
    older: {id: 293, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandCopyImageToBufferKHR: {id: 294,
    takes: [command, image_to_buffer, sync_points],
    older: {id: 295, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandFillBufferKHR: {id: 296,
    takes: [command, fill_buffer, sync_points],
    older: {id: 297, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandFillImageKHR: {id: 298,
    takes: [command, fill_image, sync_points],
    older: {id: 299, since: 0_9_0, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandSVMMemcpyKHR: {id: 300,
    takes: [command, copy_pointers, sync_points],
    older: {id: 301, since: 0_9_4, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clCommandSVMMemFillKHR: {id: 302,
    takes: [command, fill_svm, sync_points],
    older: {id: 303, since: 0_9_4, before: [0, 9, 5], extension: cl_khr_command_buffer,
      without: properties}}
  clUpdateMutableCommandsKHR: {id: 304,
    takes: [command_buffer, num_configs: cl_uint, config_types: {in: cl_uint, count: num_configs},
      configs: {in: const_address, count: num_configs, as: const void **}],
    older: {id: 305, since: 0_9_0, before: [0, 9, 2],
      extension: cl_khr_command_buffer_mutable_dispatch,
      takes: [command_buffer, mutable_config: const_address]}}
  clRemapCommandBufferKHR: {id: 306, returns: cl_command_buffer_khr,
    takes: [command_buffer, automatic: cl_bool, queues, num_handles: cl_uint,
      handles: {in: cl_mutable_command_khr, count: num_handles},
      handles_ret: {out: cl_mutable_command_khr, count: num_handles}, errcode]}
