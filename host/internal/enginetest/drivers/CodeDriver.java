import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;

/** Compiles Java exports, with every warning an error, and runs them. */
final class CodeDriver {
    private CodeDriver() {}

    public static void main(String[] args) throws IOException {
        Driver.serve(args, CodeDriver::load);
    }

    private static Object getOutput(Object decision, String output) throws ReflectiveOperationException {
        Object value = decision.getClass().getMethod(output).invoke(decision);
        return output.equals("reason_codes") ? String.join(";", ((List<?>) value).toArray(String[]::new)) : value;
    }

    private static Driver.Model load(Driver.Job job) throws Exception {
        Path dir = Files.createTempDirectory(Path.of(""), "export");
        Path file = Files.copy(Path.of(job.export()), dir.resolve("Rules.java"));
        ByteArrayOutputStream said = new ByteArrayOutputStream();
        if (ToolProvider.getSystemJavaCompiler().run(null, said, said, "-proc:none", "-Xlint:all", "-Werror", "-encoding", "US-ASCII",
            "-cp", dir.toString(), file.toString()) != 0) {
            throw new IllegalStateException(said.toString());
        }
        Method decide = new URLClassLoader(new URL[] {dir.toUri().toURL()}).loadClass("Rules").getMethod("decide", Map.class);
        return batch -> {
            List<List<Object>> answers = new ArrayList<>();
            for (List<String> row : batch) {
                Object decision = decide.invoke(null, job.record(row));
                answers.add(job.answer(output -> getOutput(decision, output)));
            }
            return answers;
        };
    }
}
