format: clcapture
format_version: 2
checksum: "b02e4a6e4d4f386d"
written_by: "clcapture 0.1.0"
command:
- "./cuda_fault_app"
- "late"
ending: "killed by SIGABRT"
signalled: true
complete: false
totals:
  processes: 1
  calls: 34
  launches: 6
  bytes: 5600
processes:
- process: 0
  pid: 26916
  host: "golden"
  command:
  - "./cuda_fault_app"
  - "late"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: false
  calls: 34
  launches: 6
  devices:
  - name: "Test GPU"
    vendor: "NVIDIA Corporation"
    version: "sm_90"
    driver: "CUDA 13.0"
    platform: "CUDA"
  programs:
  - origin: "binary"
    options: ""
  - origin: "binary"
    options: ""
  kernels:
  - "demo::scale"
  - "stray"
  unknown_functions: []
  notes: []
abridged: false
