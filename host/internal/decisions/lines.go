package decisions

import (
	"io"
	"math"
	"strconv"

	"github.com/neurorule/nrhost/host/internal/source"
)

// Where some of nrhost's own columns stand among them.
const (
	confidenceColumn  = 2
	probabilityColumn = 3
	scoreColumn       = 4
)

// lines writes a format that has a line of text for each row.
type lines struct {
	to         io.Writer
	header     []byte // until it is written
	keptCell   func(line []byte, column int, text string) []byte
	kept       int
	outcomes   []outcome
	starts     [][]byte // by position, the cells that all of a rule's rows share
	numberCell func(line []byte, ownColumn int, x float64) []byte
	reasonCell func(line []byte, reasons [][]byte) []byte
	codesCell  func(line []byte, codes string) []byte // nil without reason codes
	end        string
}

// addOutcome takes the text of the next rule's class and id.
func (l *lines) addOutcome(text []byte, o outcome) {
	shares := o.shares
	if o.calibration != nil {
		shares = shares[:1]
	}
	for i, share := range shares {
		text = l.numberCell(text, confidenceColumn+i, share)
	}
	l.outcomes, l.starts = append(l.outcomes, o), append(l.starts, text)
}

func appendNumber(line []byte, x float64, missing string) []byte {
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return append(line, missing...)
	case x == float64(int32(x)): // as points are, and far quicker to write
		return strconv.AppendInt(line, int64(x), 10)
	}
	return strconv.AppendFloat(line, x, 'f', -1, 64)
}

func (l *lines) NewPart() Part { return &linesPart{lines: l} }

func (l *lines) Close() error { return l.writeHeader() }

// writeHeader waits for the first rows, so that a table which is refused at
// its top leaves no output at all.
func (l *lines) writeHeader() (err error) {
	if len(l.header) > 0 {
		_, err = l.to.Write(l.header)
		l.header = nil
	}
	return err
}

type linesPart struct {
	*lines
	text, codes []byte

	// scoreCells caches the probability and the score of calibrated rows, since scores of
	// points repeat, and writing a float costs more than deciding a row.
	scoreCells [1 << 10]struct {
		score float64
		text  []byte
	}
}

func (p *linesPart) appendScore(line []byte, o *outcome, score float64) []byte {
	if o.calibration == nil {
		return p.numberCell(line, scoreColumn, score)
	}
	cached := &p.scoreCells[uint(int(score))%uint(len(p.scoreCells))]
	if cached.text == nil || cached.score != score {
		cached.score, cached.text = score, p.numberCell(p.numberCell(cached.text[:0], probabilityColumn, o.getProbability(score)), scoreColumn, score)
	}
	return append(line, cached.text...)
}

func (p *linesPart) Encode(rows Rows) {
	text := p.text[:0]
	for row, position := range rows.Positions {
		for column := range p.kept {
			text = p.keptCell(text, column, rows.Kept(row, column))
		}
		text = append(text, p.starts[position]...)
		if rows.Scores != nil {
			text = p.appendScore(text, &p.outcomes[position], rows.Scores[row])
		}
		if rows.GetReasons != nil {
			reasons, codes := rows.GetReasons(row)
			text = p.reasonCell(text, reasons)
			if p.codesCell != nil {
				p.codes = appendCodes(p.codes[:0], codes)
				text = p.codesCell(text, source.View(p.codes))
			}
		}
		text = append(text, p.end...)
	}
	p.text = text
}

func (p *linesPart) Write() error {
	if err := p.writeHeader(); err != nil {
		return err
	}
	_, err := p.to.Write(p.text)
	return err
}
