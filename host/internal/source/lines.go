package source

import "bytes"

// LineOffset returns where a line starts, or the text's end if it has fewer.
func LineOffset(text []byte, line int64) int {
	offset := 0
	for ; line > 1 && offset < len(text); line-- {
		offset += LineLength(text[offset:])
	}
	return offset
}

// LineLength returns the length of the first line, with its end.
func LineLength(text []byte) int {
	const window = 512 // so that a file without LF is not searched to its end for each line
	for start := 0; start < len(text); start += window {
		part := text[start:min(start+window, len(text))]
		at := bytes.IndexByte(part, '\n')
		if at >= 0 {
			part = part[:at]
		}
		if cr := bytes.IndexByte(part, '\r'); cr >= 0 && !bytes.HasPrefix(text[start+cr:], []byte("\r\n")) {
			at = cr
		}
		if at >= 0 {
			return start + at + 1
		}
	}
	return len(text)
}

// LastLineEnd returns the offset after the last line end, or 0. A final CR
// does not count, since its LF may be still to come.
func LastLineEnd(text []byte) int {
	return bytes.LastIndexAny(bytes.TrimSuffix(text, []byte("\r")), "\r\n") + 1
}

// CountLines counts line ends: LF, CR LF, and CR alone.
func CountLines(text []byte) int64 {
	lines := bytes.Count(text, []byte("\n"))
	for {
		at := bytes.IndexByte(text, '\r')
		if at < 0 {
			return int64(lines)
		}
		text = text[at+1:]
		if len(text) == 0 || text[0] != '\n' {
			lines++
		}
	}
}
