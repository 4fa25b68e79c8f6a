#!/bin/bash
#SBATCH --nodes=2 --output=demo.out
#EPHIO scratch size=1GB bw=2GB/s
# shellcheck disable=SC2016
srun bash -ec '
    device=$(findmnt --noheadings --output SOURCE "$EPHIO_SCRATCH")
    controller=$(dirname /sys/block/"${device##*/}"/device/nvme*/transport)
    address=$(grep -oP "^traddr=\K[^,]+" "$controller/address")
    dd if=/usr/bin/bash of="$EPHIO_SCRATCH/copy" bs=1M oflag=direct status=none
    dd if="$EPHIO_SCRATCH/copy" bs=1M iflag=direct status=none | cmp - /usr/bin/bash
    echo "$HOSTNAME: $EPHIO_SCRATCH is on $device, $(<"$controller/transport") from $address, written and read back"
' || exit
until [[ -e demo.seen ]]; do sleep 1; done
