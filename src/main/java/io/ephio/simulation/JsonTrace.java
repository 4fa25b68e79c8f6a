package io.ephio.simulation;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.ephio.input.BadInput;
import io.ephio.input.Problems;
import io.ephio.input.Spelling;
import io.ephio.input.Words;
import io.ephio.placement.Names;
import io.ephio.request.Directives;
import io.ephio.request.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads jobs as JSON objects: one a line, spread over lines, or in an array. Keys that it does not know are ignored. */
final class JsonTrace {
    private static final List<String> KEYS = List.of("id", "start", "end", "nodes", "request", "partition", "account");
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_SINGLE_QUOTES,
                    JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();
    /** Between a job's closing brace and the end of its line. */
    private static final Pattern COMMA_AFTER_JOB = Pattern.compile("(?<=})[ \t]*+,(?=\\s*+(\\{|\\z))");

    /** The end of a message in which Jackson names its own settings. */
    private static final Pattern FOR_PROGRAMMERS = Pattern.compile("(: enable `| \\([\\w ]++\\[Source: ).*");

    private final String file;
    private final Names names;
    private final Problems problems = new Problems();
    private final Map<String, Request> requests = new HashMap<>();

    JsonTrace(String file, Names names) {
        this.file = file;
        this.names = names;
    }

    List<Job> jobs(String text) {
        var jobs = new ArrayList<Job>();
        boolean array = text.replaceFirst("(?m)(\\s*+(#|//).*+)*+\\s*+", "").startsWith("[");
        try (JsonParser parser =
                MAPPER.createParser(array ? text : COMMA_AFTER_JOB.matcher(text).replaceAll(""))) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    String place = file + ":" + parser.currentTokenLocation().getLineNr();
                    JsonNode object = MAPPER.readTree(parser);
                    try {
                        jobs.add(job(object));
                    } catch (BadInput problem) {
                        problems.add(problem.at(place));
                    }
                }
            }
        } catch (JsonProcessingException e) {
            String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
            problems.add(new BadInput(file + line + ": not valid JSON: "
                    + FOR_PROGRAMMERS.matcher(e.getOriginalMessage()).replaceFirst("")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        problems.throwIfAny();
        return jobs;
    }

    private Job job(JsonNode object) {
        if (!object.isObject()) {
            throw new BadInput("expected a job in { }, not " + Words.quote(object.toString()));
        }
        var values = new HashMap<String, JsonNode>();
        for (Map.Entry<String, JsonNode> field : object.properties()) {
            Optional<String> key = Words.find(field.getKey().strip(), KEYS);
            if (key.isPresent() && values.put(key.get(), field.getValue()) != null) {
                throw new BadInput("'" + key.get() + "' is given twice");
            }
        }
        Function<String, JsonNode> required = key -> Optional.ofNullable(values.get(key))
                .orElseThrow(() -> new BadInput("'" + key + "' is missing"
                        + Spelling.nearest(key, Lists.newArrayList(object.fieldNames()))
                                .map(near -> "; is '" + near + "' a slip for it?")
                                .orElse("")));
        JsonNode id = required.apply("id");
        double start = Trace.seconds("start", text(required.apply("start"), " "));
        double end = Trace.seconds("end", text(required.apply("end"), " "));
        if (end < start) {
            throw new BadInput("the job ends before it starts; 'end' is a time, not a duration");
        }
        String nodes = text(required.apply("nodes"), ",");
        names.computeNodes(nodes);
        return new Job(
                id.canConvertToExactIntegral() && id.canConvertToLong() ? (Object) id.longValue() : text(id, ","),
                start,
                end,
                end,
                nodes,
                requests.computeIfAbsent(text(required.apply("request"), ";"), Directives::ofText),
                values.containsKey("partition") ? Strings.emptyToNull(text(required.apply("partition"), ",")) : null,
                values.containsKey("account") ? Strings.emptyToNull(text(required.apply("account"), ",")) : null);
    }

    /** A list is joined, and null is empty. */
    private static String text(JsonNode value, String separator) {
        if (value.isObject()) {
            throw new BadInput("expected text or a number, not " + Words.quote(value.toString()));
        }
        return value.isArray()
                ? Streams.stream(value).map(item -> text(item, separator)).collect(Collectors.joining(separator))
                : value.asText("").strip();
    }
}
