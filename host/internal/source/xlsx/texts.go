package xlsx

import (
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/neurorule/nrhost/host/internal/source"
)

// Cells refer to most texts by number. A sheet with an id in every row has as
// many texts as rows, so all but the first are kept in a temporary file.
const (
	pageTexts     = 256
	heldTextBytes = 4 << 20
	cachedPages   = 64 // a writer numbers texts as it meets them, so a pass needs few pages at a time
)

// A page is a run of texts: the end of each, in four bytes, and then the texts themselves.
type page []byte

const pageHeader = 4 * pageTexts

func (p page) text(i int) []byte {
	start := uint32(pageHeader)
	if i > 0 {
		start = binary.LittleEndian.Uint32(p[4*i-4:])
	}
	return p[start:binary.LittleEndian.Uint32(p[4*i:])]
}

type sharedTexts struct {
	count int
	held  []page   // the first pages
	file  *os.File // the others
	ends  []int64  // of all pages, as if they lay end to end in the file
}

func (w *workbook) readTexts() error {
	name, listed := w.paths["sharedStrings"]
	if !listed || w.parts[strings.ToLower(name)] == nil {
		return nil
	}
	part, err := w.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	s, texts, p := newScanner(part), &w.texts, make(page, pageHeader)
	texts.ends = []int64{0}
	for err == nil && s.next() {
		if !s.opens("si") {
			continue
		}
		p = s.appendRuns(p, "si")
		binary.LittleEndian.PutUint32(p[4*(texts.count%pageTexts):], uint32(len(p)))
		texts.count++
		if texts.count%pageTexts == 0 {
			p, err = p[:pageHeader], texts.store(p, w.table)
		}
	}
	return cmp.Or(err, s.err, texts.store(p, w.table))
}

func (x *sharedTexts) store(p page, t *source.Table) (err error) {
	start := x.ends[len(x.ends)-1]
	x.ends = append(x.ends, start+int64(len(p)))
	if start < heldTextBytes {
		x.held = append(x.held, slices.Clone(p))
		return nil
	}
	if x.file == nil {
		if x.file, err = t.CreateTemp(); err != nil {
			return err
		}
	}
	_, err = x.file.WriteAt(p, start)
	return err
}

// A textCache holds the pages that one pass has read from the file.
type textCache [cachedPages]struct {
	number int
	page   page
}

// text returns a text that is valid until the cache is used again.
func (x *sharedTexts) text(i int, cache *textCache) ([]byte, error) {
	number := i / pageTexts
	switch {
	case i < 0 || i >= x.count:
		return nil, errors.New("a cell refers to a text that is absent")
	case number < len(x.held):
		return x.held[number].text(i % pageTexts), nil
	}
	slot := &cache[number%cachedPages]
	if slot.number != number {
		size := int(x.ends[number+1] - x.ends[number])
		slot.number, slot.page = number, slices.Grow(slot.page[:0], size)[:size]
		if _, err := x.file.ReadAt(slot.page, x.ends[number]); err != nil {
			slot.number = 0
			return nil, err
		}
	}
	return slot.page.text(i % pageTexts), nil
}
