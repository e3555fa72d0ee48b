import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.camunda.bpm.dmn.engine.DmnDecision;
import org.camunda.bpm.dmn.engine.DmnEngine;
import org.camunda.bpm.dmn.engine.DmnEngineConfiguration;
import org.camunda.bpm.model.dmn.Dmn;
import org.camunda.bpm.model.dmn.DmnModelInstance;
import org.camunda.bpm.model.xml.instance.ModelElementInstance;

/** Runs DMN exports in Camunda 7's engine. */
final class CamundaDriver {
    private CamundaDriver() {}

    public static void main(String[] args) throws IOException {
        DmnEngine engine = DmnEngineConfiguration.createDefaultDmnEngineConfiguration().buildEngine();
        Driver.serve(args, job -> load(engine, job));
    }

    private static Driver.Model load(DmnEngine engine, Driver.Job job) throws IOException {
        DmnModelInstance model;
        try (InputStream file = Files.newInputStream(Path.of(job.export()))) {
            model = Dmn.readModelFromStream(file);
        }
        DmnDecision decision = engine.parseDecision("decision", model);
        return batch -> {
            List<List<Object>> answers = new ArrayList<>();
            for (List<String> row : batch) {
                Map<String, Object> record = new HashMap<>();
                for (int i = 0; i < row.size(); i++) {
                    if (!row.get(i).equals(Driver.ABSENT)) {
                        ModelElementInstance input = model.getModelElementById("input" + (i + 1));
                        record.put(input.getAttributeValue("name"), Driver.forFeel(row.get(i)));
                    }
                }
                Map<String, Object> outputs = engine.evaluateDecision(decision, record).getSingleResult().getEntryMap();
                if (outputs.get("decision") == null) {
                    throw new IllegalStateException(row + " is not decided");
                }
                answers.add(job.answer(outputs::get));
            }
            return answers;
        };
    }
}
