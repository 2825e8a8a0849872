format: clcapture
format_version: 2
checksum: "221edb3b10d50fae"
written_by: "clcapture 0.1.0"
command:
- "./cuda_texture_app"
- "2"
- "1"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 30
  launches: 4
  bytes: 5231
processes:
- process: 0
  pid: 26907
  host: "golden"
  command:
  - "./cuda_texture_app"
  - "2"
  - "1"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 30
  launches: 4
  devices:
  - name: "Test GPU"
    vendor: "NVIDIA Corporation"
    version: "sm_90"
    driver: "CUDA 13.0"
    platform: "CUDA"
  programs:
  - origin: "binary"
    options: ""
  kernels:
  - "fetch"
  - "paint"
  - "sample_stored"
  unknown_functions: []
  notes: []
abridged: false
