import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.drools.compiler.kie.builder.impl.InternalKieModule;
import org.drools.model.codegen.ExecutableModelProject;
import org.kie.api.KieBase;
import org.kie.api.KieServices;
import org.kie.api.builder.KieBuilder;
import org.kie.api.builder.Message;
import org.kie.api.builder.ReleaseId;
import org.kie.api.definition.type.FactType;
import org.kie.api.runtime.KieSession;
import org.kie.api.runtime.rule.FactHandle;

/**
 * Follows one fact through a session that also has a user's rules. The arguments are "executable"
 * or "mvel", the user's rules, an export, and an export in the agenda group "scoring".
 */
final class DroolsSession {
    private final KieSession session;
    private final FactType type;
    private final Object fact;
    private final FactHandle handle;
    private final List<String> seen = new ArrayList<>();

    private DroolsSession(KieBase base, String story, int amount) throws ReflectiveOperationException {
        session = base.newKieSession();
        session.setGlobal("seen", seen);
        type = base.getFactType("rules", "Fact");
        fact = type.newInstance();
        type.setFromMap(fact, Map.of("story", story, "amount", amount));
        handle = session.insert(fact);
    }

    private String fire() {
        final int tooMany = 100;
        if (session.fireAllRules(tooMany) == tooMany) {
            throw new IllegalStateException("the rules loop");
        }
        return type.get(fact, "decision") + " " + type.get(fact, "rule");
    }

    private String update(String property, Object value) {
        fire();
        type.set(fact, property, value);
        session.update(handle, fact);
        return fire();
    }

    /** Builds a kjar, and loads it from its bytes. */
    private static KieBase kjar(String mode, String name, String team, String export) throws IOException {
        KieServices kie = KieServices.get();
        ReleaseId id = kie.newReleaseId("com.acme", name, "1.0");
        KieBuilder builder = kie.newKieBuilder(kie.newKieFileSystem().generateAndWritePomXML(id)
            .writeKModuleXML("<kmodule xmlns=\"http://www.drools.org/xsd/kmodule\"/>")
            .write("src/main/resources/rules/team.drl", Files.readString(Path.of(team)))
            .write("src/main/resources/rules/export.drl", Files.readString(Path.of(export))));
        builder = mode.equals("executable") ? builder.buildAll(ExecutableModelProject.class) : builder.buildAll();
        if (builder.getResults().hasMessages(Message.Level.ERROR)) {
            throw new IllegalStateException(builder.getResults().toString());
        }
        byte[] jar = ((InternalKieModule) builder.getKieModule()).getBytes();
        kie.getRepository().removeKieModule(id);
        kie.getRepository().addKieModule(kie.getResources().newByteArrayResource(jar));
        return kie.newKieContainer(id).getKieBase();
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        KieBase base = kjar(args[0], "plain", args[1], args[2]);
        DroolsSession s = new DroolsSession(base, "prepared", 4000);
        System.out.println("prepared: " + s.fire() + " at " + s.type.get(s.fact, "amount") + ", seen " + s.seen);
        s = new DroolsSession(base, "deleted", 4000);
        System.out.println("deleted: " + s.fire() + ", facts " + s.session.getFactCount());
        s = new DroolsSession(base, "updated", 4000);
        System.out.println("updated: " + s.update("amount", 8000) + ", seen " + s.seen + ", facts " + s.session.getFactCount());
        System.out.println("set first: " + new DroolsSession(base, "set first", 4000).update("amount", 8000));
        s = new DroolsSession(base, "set later", 8000);
        System.out.println("set later: " + s.update("amount", 4000));
        System.out.println("cleared: " + s.update("decision", null));
        Map<String, Object> metadata = base.getRule("rules", "status: large").getMetaData();
        System.out.println("metadata: " + metadata.get("reason") + ", " + metadata.get("counts"));

        s = new DroolsSession(kjar(args[0], "grouped", args[1], args[3]), "grouped", 4000);
        String unfocused = s.fire();
        s.session.getAgenda().getAgendaGroup("scoring").setFocus();
        System.out.println("grouped: " + unfocused + ", then " + s.fire());
    }
}
