import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.drools.model.codegen.ExecutableModelProject;
import org.kie.api.KieBase;
import org.kie.api.runtime.KieSession;
import org.kie.internal.io.ResourceFactory;
import org.kie.internal.utils.KieHelper;

/**
 * Runs DRL exports with all of a batch's facts in one session. The first
 * argument says how Drools compiles them: "executable" or "mvel".
 */
final class DroolsDriver {
    private DroolsDriver() {}

    public static void main(String[] args) throws IOException {
        Driver.serve(args, job -> load(job, args[0].equals("executable")));
    }

    private static Driver.Model load(Driver.Job job, boolean executable) throws Exception {
        String drl = Files.readString(Path.of(job.export()));
        boolean ownClass = !drl.contains("\ndeclare Fact\n");
        String eachProperty = ownClass ? "isRead\\([^(]+\\((?:isOrGet\\(this, \"|get(?=\\w+\\())?([^()\"]+)" : "(?m)^    (\\S+) : ";
        List<String> properties = Pattern.compile(eachProperty).matcher(drl).results()
            .limit(job.columns().size()).map(found -> capital(found.group(1))).toList();
        ClassLoader loader = ownClass ? compileApplicant(properties) : DroolsDriver.class.getClassLoader();
        KieHelper helper = new KieHelper().setClassLoader(loader)
            .addResource(ResourceFactory.newFileResource(new File(job.export())));
        KieBase base = executable ? helper.build(ExecutableModelProject.class) : helper.build();
        Class<?> type = ownClass ? loader.loadClass("com.acme.Applicant") : base.getFactType("rules", "Fact").getFactClass();
        List<Method> setters = new ArrayList<>();
        for (String property : properties) {
            setters.add(type.getMethod("set" + property, type.getMethod("get" + property).getReturnType()));
        }
        return batch -> decide(job, base, type, setters, batch);
    }

    private static String capital(String name) {
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    private static List<List<Object>> decide(Driver.Job job, KieBase base, Class<?> type, List<Method> setters, List<List<String>> batch)
        throws Exception {
        KieSession session = base.newKieSession();
        try {
            List<Object> facts = new ArrayList<>();
            for (List<String> row : batch) {
                Object fact = type.getConstructor().newInstance();
                for (int i = 0; i < row.size(); i++) {
                    setters.get(i).invoke(fact, Driver.decode(row.get(i)));
                }
                session.insert(fact);
                facts.add(fact);
            }
            session.fireAllRules();
            List<List<Object>> answers = new ArrayList<>();
            for (Object fact : facts) {
                answers.add(job.answer(output -> type.getMethod("get" + capital(output)).invoke(fact)));
            }
            return answers;
        } finally {
            session.dispose();
        }
    }

    /** Compiles a user's class whose properties hold any value, and whose instances are all equal. */
    private static ClassLoader compileApplicant(List<String> properties) throws IOException {
        StringBuilder source = new StringBuilder("""
            package com.acme;
            public class Applicant {
                public boolean equals(Object other) { return other instanceof Applicant; }
                public int hashCode() { return 1; }
            """);
        String accessors = "%1$s _%2$s; public %1$s get%2$s() { return _%2$s; } public void set%2$s(%1$s x) { _%2$s = x; }%n";
        properties.forEach(property -> source.append(accessors.formatted("Object", property)));
        List.of("Decision", "Rule", "Version").forEach(output -> source.append(accessors.formatted("String", output)));
        Stream.of("Confidence", "Probability", "Score").filter(output -> !properties.contains(output))
            .forEach(output -> source.append(accessors.formatted("Double", output)));
        source.append('}');
        Path dir = Files.createTempDirectory(Path.of(""), "applicant");
        Path file = Files.writeString(dir.resolve("Applicant.java"), source);
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-proc:none", "-encoding", "UTF-8",
            "-cp", dir.toString(), "-d", dir.toString(), file.toString());
        return new URLClassLoader(new URL[] {dir.toUri().toURL()}, DroolsDriver.class.getClassLoader());
    }
}
