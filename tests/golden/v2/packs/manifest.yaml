format: clcapture
format_version: 2
checksum: "55b6cf09215604dc"
written_by: "clcapture 0.1.0"
command:
- "./cuda_wide_app"
- "numbered"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 13
  launches: 1
  bytes: 87458
processes:
- process: 0
  pid: 26925
  host: "golden"
  command:
  - "./cuda_wide_app"
  - "numbered"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 13
  launches: 1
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
  - "demo::scale"
  unknown_functions: []
  notes: []
abridged: false
