# Runs of parameters that several functions share.

groups:
  platform: [platform: cl_platform_id]
  device: [device: cl_device_id]
  context: [context: cl_context]
  queue: [command_queue: cl_command_queue]
  memobj: [memobj: cl_mem]
  program: [program: cl_program]
  kernel: [kernel: cl_kernel]
  event: [event: cl_event]
  sampler: [sampler: cl_sampler]
  flags: [flags: cl_mem_flags]
  size: [size: size_t]
  user_data: [user_data: address]
  errcode: [errcode_ret: {errcode: cl_error}]
  info:
    - param_value_size: size_t
    - param_value: {info: param_value_size, written: param_value_size_ret, selector: param_name}
    - param_value_size_ret: {out: size_t}
  events:
    - num_events_in_wait_list: cl_uint
    - event_wait_list: {in: cl_event, count: num_events_in_wait_list}
    - event: {out: cl_event}
  event_list: [num_events: cl_uint, event_list: {in: cl_event, count: num_events}]
  device_list: [num_devices: cl_uint, device_list: {in: cl_device_id, count: num_devices}]
  found_devices:
    - num_entries: cl_uint
    - devices: {out: cl_device_id, count: num_entries, written: num_devices}
    - num_devices: {out: cl_uint}
  mem_objects: [num_mem_objects: cl_uint, mem_objects: {in: cl_mem, count: num_mem_objects}]
  shared_objects: [queue, num_objects: cl_uint, mem_objects: {in: cl_mem, count: num_objects},
    events]
  program_callback: [pfn_notify: clcapture_program_callback, user_data]
  il: [il: {content: length}, length: size_t]
  image_format: [image_format: {in: cl_image_format}]
  image_shape: [image_format, image_desc: {in: cl_image_desc}, host_ptr: host_memory]
  pattern: [pattern: {bytes: pattern_size}, pattern_size: size_t]
  region: [region: {in: size_t, count: 3}]
  box: [origin: {in: size_t, count: 3}, region]
  src_origin: [src_origin: {in: size_t, count: 3}]
  dst_origin: [dst_origin: {in: size_t, count: 3}]
  host_rect: [buffer_origin: {in: size_t, count: 3}, host_origin: {in: size_t, count: 3}, region,
    buffer_row_pitch: size_t, buffer_slice_pitch: size_t, host_row_pitch: size_t,
    host_slice_pitch: size_t]
  range:
    - work_dim: cl_uint
    - global_work_offset: {in: size_t, count: work_dim}
    - global_work_size: {in: size_t, count: work_dim}
  launch: [kernel, range, local_work_size: {in: size_t, count: work_dim}]
  sub_group_query: [param_name: cl_kernel_sub_group_info, input_value_size: size_t,
    input_value: {bytes: input_value_size}, info]

  # Commands that go to a queue or into a command buffer
  copy_buffer: [src_buffer: cl_mem, dst_buffer: cl_mem, src_offset: size_t, dst_offset: size_t,
    size]
  copy_rect: [src_buffer: cl_mem, dst_buffer: cl_mem, src_origin, dst_origin, region,
    src_row_pitch: size_t, src_slice_pitch: size_t, dst_row_pitch: size_t, dst_slice_pitch: size_t]
  copy_image: [src_image: cl_mem, dst_image: cl_mem, src_origin, dst_origin, region]
  image_to_buffer: [src_image: cl_mem, dst_buffer: cl_mem, src_origin, region, dst_offset: size_t]
  buffer_to_image: [src_buffer: cl_mem, dst_image: cl_mem, src_offset: size_t, dst_origin, region]
  fill_buffer: [buffer: cl_mem, pattern, offset: size_t, size]
  fill_image: [image: cl_mem, fill_color: {bytes: 16}, box]
  copy_pointers: [dst_ptr: pointer, src_ptr: const_pointer, size]
  fill_svm: [svm_ptr: pointer, pattern, size]

  command_buffer: [command_buffer: cl_command_buffer_khr]
  command: [command_buffer, queue, properties: {properties: cl_command_properties_khr}]
  queues: [num_queues: cl_uint, queues: {in: cl_command_queue, count: num_queues}]
  sync_points:
    - num_sync_points_in_wait_list: cl_uint
    - sync_point_wait_list: {in: cl_uint, count: num_sync_points_in_wait_list}
    - sync_point: {out: cl_uint}
    - mutable_handle: {out: cl_mutable_command_khr}
  usm_shape: [properties: {properties: cl_mem_properties}, size, alignment: cl_uint, errcode]

  # Sharing with graphics APIs
  gl_texture: [context, flags, target: cl_uint, miplevel: cl_int, texture: cl_uint, errcode]
  d3d_devices: [platform, d3d_device_source: cl_uint, d3d_object: address,
    d3d_device_set: cl_uint, found_devices]
  d3d_buffer: [context, flags, resource: address, errcode]
  d3d_texture: [context, flags, resource: address, subresource: cl_uint, errcode]
