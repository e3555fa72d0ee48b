package parquet

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/neurorule/nrhost/host/internal/cell"
)

// The library makes room for whatever a page's header claims, so these are checked first.
const (
	maxPageBytes  = 256 << 20 // unpacked; writers aim at 1 to 100 MB
	maxPageValues = maxPageBytes / 8
)

// checkPages refuses a column chunk that has a page past the limits.
func (f *file) checkPages(group, column int) error {
	chunk := &f.Metadata().RowGroups[group].Columns[f.leaves[column].Index()].MetaData
	offset := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		offset = chunk.DictionaryPageOffset
	}
	buffered := bufio.NewReaderSize(nil, 512)
	for end := offset + chunk.TotalCompressedSize; offset < end; {
		rest := io.NewSectionReader(f.disk, offset, end-offset)
		buffered.Reset(rest)
		var header format.PageHeader
		if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(buffered)).Decode(&header); err != nil {
			return f.table.Damaged(err)
		}
		values := max(header.DataPageHeader.V.NumValues, header.DataPageHeaderV2.V.NumValues, header.DictionaryPageHeader.V.NumValues)
		if max(header.UncompressedPageSize, header.CompressedPageSize) > maxPageBytes || values > maxPageValues {
			return f.table.Errorf("the column %s has a page past the limit of %d MiB or %d values; write the file with smaller pages or row groups",
				cell.Quote(f.table.Columns[column]), maxPageBytes>>20, maxPageValues)
		}
		read, _ := rest.Seek(0, io.SeekCurrent)
		offset += read - int64(buffered.Buffered()) + int64(max(0, header.CompressedPageSize))
	}
	return nil
}

// A boundedCodec unpacks a page into the room that its header asked for, and
// never into more. It also takes the empty page that Spark writes for nulls.
type boundedCodec struct {
	compress.Codec
	decode func(room, packed []byte) ([]byte, error)
}

func (c boundedCodec) Decode(room, packed []byte) ([]byte, error) {
	if len(packed) == 0 {
		return room[:0], nil
	}
	return c.decode(room[:cap(room)], packed)
}

var errLongPage = errors.New("a page is longer than its header says")

func boundedCodecs() []compress.Codec {
	return []compress.Codec{
		boundedCodec{&parquet.Snappy, func(room, packed []byte) ([]byte, error) {
			if size, _ := snappy.DecodedLen(packed); size > len(room) {
				return nil, errLongPage
			}
			return snappy.Decode(room, packed)
		}},
		boundedCodec{&parquet.Zstd, func(room, packed []byte) ([]byte, error) { return zstdDecoder().DecodeAll(packed, room[:0]) }},
		boundedCodec{&parquet.Lz4Raw, func(room, packed []byte) ([]byte, error) {
			size, err := lz4.UncompressBlock(packed, room)
			return room[:size], err
		}},
		boundedCodec{&parquet.Brotli, func(room, packed []byte) ([]byte, error) {
			return readInto(room, brotli.NewReader(bytes.NewReader(packed)))
		}},
		boundedCodec{&parquet.Gzip, func(room, packed []byte) ([]byte, error) {
			r, err := gzip.NewReader(bytes.NewReader(packed))
			if err != nil {
				return nil, err
			}
			return readInto(room, r)
		}},
	}
}

var zstdDecoder = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecodeAllCapLimit(true)) // fails only on a bad option
	return decoder
})

func readInto(room []byte, r io.Reader) ([]byte, error) {
	page := bytes.NewBuffer(room[:0])
	size, err := page.ReadFrom(io.LimitReader(r, int64(len(room))+1))
	if size > int64(len(room)) {
		return nil, errLongPage
	}
	return page.Bytes(), err
}
