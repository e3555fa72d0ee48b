package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/neurorule/nrhost/host/internal/source"
)

func TestFloat16IsItsShortestDecimal(t *testing.T) {
	for bits, want := range map[uint16]string{0x2e66: "0.1", 0xb4cd: "-0.3", 0x3c01: "1.001", 0x7bff: "65504", 0x0001: "6e-08", 0x7c00: "+Inf", 0x7e00: ""} {
		if got := appendFloat16(nil, parquet.FixedLenByteArrayValue(binary.LittleEndian.AppendUint16(nil, bits))); string(got) != want {
			t.Errorf("%#x is %s, want %s", bits, got, want)
		}
	}
}

func TestPagesUnpackWithinTheirRoom(t *testing.T) {
	page := bytes.Repeat([]byte("rules "), 1000)
	for _, codec := range boundedCodecs() {
		packed, err := codec.Encode(nil, page)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := codec.Decode(make([]byte, len(page)), packed); err != nil || !bytes.Equal(got, page) {
			t.Errorf("%v does not give the page back: %v", codec, err)
		}
		if _, err := codec.Decode(make([]byte, 100), packed); err == nil {
			t.Errorf("%v unpacks past its room", codec)
		}
		if got, err := codec.Decode(make([]byte, 4), nil); err != nil || len(got) > 0 {
			t.Errorf("%v does not take a page of nulls: %v", codec, err)
		}
	}
}

func TestHugePageIsRefused(t *testing.T) {
	type row struct{ Text string }
	var written bytes.Buffer
	if err := parquet.Write(&written, []row{{strings.Repeat("a", 200)}}); err != nil {
		t.Fatal(err)
	}
	header, err := thrift.Marshal(new(thrift.CompactProtocol), &format.PageHeader{UncompressedPageSize: 2_000_000_000, CompressedPageSize: 10})
	if err != nil {
		t.Fatal(err)
	}
	data, table := written.Bytes(), new(source.Table)
	copy(data[len("PAR1"):], header)
	err = Open(table, io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
	if err == nil {
		err = table.Read(t.Context(), []int{0}, func() source.Stage { return source.Stage{Work: func(*source.Block) error { return nil }} })
	}
	if !strings.Contains(fmt.Sprint(err), "limit of 256 MiB") {
		t.Errorf("got %v", err)
	}
}
