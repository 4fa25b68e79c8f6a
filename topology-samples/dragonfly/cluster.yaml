# A dragonfly: four groups of four switches, each with eight compute nodes. A group is a full mesh, and one pair of
# cables joins each two groups. The first switch of a group has its data node.
fabrics:
  - name: data
    kind: roce-v2
    switches: "g[1-4]s[1-4]"
    speed: 200Gb/s
    links:
      - {from: "cn[001-008],dn1", to: g1s1}
      - {from: "cn[009-016]", to: g1s2}
      - {from: "cn[017-024]", to: g1s3}
      - {from: "cn[025-032]", to: g1s4}
      - {from: "cn[033-040],dn2", to: g2s1}
      - {from: "cn[041-048]", to: g2s2}
      - {from: "cn[049-056]", to: g2s3}
      - {from: "cn[057-064]", to: g2s4}
      - {from: "cn[065-072],dn3", to: g3s1}
      - {from: "cn[073-080]", to: g3s2}
      - {from: "cn[081-088]", to: g3s3}
      - {from: "cn[089-096]", to: g3s4}
      - {from: "cn[097-104],dn4", to: g4s1}
      - {from: "cn[105-112]", to: g4s2}
      - {from: "cn[113-120]", to: g4s3}
      - {from: "cn[121-128]", to: g4s4}
      # The same names on both sides make a full mesh.
      - {from: "g1s[1-4]", to: "g1s[1-4]"}
      - {from: "g2s[1-4]", to: "g2s[1-4]"}
      - {from: "g3s[1-4]", to: "g3s[1-4]"}
      - {from: "g4s[1-4]", to: "g4s[1-4]"}
      - {from: g1s2, to: g2s1, count: 2}
      - {from: g1s3, to: g3s1, count: 2}
      - {from: g1s4, to: g4s1, count: 2}
      - {from: g2s3, to: g3s2, count: 2}
      - {from: g2s4, to: g4s2, count: 2}
      - {from: g3s4, to: g4s3, count: 2}
data-nodes:
  - {name: "dn[1-4]", capacity: 90TB, bandwidth: 24GB/s}
