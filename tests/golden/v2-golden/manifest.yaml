format: clcapture
format_version: 2
checksum: "7dc16aef84c9782a"
written_by: "clcapture 0.1.0"
command: []
ending: "exited with 0"
signalled: false
complete: true
totals:
  processes: 1
  calls: 0
  launches: 2
  bytes: 4208
processes:
- process: 0
  pid: 0
  host: ""
  command: []
  environment: []
  memory: "full"
  ended: true
  calls: 0
  launches: 2
  devices:
  - name: "pthread-haswell-AMD EPYC"
    vendor: "AuthenticAMD"
    version: "OpenCL 3.0 PoCL HSTR: pthread-x86_64-pc-linux-gnu-haswell"
    driver: "3.1+debian"
    platform: "Portable Computing Language"
  programs:
  - origin: "source"
    source: "process-0/programs/7bd440103588c41cea204ffbd953354d.cl"
    options: ""
  kernels:
  - "scale_add"
  unknown_functions: []
  notes: []
abridged: false
