# OpenCL's functions that enqueue a command.

functions:
  clEnqueueNDRangeKernel: {id: 60, loader: 1.0, takes: [queue, launch, events], enqueue: kernel}
  clEnqueueTask: {id: 61, loader: 1.0, takes: [queue, kernel, events], enqueue: kernel}
  clEnqueueNativeKernel: {id: 62, does: write_unsaid, loader: 1.0,
    takes: [queue, user_func: clcapture_native_kernel, args: {bytes: cb_args, as: void *},
      cb_args: size_t, num_mem_objects: cl_uint, mem_list: {in: cl_mem, count: num_mem_objects},
      args_mem_loc: {in: const_address, count: num_mem_objects, as: const void **}, events],
    enqueue: other}
  clEnqueueMarker: {id: 63, does: marker,
    loader: 1.0, takes: [queue, event: {out: cl_event}], enqueue: other}
  clEnqueueBarrier: {id: 65, does: barrier, loader: 1.0, takes: [queue], enqueue: other}
  clEnqueueWaitForEvents: {id: 64, does: barrier, loader: 1.0,
    takes: [queue, event_list],
    enqueue: {kind: other, wait_count: num_events, wait_list: event_list}}
  clEnqueueMarkerWithWaitList: {id: 106, does: marker,
    loader: 1.2, takes: [queue, events], enqueue: other}
  clEnqueueBarrierWithWaitList: {id: 107, does: barrier,
    loader: 1.2, takes: [queue, events], enqueue: other}

  # Buffers
  clEnqueueReadBuffer: {id: 49, loader: 1.0,
    takes: [queue, buffer: cl_mem, blocking_read: cl_bool, offset: size_t, size, ptr: host_memory,
      events],
    enqueue: {kind: read, blocking: blocking_read, source: buffer, size: size}}
  clEnqueueReadBufferRect: {id: 87, loader: 1.1,
    takes: [queue, buffer: cl_mem, blocking_read: cl_bool, host_rect, ptr: host_memory, events],
    enqueue: {kind: read, blocking: blocking_read, source: buffer}}
  clEnqueueWriteBuffer: {id: 50, loader: 1.0,
    takes: [queue, buffer: cl_mem, blocking_write: cl_bool, offset: size_t, size, ptr: host_input,
      events],
    enqueue: {kind: write, blocking: blocking_write, target: buffer, size: size}}
  clEnqueueWriteBufferRect: {id: 88, loader: 1.1,
    takes: [queue, buffer: cl_mem, blocking_write: cl_bool, host_rect, ptr: host_input, events],
    enqueue: {kind: write, blocking: blocking_write, target: buffer}}
  clEnqueueFillBuffer: {id: 103, loader: 1.2,
    takes: [queue, fill_buffer, events],
    enqueue: {kind: fill, target: buffer, size: size}}
  clEnqueueCopyBuffer: {id: 51, loader: 1.0,
    takes: [queue, copy_buffer, events],
    enqueue: {kind: copy, source: src_buffer, target: dst_buffer, size: size}}
  clEnqueueCopyBufferRect: {id: 89, loader: 1.1,
    takes: [queue, copy_rect, events],
    enqueue: {kind: copy, source: src_buffer, target: dst_buffer}}
  clEnqueueMapBuffer: {id: 57, loader: 1.0, returns: pointer,
    takes: [queue, buffer: cl_mem, blocking_map: cl_bool, map_flags: cl_map_flags, offset: size_t,
      size, events, errcode],
    enqueue: {kind: map, blocking: blocking_map, source: buffer, size: size}}
  clEnqueueUnmapMemObject: {id: 59, loader: 1.0,
    takes: [queue, memobj, mapped_ptr: pointer, events],
    enqueue: {kind: unmap, target: memobj}}
  clEnqueueMigrateMemObjects: {id: 105, loader: 1.2,
    takes: [queue, mem_objects, flags: cl_mem_migration_flags, events],
    enqueue: migrate}

  # Images
  clEnqueueReadImage: {id: 52, loader: 1.0,
    takes: [queue, image: cl_mem, blocking_read: cl_bool, box, row_pitch: size_t,
      slice_pitch: size_t, ptr: host_memory, events],
    enqueue: {kind: read, blocking: blocking_read, source: image}}
  clEnqueueWriteImage: {id: 53, loader: 1.0,
    takes: [queue, image: cl_mem, blocking_write: cl_bool, box, input_row_pitch: size_t,
      input_slice_pitch: size_t, ptr: host_input, events],
    enqueue: {kind: write, blocking: blocking_write, target: image}}
  clEnqueueFillImage: {id: 104, loader: 1.2,
    takes: [queue, fill_image, events],
    enqueue: {kind: fill, target: image}}
  clEnqueueCopyImage: {id: 54, loader: 1.0,
    takes: [queue, copy_image, events],
    enqueue: {kind: copy, source: src_image, target: dst_image}}
  clEnqueueCopyImageToBuffer: {id: 55, loader: 1.0,
    takes: [queue, image_to_buffer, events],
    enqueue: {kind: copy, source: src_image, target: dst_buffer}}
  clEnqueueCopyBufferToImage: {id: 56, loader: 1.0,
    takes: [queue, buffer_to_image, events],
    enqueue: {kind: copy, source: src_buffer, target: dst_image}}
  clEnqueueMapImage: {id: 58, loader: 1.0, returns: pointer,
    takes: [queue, image: cl_mem, blocking_map: cl_bool, map_flags: cl_map_flags, box,
      image_row_pitch: {out: size_t}, image_slice_pitch: {out: size_t}, events, errcode],
    enqueue: {kind: map, blocking: blocking_map, source: image}}

  # Shared virtual memory
  clEnqueueSVMFree: {id: 129, loader: 2.0,
    takes: [queue, num_svm_pointers: cl_uint,
      svm_pointers: {in: pointer, count: num_svm_pointers, as: void **},
      pfn_free_func: clcapture_svm_free_callback, user_data, events],
    enqueue: other}
  clEnqueueSVMMemcpy: {id: 130, loader: 2.0,
    takes: [queue, blocking_copy: cl_bool, copy_pointers, events],
    enqueue: {kind: copy, blocking: blocking_copy, source: src_ptr, target: dst_ptr, size: size}}
  clEnqueueSVMMemFill: {id: 131, loader: 2.0,
    takes: [queue, fill_svm, events],
    enqueue: {kind: fill, target: svm_ptr, size: size}}
  clEnqueueSVMMap: {id: 132, loader: 2.0,
    takes: [queue, blocking_map: cl_bool, flags: cl_map_flags, svm_ptr: pointer, size, events],
    enqueue: {kind: map, blocking: blocking_map, source: svm_ptr, size: size}}
  clEnqueueSVMUnmap: {id: 133, loader: 2.0,
    takes: [queue, svm_ptr: pointer, events],
    enqueue: {kind: unmap, target: svm_ptr}}
  clEnqueueSVMMigrateMem: {id: 140, loader: 2.1,
    takes: [queue, num_svm_pointers: cl_uint,
      svm_pointers: {in: const_pointer, count: num_svm_pointers, as: const void **},
      sizes: {in: size_t, count: num_svm_pointers}, flags: cl_mem_migration_flags, events],
    enqueue: migrate}
