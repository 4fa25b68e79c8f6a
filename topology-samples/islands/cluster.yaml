# Three compute islands of 32 nodes and two data nodes each, on four networks. InfiniBand stays inside an island,
# the bulk network joins them, and neither of the two slow networks carries storage.
fabrics:
  - name: management
    kind: tcp
    role: management
    switches: "mgmt-a,mgmt-b,mgmt-c,mgmt-core"
    speed: 1Gb/s
    links:
      - {from: &a "a[01-32],dn-a[1-2]", to: mgmt-a}
      - {from: &b "b[01-32],dn-b[1-2]", to: mgmt-b}
      - {from: &c "c[01-32],dn-c[1-2]", to: mgmt-c}
      - {from: "mgmt-a,mgmt-b,mgmt-c", to: mgmt-core}
  - name: control
    kind: tcp
    role: control
    switches: "ctl-a,ctl-b,ctl-c,ctl-core"
    speed: 10Gb/s
    links:
      - {from: *a, to: ctl-a}
      - {from: *b, to: ctl-b}
      - {from: *c, to: ctl-c}
      - {from: "ctl-a,ctl-b,ctl-c", to: ctl-core, count: 2}
  - name: bulk
    kind: roce-v2
    role: bulk
    switches: "bulk-a,bulk-b,bulk-c,bulk-core[1-2]"
    speed: 25Gb/s
    trunk-speed: 100Gb/s
    speeds:
      - {from: "dn-a[1-2],dn-b[1-2],dn-c[1-2]", speed: 100Gb/s}
    links:
      - {from: *a, to: bulk-a}
      - {from: *b, to: bulk-b}
      - {from: *c, to: bulk-c}
      - {from: "bulk-a,bulk-b,bulk-c", to: "bulk-core[1-2]"}
  - name: ib
    kind: infiniband
    role: low-latency
    switches: "ib-a,ib-b,ib-c"
    speed: 100Gb/s
    links:
      - {from: *a, to: ib-a}
      - {from: *b, to: ib-b}
      - {from: *c, to: ib-c}
islands:
  a: *a
  b: *b
  c: *c
data-nodes:
  - name: "dn-a[1-2],dn-b[1-2],dn-c[1-2]"
    capacity: 60TB
    bandwidth: 20GB/s
    addresses: {bulk: "10.20.[1-3].[1-2]", ib: "10.30.[1-3].[1-2]"}
