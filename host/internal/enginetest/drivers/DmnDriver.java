import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.kie.dmn.api.core.DMNContext;
import org.kie.dmn.api.core.DMNMessage;
import org.kie.dmn.api.core.DMNModel;
import org.kie.dmn.api.core.DMNResult;
import org.kie.dmn.api.core.DMNRuntime;
import org.kie.dmn.core.internal.utils.DMNRuntimeBuilder;
import org.kie.dmn.validation.DMNValidator;
import org.kie.dmn.validation.DMNValidatorFactory;
import org.kie.internal.io.ResourceFactory;

/** Runs DMN exports in KIE's engine, once they have passed the standard's schema. */
final class DmnDriver {
    private DmnDriver() {}

    public static void main(String[] args) throws IOException {
        Driver.serve(args, DmnDriver::load);
    }

    private static Driver.Model load(Driver.Job job) {
        List<DMNMessage> faults = DMNValidatorFactory.newValidator()
            .validate(new File(job.export()), DMNValidator.Validation.VALIDATE_SCHEMA);
        if (!faults.isEmpty()) {
            throw new IllegalStateException(faults.toString());
        }
        DMNRuntime runtime = DMNRuntimeBuilder.fromDefaults().buildConfiguration()
            .fromResources(List.of(ResourceFactory.newFileResource(new File(job.export()))))
            .getOrElseThrow(IllegalStateException::new);
        DMNModel model = runtime.getModels().get(0);
        if (!model.getMessages().isEmpty()) {
            throw new IllegalStateException(model.getMessages().toString());
        }
        return batch -> {
            List<List<Object>> answers = new ArrayList<>();
            for (List<String> row : batch) {
                DMNContext record = runtime.newContext();
                for (int i = 0; i < row.size(); i++) {
                    if (!row.get(i).equals(Driver.ABSENT)) {
                        record.set(model.getInputById("input" + (i + 1)).getName(), Driver.forFeel(row.get(i)));
                    }
                }
                DMNResult result = runtime.evaluateAll(model, record);
                Object decided = result.getDecisionResultById("decision").getResult();
                Map<?, ?> outputs = decided instanceof Map<?, ?> several ? several : Collections.singletonMap("decision", decided);
                if (result.hasErrors() || outputs.get("decision") == null) {
                    throw new IllegalStateException(row + " is not decided: " + result.getMessages());
                }
                answers.add(job.answer(outputs::get));
            }
            return answers;
        };
    }
}
