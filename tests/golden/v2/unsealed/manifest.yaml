format: clcapture
format_version: 1
checksum: "661a27a062ab523d"
written_by: "clcapture 0.1.0"
command:
- "sh"
- "-c"
- "./steps launch=3 raise=9; kill -KILL $PPID"
ending: ""
signalled: false
complete: false
totals:
  processes: 0
  calls: 0
  launches: 0
  bytes: 0
processes: []
abridged: false
