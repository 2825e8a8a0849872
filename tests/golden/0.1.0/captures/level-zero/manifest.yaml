format: clcapture
format_version: 1
checksum: "721b95c368ca66dc"
written_by: "clcapture 0.1.0"
command:
- "./level_zero_app"
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 182
  launches: 74
  bytes: 8314
processes:
- process: 0
  pid: 3976
  host: "golden"
  command:
  - "./level_zero_app"
  environment:
  - "ZE_ENABLE_ALT_DRIVERS=./liblevel_zero_driver.so"
  - "OCL_ICD_VENDORS=pocl.icd"
  - "OPENCL_LAYERS=/srv/clcapture/lib/clcapture/libclcapture.so"
  - "ZE_ENABLE_TRACING_LAYER=1"
  - "OMP_TOOL_LIBRARIES=/srv/clcapture/lib/clcapture/libclcapture.so"
  memory: "full"
  ended: true
  calls: 182
  launches: 74
  devices:
  - name: "Test device"
    vendor: "0"
    version: ""
    driver: ""
    platform: "Level Zero"
  programs:
  - origin: "il"
    options: "-ze-opt-level=2"
  kernels:
  - "stencil"
  unknown_functions: []
  notes: []
abridged: false
