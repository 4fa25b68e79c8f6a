# A building whose four floors share one NVMe enclosure in the basement. Each of its five modules is a data node.
# The switches come from the site's own topology.conf, which knows neither speeds nor the enclosure.
fabrics:
  - name: building
    kind: roce-v2
    import: topology.conf
    speed: 25Gb/s
    trunk-speed: 100Gb/s
    links:
      - {from: "module[1-5]", to: basement, speed: 50Gb/s, count: 2}
data-nodes:
  - {name: "module[1-5]", capacity: 15TB, bandwidth: 11.5GB/s, max-volumes: 256, address: "10.40.0.[1-5]"}
