# The speeds are those of the machine that the lab stands for, not of Soft-RoCE.
fabrics:
  - name: data
    kind: roce-v2
    switches: ["leaf[1-2]", spine]
    links:
      - {from: "cn01,dn1", to: leaf1, speed: 100Gb/s}
      - {from: "cn02,dn2", to: leaf2, speed: 100Gb/s}
      - {from: "leaf[1-2]", to: spine, speed: 200Gb/s}
data-nodes:
  - {name: dn1, capacity: 4GiB, bandwidth: 10GB/s, address: 10.1.0.11, transports: [rdma, tcp]}
  - {name: dn2, capacity: 4GiB, bandwidth: 10GB/s, address: 10.1.0.12, transports: [rdma, tcp]}
staging-roots: [/home]
