format: clcapture
format_version: 2
checksum: "f3eff1f7250e80ae"
written_by: "clcapture 0.1.0"
command:
- "./cuda_pool_app"
- "put"
- "0"
- "256"
- "1e30"
- "0"
- "label"
- "0"
- "float32"
- "scale"
- "0"
- "100"
- "scale"
- "0"
- "100"
- "scale"
- "0"
- "100"
- "scale"
- "0"
- "100"
- "scale"
- "0"
- "100"
- "scale"
- "0"
- "100"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 20
  launches: 6
  bytes: 5318
processes:
- process: 0
  pid: 26882
  host: "golden"
  command:
  - "./cuda_pool_app"
  - "put"
  - "0"
  - "256"
  - "1e30"
  - "0"
  - "label"
  - "0"
  - "float32"
  - "scale"
  - "0"
  - "100"
  - "scale"
  - "0"
  - "100"
  - "scale"
  - "0"
  - "100"
  - "scale"
  - "0"
  - "100"
  - "scale"
  - "0"
  - "100"
  - "scale"
  - "0"
  - "100"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  stopped_at: 4
  ended: true
  calls: 20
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
  kernels:
  - "demo::scale"
  unknown_functions: []
  notes: []
abridged: false
