package cell

import (
	"slices"
	"strings"
	"time"
)

// A dateScanner splits a text into the parts of a day, and a time.
type dateScanner struct {
	rest     string
	parts    [3]datePart
	count    int
	mark     byte  // what follows the first part
	clock    int64 // seconds since midnight
	hasClock bool
}

func (s *dateScanner) scan(text string) bool {
	for s.rest = text; s.rest != ""; {
		switch c := s.rest[0]; {
		case isDigit(c):
			number := s.number()
			isHour := number.digits <= 2 && s.skip(":")
			if isHour && !s.readClock(number) || !isHour && !s.add(number) {
				return false
			}
		case isLetter(c):
			if !s.readWord(s.word()) {
				return false
			}
		case c == '-' || c == '/' || c == '.' || c == ' ' || c == ',':
			s.rest = s.rest[1:]
		case !slices.ContainsFunc([]string{"年", "月", "日", "년", "월", "일", "\u00a0", "\u202f"}, s.skip):
			return false
		}
	}
	return text != "" && (isDigit(text[0]) || isLetter(text[0]))
}

func (s *dateScanner) add(part datePart) bool {
	if s.count == len(s.parts) {
		return false
	}
	if s.count == 0 && s.rest != "" {
		s.mark = s.rest[0]
	}
	s.parts[s.count] = part
	s.count++
	if s.count == len(s.parts) && len(s.rest) > 3 && s.rest[3] == ':' {
		s.skip(":") // as in 05MAR2024:10:30:00
	}
	return true
}

func (s *dateScanner) readWord(word string) bool {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return s.add(datePart{value: int(month)})
		}
	}
	for day := time.Sunday; day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return s.count > 0 && isOneOf(word, "T", "st", "nd", "rd", "th", "of", "at")
}

func abbreviates(word, name string) bool {
	return 3 <= len(word) && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

// readClock reads what follows an hour and its colon, and passes over any zone.
func (s *dateScanner) readClock(hour datePart) bool {
	minute, second := s.number(), datePart{0, 2}
	if s.skip(":") {
		second = s.number()
		if s.skip(".") || s.skip(",") {
			s.number()
		}
	}
	valid := !s.hasClock && hour.value < 24 && minute.digits == 2 && minute.value < 60 && second.digits == 2 && second.value <= 60
	for range 2 { // AM or PM, and then a zone
		s.rest = strings.TrimLeft(s.rest, " \u00a0\u202f")
		const longestZone = 4
		switch word := s.word(); {
		case isOneOf(word, "am"):
			valid, hour.value = valid && hour.value <= 12, hour.value%12
		case isOneOf(word, "pm"):
			valid, hour.value = valid && hour.value <= 12, hour.value%12+12
		case word == "z":
		case len(word) > longestZone || word != strings.ToUpper(word):
			return false
		}
	}
	if s.skip("+") || s.skip("-") {
		valid = s.number().digits > 0 && (!s.skip(":") || s.number().digits == 2) && valid
	}
	s.clock, s.hasClock = int64(hour.value*3600+minute.value*60+min(second.value, 59)), true
	return valid
}

func (s *dateScanner) number() (n datePart) {
	for ; n.digits < len(s.rest) && isDigit(s.rest[n.digits]); n.digits++ {
		n.value = n.value*10 + int(s.rest[n.digits]-'0')
	}
	s.rest = s.rest[n.digits:]
	return n
}

func (s *dateScanner) word() string {
	end := 0
	for end < len(s.rest) && isLetter(s.rest[end]) {
		end++
	}
	word := s.rest[:end]
	s.rest = s.rest[end:]
	return word
}

func (s *dateScanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
