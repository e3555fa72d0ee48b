import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jpmml.evaluator.Evaluator;
import org.jpmml.evaluator.EvaluatorUtil;
import org.jpmml.evaluator.LoadingModelEvaluatorBuilder;
import org.jpmml.model.JAXBUtil;

/** Runs PMML exports in JPMML, once they have passed the standard's schema. */
final class PmmlDriver {
    private PmmlDriver() {}

    public static void main(String[] args) throws IOException {
        Driver.serve(args, PmmlDriver::load);
    }

    private static Driver.Model load(Driver.Job job) throws Exception {
        Evaluator evaluator = new LoadingModelEvaluatorBuilder()
            .setSchema(JAXBUtil.getSchema())
            .load(new File(job.export()))
            .build();
        return batch -> {
            List<List<Object>> answers = new ArrayList<>();
            for (List<String> row : batch) {
                answers.add(job.answer(EvaluatorUtil.decodeAll(evaluator.evaluate(job.record(row)))::get));
            }
            return answers;
        };
    }
}
