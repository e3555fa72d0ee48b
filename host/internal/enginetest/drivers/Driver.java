import com.google.gson.Gson;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads the jobs that the Go tests hand over, and writes an engine's results. */
final class Driver {
    record Column(String name, String type) {}

    /** Each value of a batch is its kind, a colon and its text. */
    record Job(String export, List<Column> columns, List<String> outputs, List<List<List<String>>> batches) {
        Map<String, Object> record(List<String> row) {
            Map<String, Object> record = new HashMap<>();
            for (int i = 0; i < row.size(); i++) {
                if (!row.get(i).equals(ABSENT)) {
                    record.put(columns.get(i).name(), decode(row.get(i)));
                }
            }
            return record;
        }

        /** Numbers go as text, since JSON has no infinity. */
        List<Object> answer(Outputs given) throws Exception {
            List<Object> answer = new ArrayList<>();
            for (String output : outputs) {
                Object value = given.get(output);
                answer.add(value instanceof Number x ? Double.toString(Double.parseDouble(x.toString())) : value);
            }
            return answer;
        }
    }

    interface Outputs {
        Object get(String output) throws Exception;
    }

    /** An export that is loaded. It gives the outputs for each record. */
    interface Model {
        List<List<Object>> decide(List<List<String>> batch) throws Exception;
    }

    interface Engine {
        Model load(Job job) throws Exception;
    }

    static final String ABSENT = "absent:";

    private Driver() {}

    static Object decode(String value) {
        String[] parts = value.split(":", 2);
        return switch (parts[0]) {
            case "text" -> parts[1];
            case "boolean" -> Boolean.valueOf(parts[1]);
            case "double" -> Double.valueOf(parts[1]);
            case "float" -> Float.valueOf(parts[1]);
            case "integer" -> Long.valueOf(parts[1]);
            case "decimal" -> new BigDecimal(parts[1]);
            case "date" -> LocalDate.parse(parts[1]);
            case "timestamp" -> LocalDateTime.parse(parts[1]);
            case "instant" -> Instant.parse(parts[1]);
            default -> null;
        };
    }

    /** FEEL has no infinity, so one goes as a decimal beyond every double, as the docs say. */
    static Object forFeel(String value) {
        Object decoded = decode(value);
        return decoded instanceof Double x && x.isInfinite() ? new BigDecimal(x > 0 ? "1E+309" : "-1E+309") : decoded;
    }

    static void serve(String[] args, Engine engine) throws IOException {
        Gson gson = new Gson();
        List<List<Map<String, Object>>> results = new ArrayList<>();
        for (Job job : gson.fromJson(Files.readString(Path.of(args[args.length - 2])), Job[].class)) {
            Model model = load(engine, job);
            results.add(job.batches().stream().map(batch -> result(model, batch)).toList());
        }
        Files.writeString(Path.of(args[args.length - 1]), gson.toJson(results));
    }

    private static Model load(Engine engine, Job job) {
        try {
            return engine.load(job);
        } catch (Exception | StackOverflowError | AssertionError error) {
            return batch -> {
                throw new IllegalStateException("not loaded", error);
            };
        }
    }

    private static Map<String, Object> result(Model model, List<List<String>> batch) {
        try {
            return Map.of("answers", model.decide(batch));
        } catch (Exception | StackOverflowError | AssertionError error) {
            Throwable cause = error;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            return Map.of("error", cause.toString());
        }
    }
}
