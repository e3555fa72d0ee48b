package decisions

import (
	"bytes"
	"io"
	"strings"

	"github.com/parquet-go/jsonlite"

	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/ruleset"
)

func newJSONLines(w io.Writer, names []string, outcomes []outcome, o Options) *lines {
	keys := make([]string, len(names)) // each with what comes before and after it
	for i, name := range names {
		keys[i] = "," + jsonlite.Quote(name) + ":"
	}
	keys[0] = "{" + keys[0][1:]
	own := keys[len(o.Kept):]

	l := &lines{to: w, kept: len(o.Kept), end: "}\n"}
	l.keptCell = func(line []byte, column int, text string) []byte {
		line = append(line, keys[column]...)
		switch {
		case text == "":
			return append(line, "null"...)
		case o.Kept[column].Kind != source.Text && jsonlite.Valid(text):
			return append(line, text...)
		}
		return jsonlite.AppendQuote(line, text)
	}
	l.numberCell = func(line []byte, column int, x float64) []byte {
		return appendNumber(append(line, own[column]...), x, "null")
	}
	if o.hasReasonCodes {
		l.codesCell = func(line []byte, codes string) []byte {
			line = append(line, `,"reason_codes":[`...)
			for code := range strings.SplitSeq(codes, ruleset.ReasonCodeSeparator) {
				if code != "" {
					line = append(jsonlite.AppendQuote(line, code), ',')
				}
			}
			return append(bytes.TrimSuffix(line, []byte(",")), ']')
		}
	}
	l.reasonCell = func(line []byte, reasons [][]byte) []byte {
		line = append(line, `,"reasons":[`...)
		for i, reason := range reasons {
			if i > 0 {
				line = append(line, ',')
			}
			line = jsonlite.AppendQuote(line, source.View(reason))
		}
		return append(line, ']')
	}
	for _, outcome := range outcomes {
		l.addOutcome([]byte(own[0]+jsonlite.Quote(outcome.class)+own[1]+jsonlite.Quote(outcome.rule)), outcome)
	}
	return l
}
