# The smallest cluster in which placement matters: two leaves, each with sixteen compute nodes and a data node.
fabrics:
  - name: data
    kind: roce-v2
    switches: ["leaf[1-2]", "spine[1-2]"]
    links:
      - {from: "cn[01-16]", to: leaf1, speed: 100Gb/s}
      - {from: "cn[17-32]", to: leaf2, speed: 100Gb/s}
      - {from: dn1, to: leaf1, speed: 200Gb/s}
      - {from: dn2, to: leaf2, speed: 200Gb/s}
      - {from: "leaf[1-2]", to: "spine[1-2]", speed: 200Gb/s}
data-nodes:
  - {name: "dn[1-2]", capacity: 60TB, bandwidth: 22GB/s}
