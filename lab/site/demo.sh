#!/bin/bash
#SBATCH --nodes=2 --output=demo.out
#EPHIO scratch size=1GB bw=2GB/s
srun bash -e <<'EACH_NODE' || exit
device=$(findmnt --noheadings --output SOURCE "$EPHIO_SCRATCH")
cd /sys/block/"${device##*/}"/device/nvme[0-9]
way="$(<transport) from $(grep -oP '^traddr=\K[^,]+' address)"
dd if=/usr/bin/bash of="$EPHIO_SCRATCH/copy" bs=1M oflag=direct status=none
dd if="$EPHIO_SCRATCH/copy" bs=1M iflag=direct status=none | cmp - /usr/bin/bash
echo "$SLURMD_NODENAME: $EPHIO_SCRATCH is on $device, $way, written and read back"
EACH_NODE
until [[ -e demo.seen ]]; do sleep 1; done
