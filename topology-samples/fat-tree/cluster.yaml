# A tapered RoCE fat tree: 256 compute nodes in two pods, thinner at each level. Every other leaf has a data node.
fabrics:
  - name: data
    kind: roce-v2
    switches: "leaf[1-8],spine[1-4],core[1-2]"
    speed: 100Gb/s
    links:
      - {from: "cn[001-032]", to: leaf1}
      - {from: "cn[033-064]", to: leaf2}
      - {from: "cn[065-096]", to: leaf3}
      - {from: "cn[097-128]", to: leaf4}
      - {from: "cn[129-160]", to: leaf5}
      - {from: "cn[161-192]", to: leaf6}
      - {from: "cn[193-224]", to: leaf7}
      - {from: "cn[225-256]", to: leaf8}
      - {from: dn1, to: leaf1, speed: 200Gb/s, count: 2}
      - {from: dn2, to: leaf3, speed: 200Gb/s, count: 2}
      - {from: dn3, to: leaf5, speed: 200Gb/s, count: 2}
      - {from: dn4, to: leaf7, speed: 200Gb/s, count: 2}
      - {from: "leaf[1-4]", to: "spine[1-2]", speed: 400Gb/s}
      - {from: "leaf[5-8]", to: "spine[3-4]", speed: 400Gb/s}
      - {from: "spine[1-4]", to: "core[1-2]", speed: 400Gb/s}
data-nodes:
  - {name: "dn[1-4]", capacity: 120TB, bandwidth: 40GB/s, address: "10.10.0.[1-4]"}
