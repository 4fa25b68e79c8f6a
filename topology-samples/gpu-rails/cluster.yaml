# A rail-optimised GPU cluster: two units of 16 nodes. A node has eight adapters, and the n-th of every node in a
# unit goes to that unit's n-th leaf. Each data node sits on two rails.
fabrics:
  - name: rails
    kind: infiniband
    switches: "unit[1-2]-rail[1-8],spine[1-8]"
    speed: 400Gb/s
    links:
      - {from: "gpu[01-16]", to: "unit1-rail[1-8]"}
      - {from: "gpu[17-32]", to: "unit2-rail[1-8]"}
      - {from: dn1, to: "unit1-rail[1-2]"}
      - {from: dn2, to: "unit1-rail[5-6]"}
      - {from: dn3, to: "unit2-rail[1-2]"}
      - {from: dn4, to: "unit2-rail[5-6]"}
      - {from: "unit[1-2]-rail[1-8]", to: "spine[1-8]", count: 2}
data-nodes:
  - {name: "dn[1-4]", capacity: 245TB, bandwidth: 80GB/s, transports: [rdma]}
