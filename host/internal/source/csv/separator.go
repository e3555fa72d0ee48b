package csv

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
	"github.com/neurorule/nrhost/host/internal/source/grid"
	"github.com/neurorule/nrhost/internal/setting"
)

// namedSeparator returns the separator in Excel's first line `sep=;`, or 0.
func namedSeparator(head []byte) byte {
	line := strings.TrimPrefix(source.View(head[:source.LineLength(head)]), `"`)
	const prefix = "sep="
	if len(line) <= len(prefix) || !strings.EqualFold(line[:len(prefix)], prefix) {
		return 0
	}
	separator := line[len(prefix)]
	if !canSeparate(separator) || strings.Trim(line[len(prefix):], string(separator)+"\" \r\n") != "" {
		return 0
	}
	return separator
}

func canSeparate(c byte) bool {
	return 0 < c && c < utf8.RuneSelf && c != '"' && c != '\r' && c != '\n'
}

var aligned = dialect{separator: ' ', aligned: true}

// findDialect returns the separator that gives the most rows one length.
func findDialect(t *source.Table, head []byte) (dialect, error) {
	switch given := t.Options.Separator; {
	case given == "tab" || given == `\t`:
		return dialect{separator: '\t'}, nil
	case given == "space":
		return aligned, nil
	case len(given) == 1 && canSeparate(given[0]):
		return dialect{separator: given[0]}, nil
	case given != "":
		return dialect{}, fmt.Errorf("%s takes one ASCII character, or the word tab or space, not %s", setting.Separator, cell.Quote(given))
	case namedSeparator(head) != 0:
		return dialect{separator: namedSeparator(head)}, nil
	}
	best, bestScore, splitsFirst := dialect{separator: ','}, 0, false
	// The comma is last and loses a tie, since it is the one found inside values.
	for _, separator := range []byte("\t;|,") {
		d := dialect{separator: separator}
		top, _ := d.topRows(t, head)
		if score := agreement(top); score > bestScore {
			best, bestScore, splitsFirst = d, score, len(top[0].Cells) > 1
		}
	}
	if !splitsFirst && isAligned(t, head, bestScore > 0) {
		return aligned, nil
	}
	return best, nil
}

// isAligned reports whether spaces split nearly all rows into one number of
// cells. If another separator splits some, the header and every row must agree.
func isAligned(t *source.Table, head []byte, contested bool) bool {
	top, _ := aligned.topRows(t, head)
	if len(top) < 2 || len(t.Options.Columns) == 1 {
		return false
	}
	if needed := t.Need.Columns; len(needed) == 1 && cell.NameKey(needed[0]) == cell.NameKey(strings.Join(top[0].Cells, " ")) {
		return false // one column, whose name has spaces
	}
	width, others := len(top[len(top)-1].Cells), 0
	for i, r := range top {
		if len(r.Cells) != width && (i > 0 || len(r.Cells) != width-1 || width == 2) {
			others++
		}
	}
	return width > 1 && (others == 0 || !contested && 10*others <= len(top))
}

// agreement scores a separator by the rows that it splits into the commonest
// number of cells, give or take a trailing separator. More than two cells break
// a tie. The score is 0 if most rows do not split.
func agreement(top []grid.Row) int {
	rows := map[int]int{}
	best := 0
	for _, r := range top {
		if n := len(r.Cells); n > 1 {
			rows[n]++
			if rows[n] >= rows[best] {
				best = n
			}
		}
	}
	if best == 0 || len(top[0].Cells) == 1 && len(top[len(top)-1].Cells) == 1 && 2*rows[best] < len(top) {
		return 0
	}
	return 2*(rows[best]+max(rows[best-1], rows[best+1])) + min(best-2, 1)
}

func (d dialect) name() string {
	switch d.separator {
	case ' ':
		return "text with spaces"
	case ',':
		return "CSV"
	case '\t':
		return "TSV"
	case ';':
		return "CSV with semicolons"
	case '|':
		return "CSV with bars"
	}
	return "CSV with the separator " + cell.Quote(string(d.separator))
}
