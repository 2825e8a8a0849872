# Sharing with graphics APIs, as far as the loader's table has it.

functions:
  clCreateFromGLBuffer: {id: 67, loader: 1.0, returns: cl_mem,
    takes: [context, flags, bufobj: cl_uint, errcode]}
  clCreateFromGLTexture: {id: 109, loader: 1.2, returns: cl_mem, takes: [gl_texture]}
  clCreateFromGLTexture2D: {id: 68, loader: 1.0, returns: cl_mem, takes: [gl_texture]}
  clCreateFromGLTexture3D: {id: 69, loader: 1.0, returns: cl_mem, takes: [gl_texture]}
  clCreateFromGLRenderbuffer: {id: 70, loader: 1.0, returns: cl_mem,
    takes: [context, flags, renderbuffer: cl_uint, errcode]}
  clGetGLObjectInfo: {id: 71, loader: 1.0,
    takes: [memobj, gl_object_type: {out: cl_uint}, gl_object_name: {out: cl_uint}]}
  clGetGLTextureInfo: {id: 72, loader: 1.0, takes: [memobj, param_name: cl_gl_texture_info, info]}
  clEnqueueAcquireGLObjects: {id: 73, does: write_unsaid,
    loader: 1.0, takes: [shared_objects], enqueue: other}
  clEnqueueReleaseGLObjects: {id: 74, loader: 1.0, takes: [shared_objects], enqueue: other}
  clGetGLContextInfoKHR: {id: 75, loader: 1.0,
    takes: [properties: {properties: cl_context_properties}, param_name: cl_gl_context_info, info]}
  clCreateEventFromGLsyncKHR: {id: 93, loader: 1.1, returns: cl_event,
    takes: [context, sync: cl_GLsync, errcode]}

  # EGL
  clCreateFromEGLImageKHR: {id: 120, loader: 1.0, returns: cl_mem,
    takes: [context, egldisplay: address, eglimage: address, flags,
      properties: {properties: cl_egl_image_properties_khr}, errcode]}
  clEnqueueAcquireEGLObjectsKHR: {id: 121, does: write_unsaid,
    loader: 1.0, takes: [shared_objects], enqueue: other}
  clEnqueueReleaseEGLObjectsKHR: {id: 122, loader: 1.0, takes: [shared_objects], enqueue: other}
  clCreateEventFromEGLSyncKHR: {id: 123, loader: 1.0, returns: cl_event,
    takes: [context, sync: address, display: address, errcode]}

  # Direct3D
  clGetDeviceIDsFromD3D10KHR: {id: 76, loader: table, takes: [d3d_devices]}
  clCreateFromD3D10BufferKHR: {id: 77, loader: table, returns: cl_mem, takes: [d3d_buffer]}
  clCreateFromD3D10Texture2DKHR: {id: 78, loader: table, returns: cl_mem, takes: [d3d_texture]}
  clCreateFromD3D10Texture3DKHR: {id: 79, loader: table, returns: cl_mem, takes: [d3d_texture]}
  clEnqueueAcquireD3D10ObjectsKHR: {id: 80, does: write_unsaid,
    loader: table, takes: [shared_objects], enqueue: other}
  clEnqueueReleaseD3D10ObjectsKHR: {id: 81, loader: table, takes: [shared_objects], enqueue: other}
  clGetDeviceIDsFromD3D11KHR: {id: 110, loader: table, takes: [d3d_devices]}
  clCreateFromD3D11BufferKHR: {id: 111, loader: table, returns: cl_mem, takes: [d3d_buffer]}
  clCreateFromD3D11Texture2DKHR: {id: 112, loader: table, returns: cl_mem, takes: [d3d_texture]}
  clCreateFromD3D11Texture3DKHR: {id: 113, loader: table, returns: cl_mem, takes: [d3d_texture]}
  clEnqueueAcquireD3D11ObjectsKHR: {id: 115, does: write_unsaid,
    loader: table, takes: [shared_objects], enqueue: other}
  clEnqueueReleaseD3D11ObjectsKHR: {id: 116, loader: table, takes: [shared_objects], enqueue: other}
  clGetDeviceIDsFromDX9MediaAdapterKHR: {id: 117, loader: table,
    takes: [platform, num_media_adapters: cl_uint,
      media_adapter_type: {in: cl_uint, count: num_media_adapters}, media_adapters: address,
      media_adapter_set: cl_uint, found_devices]}
  clCreateFromDX9MediaSurfaceKHR: {id: 114, loader: table, returns: cl_mem,
    takes: [context, flags, adapter_type: cl_uint, surface_info: address, plane: cl_uint, errcode]}
  clEnqueueAcquireDX9MediaSurfacesKHR: {id: 118, does: write_unsaid, loader: table,
    takes: [shared_objects],
    enqueue: other}
  clEnqueueReleaseDX9MediaSurfacesKHR: {id: 119, loader: table,
    takes: [shared_objects],
    enqueue: other}
