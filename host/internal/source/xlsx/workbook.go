package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/zip"

	"github.com/neurorule/nrhost/host/internal/cell"
	"github.com/neurorule/nrhost/host/internal/source"
)

const (
	maxBytes     = 1 << 30   // of a workbook, unpacked
	maxHeldBytes = 128 << 20 // of its parts beside the sheets and their texts
	maxPacking   = 200       // how many times smaller zip makes a large part; real sheets reach about 30
)

// A workbook is what its sheets have in common.
type workbook struct {
	table *source.Table
	parts map[string]*zip.File // by path, in lower case

	Sheets []struct {
		Name  string `xml:"name,attr"`
		State string `xml:"state,attr"`
		ID    string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		Pending bool `xml:"fullCalcOnLoad,attr"` // the writer asks for formulas to be worked out anew
	} `xml:"calcPr"`

	paths    map[string]string // of parts, by id and by type
	meanings []meaning         // by style
	texts    sharedTexts
}

func openWorkbook(t *source.Table, disk *io.SectionReader) (*workbook, error) {
	archive, err := zip.NewReader(disk, disk.Size())
	if err != nil {
		return nil, t.Damaged(err)
	}
	if err := checkUnpackedSize(t, archive); err != nil {
		return nil, err
	}
	w := &workbook{table: t, parts: map[string]*zip.File{}, paths: map[string]string{}}
	for _, part := range archive.File {
		w.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	if err := w.readParts(); err != nil {
		return nil, t.Damaged(err)
	}
	return w, nil
}

func (w *workbook) readParts() error {
	if err := w.readRelations(""); err != nil {
		return err
	}
	main := w.paths["officeDocument"]
	return cmp.Or(w.decode(main, w), w.readRelations(main), w.readStyles(), w.readTexts())
}

// readRelations finds the paths of the parts that one refers to.
func (w *workbook) readRelations(from string) error {
	var list struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:",attr"`
			Target string `xml:",attr"`
		}
	}
	folder, name := path.Split(from)
	err := w.decode(folder+"_rels/"+name+".rels", &list)
	for _, r := range list.Relationship {
		target, absolute := strings.CutPrefix(r.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		w.paths[r.ID], w.paths[path.Base(r.Type)] = target, target
	}
	return err
}

func (w *workbook) open(name string) (io.ReadCloser, error) {
	part := w.parts[strings.ToLower(name)]
	if part == nil {
		return nil, fmt.Errorf("the part %s is absent", cell.Quote(name))
	}
	return part.Open()
}

func (w *workbook) decode(name string, into any) error {
	part, err := w.open(name)
	if err != nil {
		return err
	}
	defer part.Close()
	return xml.NewDecoder(part).Decode(into)
}

func checkUnpackedSize(t *source.Table, archive *zip.Reader) error {
	var all, held uint64
	isWorkbook := false
	for _, part := range archive.File {
		name, size := strings.ToLower(part.Name), part.UncompressedSize64
		isWorkbook = isWorkbook || strings.HasSuffix(name, "workbook.xml")
		all += min(size, maxBytes+1)
		if !strings.HasPrefix(name, "xl/worksheets/sheet") && name != "xl/sharedstrings.xml" {
			held += size
		}
		switch {
		case all > maxBytes:
			return t.Errorf("the workbook unpacks to more than the limit of %d GiB; save the sheet as CSV", maxBytes>>30)
		case held > maxHeldBytes:
			return t.Errorf("the workbook has more than the limit of %d MiB beside its sheets; save the sheet as CSV", maxHeldBytes>>20)
		case size > source.MaxLineBytes && size/maxPacking > part.CompressedSize64:
			return t.Errorf("the workbook unpacks to more than the limit of %d times its size; save the sheet as CSV", maxPacking)
		}
	}
	if !isWorkbook {
		return t.Errorf("this zip archive is not an XLSX workbook; unpack it, or save the table as XLSX or CSV")
	}
	return nil
}
