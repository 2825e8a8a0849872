format: clcapture
format_version: 2
checksum: "d344950bc8b98a06"
written_by: "clcapture 0.1.0"
command:
- "./cuda_pool_app"
- "put"
- "0"
- "256"
- "1"
- "1"
- "put"
- "4096"
- "256"
- "nan"
- "0"
- "label"
- "0"
- "float32"
- "label"
- "4096"
- "float32"
- "new"
- "65024"
- "float32"
- "scale"
- "0"
- "2"
- "add"
- "0"
- "4096"
- "65024"
- "scale"
- "65024"
- "3"
- "get"
- "65024"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 16
  launches: 3
  bytes: 3094
processes:
- process: 0
  pid: 26592
  host: "golden"
  command:
  - "./cuda_pool_app"
  - "put"
  - "0"
  - "256"
  - "1"
  - "1"
  - "put"
  - "4096"
  - "256"
  - "nan"
  - "0"
  - "label"
  - "0"
  - "float32"
  - "label"
  - "4096"
  - "float32"
  - "new"
  - "65024"
  - "float32"
  - "scale"
  - "0"
  - "2"
  - "add"
  - "0"
  - "4096"
  - "65024"
  - "scale"
  - "65024"
  - "3"
  - "get"
  - "65024"
  environment:
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "PYOPENCL_NO_CACHE=1"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "digests"
  ended: true
  calls: 16
  launches: 3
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
  - "add"
  unknown_functions: []
  notes: []
abridged: false
