package io.ephio.fabric.importer;

import java.util.Iterator;
import java.util.Optional;
import java.util.regex.Pattern;

/** The formats of network maps, each known by a kind of line that no other has. */
enum MapFormat {
    CLUSTER_YAML("[{\\s]*+[\"']?(?:fabrics|data[-_]?nodes|islands)[\"']?\\s*+:"),
    TOPOLOGY_YAML("[-\\[{\\s]*+[\"']?(?:topology|cluster_default)[\"']?\\s*+:"),
    TOPOLOGY_CONF(
            "\\s*+(?:(?:\\w++=\\S++\\s++){0,4}(?:SwitchName|BlockName|BlockSizes)\\s*+=|Include\\s++\\S++\\s*+(?:#|$))"),
    IBNETDISCOVER("\\s*+(?:(?:vendid|switchguid|caguid)\\s*+=|(?:Switch|Ca|Hca|Rt)\\s*+\\d++\\s*+\")"),
    IBNETDISCOVER_PORTS("\\s*+(?:SW|CA|RT)\\s*+\\d++\\s++\\d+\\s*+0x"),
    DOT(DotFile.HEADER),
    LLDP("[{\\s]*+\"lldp(?:_loc_chassis)?\"\\s*+:");

    private final Pattern sign;

    MapFormat(String sign) {
        this.sign = Pattern.compile(sign, Pattern.CASE_INSENSITIVE);
    }

    /** The first telling line decides, so banners and comments before it do not matter. */
    static Optional<MapFormat> of(String text) {
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String line = lines.next();
            for (MapFormat format : values()) {
                if (format.sign.matcher(line).lookingAt()) {
                    return Optional.of(format);
                }
            }
        }
        return Optional.empty();
    }
}
