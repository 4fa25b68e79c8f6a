package io.ephio.protocol;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One formatted volume, whose root belongs to {@code uid} and {@code gid}.
 *
 * @param id never reused; also the UUID of its file system and of its NVMe namespace
 * @param fresh true until the server has heard that it is ready. After that a missing volume has failed: making it
 *     again would hand a mounted client an empty device.
 * @param export who may reach it; nobody if null
 */
public record VolumeOrder(
        UUID id,
        long sizeBytes,
        long uid,
        long gid,
        boolean fresh,
        @Nullable Export export) {}
