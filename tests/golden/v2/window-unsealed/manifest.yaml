format: clcapture
format_version: 2
#hecksum: "31e39d67383a8c21"
written_by: "clcapture 0.1.0"
command:
- "sh"
- "-c"
- "./steps launch=300 raise=9; kill -KILL $PPID"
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
